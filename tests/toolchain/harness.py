"""usage: harness.py MODULE TEST CMAKE BUILD

Runs the function test_TEST of MODULE.py in an empty folder, and holds what those tests share.
"""

import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TOOLCHAINS = ROOT / "toolchains"
CACHE = Path(os.environ.get("SAMEBROT_CACHE") or Path.home() / ".cache/samebrot")
CMAKE, BUILD = sys.argv[3], Path(sys.argv[4])

Result = subprocess.CompletedProcess[str]
# The tests make their own choices.
CHOICES = re.compile("CXX|CUDA(CXX|HOSTCXX|ARCHS|FLAGS|Toolkit_ROOT)|NVCC_.*|CMAKE_.*")


def skip(reason: str) -> NoReturn:
    print("skipped:", reason)
    sys.exit(77)


def need(program: str) -> str:
    return shutil.which(program) or skip(f"no {program} (ci/setup preflight-tests installs it)")


def run(*command: str | Path, **changes: str) -> Result:
    """Runs a command with these environment variables, and shows and returns all it printed."""
    environment = {k: v for k, v in os.environ.items() if not CHOICES.fullmatch(k)} | changes
    result = subprocess.run(
        command, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    print("$", *command, "\n" + result.stdout[:8000])
    return result


def succeeds(result: Result, *phrases: str) -> None:
    assert result.returncode == 0
    for phrase in phrases:
        assert phrase in result.stdout, phrase


def fails(result: Result, *phrases: str) -> None:
    assert result.returncode != 0
    for phrase in phrases:
        assert phrase in result.stdout, phrase


def configure(
    toolchain: str, *options: str, project: str = "choices", cmake: str = CMAKE, **changes: str
) -> Result:
    """Configures one of the projects beside this file, afresh, in the folder `build`."""
    shutil.rmtree("build", ignore_errors=True)
    file = TOOLCHAINS / f"{toolchain}.cmake"
    folders = ["-S", str(HERE / project), "-B", "build"]
    return run(cmake, *folders, "-G", "Ninja", "--toolchain", file, *options, **changes)


def cached(name: str, build: Path = Path("build")) -> str:
    match = re.search(f"^{name}:\\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
    return match[1] if match else ""


def toolkit(version: str = "") -> Path:
    """The folder of an installed CUDA toolkit. Skips the test if there is none."""
    result = configure("nvcc", f"-DSAMEBROT_CUDA_VERSION={version}")
    if "No suitable CUDA toolkit" in result.stdout:
        skip(f"no CUDA {version} toolkit (ci/setup preflight-tests installs it)")
    succeeds(result)
    return Path(cached("CUDAToolkit_ROOT"))


def cmake_release(cmake: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d+", run(cmake, "--version").stdout)[:2])


def cmake_for_windows() -> str:
    if cmake_release(CMAKE) >= (3, 29):
        return CMAKE
    return need(str(CACHE / "cmake/cmake/data/bin/cmake"))


def script(path: Path, body: str) -> Path:
    """Writes a shell script that stands in for a program."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path.absolute()


if __name__ == "__main__":
    # The space is there to upset careless quoting.
    with tempfile.TemporaryDirectory(prefix="samebrot test ") as scratch:
        os.chdir(scratch)
        getattr(importlib.import_module(sys.argv[1]), f"test_{sys.argv[2]}")()
