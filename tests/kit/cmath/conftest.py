import pytest
from commands import need


@pytest.fixture(params=["nvcc", "clang-nvcc"])
def cuda_compiler(request, build):
    """The words that start it, with this build's toolkit."""
    if request.param == "nvcc":
        return [need(str(build.toolkit / "bin/nvcc"))]
    need("clang++-22")
    return [build.folder / "clang-nvcc", f"--cuda-path={build.toolkit}"]
