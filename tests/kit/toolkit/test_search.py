"""The toolchain files and our programs find the same toolkits, in the same order."""

import os
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, run

pytestmark = [pytest.mark.linux, pytest.mark.usefixtures("build_tools")]

LISTING = f"""
include("{SOURCE}/toolchains/preflight/Preflight.cmake")
samebrot_installed_toolkits(found)
foreach(nvcc IN LISTS found)
  execute_process(COMMAND "${{nvcc}}" -v samebrot_query)
endforeach()
"""


def script(path: Path, body: str) -> None:
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def test_both_searches_agree(build, folder, monkeypatch):
    names = ["first", "wrapped", "by path", "by home"]
    names += ["Program Files/NVIDIA GPU Computing Toolkit/CUDA/v12.1"]
    names += ["cache/cuda-13.0", "cache/cuda-12.10", "cache/cuda-12.4", "cache/cuda-9.2"]
    for name in names:
        script(folder / name / "bin/nvcc", f"echo '#$ TOP={folder / name}/bin/..' >&2")
        (folder / name / "nvvm/libdevice").mkdir(parents=True)
    (folder / "cache/cuda-14.0").mkdir()
    script(folder / "wrapper/nvcc", f'exec "{folder}/wrapped/bin/nvcc" "$@"')
    monkeypatch.setenv("PATH", f"{folder}/first/bin:{folder}/wrapper", prepend=os.pathsep)
    places = {"CUDA_PATH": "by path", "CUDA_HOME": "by home", "ProgramFiles": "Program Files"}
    for variable, name in (places | {"SAMEBROT_CACHE": "cache"}).items():
        monkeypatch.setenv(variable, str(folder / name))
    Path("list.cmake").write_text(LISTING)

    def ours(output: str) -> list[str]:
        lines = [
            line.partition(f"{folder}/")[2] for line in output.splitlines() if "PATH=" not in line
        ]
        return [line.removesuffix("/bin/..") for line in lines if line]

    assert ours(call("cmake", "-P", "list.cmake")) == names
    assert ours(call(build.folder / "tests/kit/toolkit/list_toolkits")) == names


def test_clang_nvcc_may_stand_as_nvcc(build, folder, monkeypatch):
    """The search asks such a wrapper for its toolkit, and that must not search in turn."""
    script(folder / "wrapper/nvcc", f'echo >> calls; exec "{build.folder}/clang-nvcc" "$@"')
    monkeypatch.setenv("PATH", str(folder / "wrapper"), prepend=os.pathsep)
    monkeypatch.delenv("CUDAToolkit_ROOT", raising=False)
    run("nvcc", "--version")
    assert Path("calls").read_text() == "\n\n"
