"""What nvcc declares in every .cu file, held against clang with and without its shim."""

import re
from pathlib import Path

import pytest
from commands import call, need, run
from nvcc_declarations import declared_functions, text_from
from toolchain_files import HERE, TOOLCHAINS, toolkit

pytestmark = pytest.mark.project

SHIM = TOOLCHAINS / "shims/clang"
# The builtins behind nvcc's own headers, which programs do not call.
INTERNAL = re.compile(r".*_impl|__nvvm_.*|__[fu]\d+Atomic.*|__cuda[A-Z].*|__nv_aligned_.*|_U")
# These take no plain arguments.
UNCALLABLE = {"new", "delete", "printf", "__prof_trigger"}


def clang(root: Path, *options: str | Path) -> list[str | Path]:
    toolkit_flags = [f"--cuda-path={root}", f"-isystem{root}/include", "-w"]
    return [need("clang++-22"), *toolkit_flags, "--cuda-device-only", *options]


def is_documented_gap(function) -> bool:
    return (
        (function.side == "device" and "long double" in function.parameters)
        or (function.side, function.name) == ("device", "clock")
        or (function.side == "host" and function.name.startswith("__vi"))
    )


def test_clang_has_every_function_of_nvcc():
    root = toolkit("13.0")
    functions = [
        function
        for function in declared_functions(root / "bin/nvcc", "sm_100")
        if not INTERNAL.fullmatch(function.name) and function.name not in UNCALLABLE
    ]
    assert len(functions) > 1500
    Path("calls.cu").write_text("\n".join(f.caller(i) for i, f in enumerate(functions)))

    def missing(*options):
        check = ["--cuda-gpu-arch=sm_100", "-fsyntax-only", "-ferror-limit=0", "calls.cu"]
        output = run(*clang(root, *options, *check)).stdout
        assert not re.search(r"(?m)^(?!calls\.cu).*: (fatal )?error: ", output)
        lines = re.findall(r"(?m)^calls\.cu:(\d+):\d+: error", output)
        return {functions[int(line) - 1] for line in lines}

    assert [f for f in missing(f"-I{SHIM}") if not is_documented_gap(f)] == []

    # What is declared must be defined too, but for the calls that the driver answers.
    Path("usable.cu").write_text(
        "\n".join(f.caller(i) for i, f in enumerate(functions) if not is_documented_gap(f))
    )
    emit = ["--cuda-gpu-arch=sm_100", "-fgpu-rdc", "-S", "-emit-llvm", "usable.cu", "-o", "-"]
    undefined = re.findall(r"(?m)^declare .*?@(\w+)\(", call(*clang(root, f"-I{SHIM}", *emit)))
    assert set(undefined) == {"malloc", "free", "__assertfail"}

    # And the shim defines no function that clang has by itself.
    needed = {function.name for function in missing()}
    shim = call(*clang(root, f"-I{SHIM}", "--cuda-gpu-arch=sm_100", "-E", "empty.cu"))
    own = text_from(shim, "samebrot_shim")
    defined = set(re.findall(r"\binline (?!__attribute__)[^(){};]*?(\w+)\(", own))
    atomics = ("atomic", "__nv_atomic_")
    templates = {name for name in defined if name.startswith(atomics) or name.endswith("_bits")}
    bodies = {"nan", "nanf", *filter(INTERNAL.fullmatch, defined)}
    assert "__stcg" in defined
    assert defined - templates - bodies - needed == set()


def test_a_header_that_nvcc_reads_by_itself_may_be_included_again():
    root = toolkit("13")
    headers = [*(root / "include").glob("sm_*.h"), *(root / "include").glob("device_*.h")]
    assert len(headers) > 10
    Path("again.cu").write_text("".join(f"#include <{header.name}>\n" for header in headers))
    for side in ("--cuda-device-only", "--cuda-host-only"):
        call(*clang(root, f"-I{SHIM}", "--cuda-gpu-arch=sm_90", side, "-fsyntax-only", "again.cu"))


@pytest.mark.linux
def test_the_names_do_their_jobs(build):
    need("clang++-22")
    options = [f"--cuda-path={toolkit('13')}", "-arch=sm_90", "-cudart=shared"]
    call(build.folder / "clang-nvcc", *options, HERE / "program/nvcc_names.cu")
    call(*build.command, "emulate", "--", "./a.out")
