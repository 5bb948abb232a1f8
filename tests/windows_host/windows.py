"""Types commands on the Windows machine of ci/wine."""

import os
from pathlib import Path

from build_folder import SOURCE
from commands import Result, run

CACHE = Path(os.environ.get("SAMEBROT_CACHE") or Path.home() / ".cache/samebrot")
DRIVE = CACHE / "wine/drive_c"
CMAKE = "C:/Program Files/CMake/bin"
UCRT64 = "C:/msys64/ucrt64/bin"
CLANG64 = "C:/msys64/clang64/bin"
LLVM = "C:/Program Files/LLVM/bin"
CUDA = "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v13.0"


def typed(*words: str | Path) -> Result:
    return run(SOURCE / "ci/wine", "CUDAARCHS=90", *words)


def only_on_path(*folders: str) -> str:
    """The word to put before a command."""
    return "WINEPATH=" + ";".join(folders).replace("/", "\\")


def windows_path(path: str | Path) -> str:
    return f"C:/{Path(path).resolve().relative_to(DRIVE.resolve())}"
