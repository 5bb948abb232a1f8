"""The stand-ins against the real runtimes of CUDA 12 and 13, which need no GPU for this."""

import ctypes
import re
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call

pytestmark = [pytest.mark.linux, pytest.mark.project]


@pytest.fixture(params=["libcudart.so.12", "libcudart.so.13"])
def real(request, build) -> Path:
    own = filter(None, [build.cached("CUDAToolkit_ROOT")])
    for root in [*own, *call(build.folder / "tests/kit/toolkit/list_toolkits").splitlines()]:
        for library in Path(root).glob(f"lib*/{request.param}"):
            return library
    pytest.skip(f"no toolkit has {request.param}")


@pytest.fixture
def stand_in(build, real):
    return build.program.parent / "stand-ins" / real.name


def exports(library):
    """With their versions."""
    return set(re.findall(r" [^A] (\S+)", call("nm", "-D", "--defined-only", library)))


def test_layouts_and_numbers(build, real):
    headers = real.parent.parent / "include"
    source = Path(__file__).with_name("abi_check.cpp")
    compiler = build.cached("CMAKE_CXX_COMPILER") or "c++"
    ours = [f"-I{SOURCE}", f"-I{SOURCE}/src/kit/emulator"]
    call(compiler, "-std=c++20", "-fsyntax-only", *ours, "-isystem", headers, source)


@pytest.mark.needs("nm")
def test_every_name_of_cuda_is_exported_and_no_other(real, stand_in):
    ours = exports(stand_in)
    assert len(exports(real)) > 400
    assert not exports(real) - ours
    assert all(name.startswith(("cuda", "__cuda")) for name in ours)


def test_errors_have_the_real_words(build, real, stand_in):
    if "sanitize" in build.cached("CMAKE_CXX_FLAGS"):
        pytest.skip("Python cannot load a sanitized library")
    # CUDA 13 has more errors than 12, and has reworded one.
    function = "cudaGetErrorString" if real.suffix == ".13" else "cudaGetErrorName"
    for name in {function, "cudaGetErrorName"}:
        theirs, ours = (getattr(ctypes.CDLL(str(file)), name) for file in (real, stand_in))
        theirs.restype = ours.restype = ctypes.c_char_p
        assert ours(-1) == theirs(-1)
        known = [code for code in range(1000) if theirs(code) != theirs(-1)]
        assert len(known) > 100
        assert [ours(code) for code in known] == [theirs(code) for code in known]
