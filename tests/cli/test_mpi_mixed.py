"""The nvcc, clang and CPU builds as the ranks of one job, on a GPU where there is one.

The builds are looked for beside the one under test, under their presets' names.
"""

import json
import subprocess
from pathlib import Path

from harness import PROGRAM, main, skip
from ranks import JobCase, require_open_mpi

BUILDS = Path(PROGRAM[-1]).parents[1]
RANKS = [str(BUILDS / preset / "samebrot") for preset in ("nvcc", "clang-cuda", "cpu")]


def backend_of(program: str) -> str:
    if not Path(program).exists():
        skip(f"{program} is not built")
    info = json.loads(subprocess.check_output([program, "info", "--json"]))
    if not info["mpi"]:
        skip(f"{program} has no MPI")
    return "cuda" if info["gpus"] else "cpu"


class Mixed(JobCase):
    def test_files_equal_those_of_one_process(self) -> None:
        programs = [[program] for program in RANKS]
        self.check_equal_to_one_process(programs, [["--backend", name] for name in BACKENDS])


require_open_mpi()
BACKENDS = [backend_of(program) for program in RANKS]
print("back ends:", *BACKENDS)
main("mpirun")
