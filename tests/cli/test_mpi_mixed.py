"""The nvcc, clang and CPU builds as the ranks of one job, on a GPU where there is one.

It is a test of the clang build, since ci/test makes that one last. The other two are looked for
beside it, under their presets' names.
"""

import pytest
from program import Program
from ranks import check_equal_to_one_process

pytestmark = [pytest.mark.linux, pytest.mark.clang_cuda, pytest.mark.usefixtures("open_mpi")]


def test_files_equal_those_of_one_process(samebrot, build):
    programs, flags = [], []
    builds = build.folder.parent
    for program in (builds / "nvcc/samebrot", build.program, builds / "cpu/samebrot"):
        if not program.exists():
            pytest.skip(f"{program} is not built")
        info = Program([str(program)]).report("info")
        if not info["mpi"]:
            pytest.skip(f"{program} has no MPI")
        programs.append([str(program)])
        flags.append(["--backend", "cuda" if info["gpus"] else "cpu"])
    check_equal_to_one_process(samebrot, programs, flags)
