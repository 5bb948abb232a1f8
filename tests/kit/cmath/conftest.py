from pathlib import Path

import pytest
from commands import need


@pytest.fixture(params=["nvcc", "clang-nvcc"])
def cuda_compiler(request, build):
    """The words that start it, with this build's toolkit."""
    root = build.cached("CUDAToolkit_ROOT") or pytest.skip("the build names no toolkit")
    if request.param == "nvcc":
        return [need(str(Path(root, "bin", "nvcc")))]
    need("clang++-22")
    return [build.folder / "clang-nvcc", f"--cuda-path={root}"]
