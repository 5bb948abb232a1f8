"""Tries the toolchain files on small projects, and finds the tools for that."""

import os
import re
import shutil
from pathlib import Path

import pytest
from build_folder import SOURCE, cached
from commands import Result, need, run, succeeds

HERE = Path(__file__).resolve().parent
TOOLCHAINS = SOURCE / "toolchains"
CACHE = Path(os.environ.get("SAMEBROT_CACHE") or Path.home() / ".cache/samebrot")


def configure(
    toolchain: str, *options: str, project: str = "choices", cmake: str = "cmake", **changes: str
) -> Result:
    """Configures one of the projects beside this file, afresh, in the folder `build`."""
    shutil.rmtree("build", ignore_errors=True)
    file = TOOLCHAINS / f"{toolchain}.cmake"
    folders = ["-S", str(HERE / project), "-B", "build"]
    # By its full path, since `changes` may hold another PATH.
    program = shutil.which(cmake) or cmake
    return run(program, *folders, "-G", "Ninja", "--toolchain", file, *options, **changes)


def toolkit(version: str = "") -> Path:
    """The folder of an installed CUDA toolkit. Skips the test if there is none."""
    result = configure("nvcc", f"-DSAMEBROT_CUDA_VERSION={version}")
    if "No suitable CUDA toolkit" in result.stdout:
        pytest.skip(f"no CUDA {version} toolkit" if version else "no CUDA toolkit")
    succeeds(result)
    return Path(cached("CUDAToolkit_ROOT"))


def cmake_release(cmake: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d+", run(cmake, "--version").stdout)[:2])


def cmake_for_windows() -> str:
    if cmake_release("cmake") >= (3, 29):
        return "cmake"
    return need(str(CACHE / "cmake/cmake/data/bin/cmake"))


def script(path: Path, body: str) -> Path:
    """Writes a shell script that stands in for a program."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path.absolute()
