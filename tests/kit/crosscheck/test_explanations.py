"""The lines and the fixes that crosscheck names, for builds made without CMake."""

import json
from pathlib import Path

import pytest
from commands import call, need, run

pytestmark = [pytest.mark.cuda, pytest.mark.linux, pytest.mark.project]

SOURCE = Path(__file__).with_name("explained.cu")


def test_the_instruction_that_differs_is_the_one_named(build):
    need("clang++-22")
    root = build.toolkit
    flags: list[str | Path] = ["-arch=sm_90", "-O3", "-lineinfo", "-cudart=shared", SOURCE]
    call(root / "bin/nvcc", *flags, "-o", "a")
    call(build.folder / "clang-nvcc", f"--cuda-path={root}", *flags, "-o", "b")
    lines = [line.strip() for line in SOURCE.read_text().splitlines()]

    def first_in(kernel):
        command = [build.program, "crosscheck", "--backend", "emulator", "--json", "a", "b"]
        return json.loads(run(*command, "--", kernel).stdout)["first"]

    moved, start = first_in("moved"), lines.index("// moved") + 2
    assert moved["parted"]["line"] in (start, start + 1)
    assert "$(samebrot flags)" in moved["cure"]
    for kernel in ("byte", "short"):
        narrow = first_in(kernel)
        assert narrow["parted"]["line"] == lines.index("// narrow") + 2
        assert narrow["cure"].startswith("no flag helps")
