import pytest


@pytest.fixture
def nvcc(build):
    return [build.folder / "clang-nvcc", f"--cuda-path={build.toolkit}"]
