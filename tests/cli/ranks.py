"""Jobs of real ranks under Open MPI's launcher, all on this machine."""

import json
import subprocess
from collections.abc import Sequence

from harness import DEEP, PROGRAM, SMALL, Case, contents, skip

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
MPIRUN += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]


def require_open_mpi() -> None:
    info = json.loads(subprocess.check_output([*PROGRAM, "info", "--json"]))
    if "Open MPI" not in (info["mpi"] or ""):
        skip("this build has no Open MPI")


def job(*ranks: Sequence[str]) -> list[str]:
    """The command that starts one rank for each command line."""
    return MPIRUN + [word for rank in ranks for word in (":", "-n", "1", *rank)][1:]


class JobCase(Case):
    def check_equal_to_one_process(
        self, programs: Sequence[Sequence[str]], flags: Sequence[Sequence[str]]
    ) -> None:
        """Each rank is one of `programs`, with its own `flags`."""
        for name in ("alone", "shared"):
            (self.folder / name).mkdir()
        for words in (
            ["render", *SMALL, "--size", "301x403", "-o", "{}/a.png"],
            ["render", *DEEP, "--samples", "2", "-o", "{}/b.png", "--counts", "{}/b.npy"],
            ["zoom", *DEEP, "--frames", "12", "-o", "{}"],
        ):
            self.samebrot(*(word.format("alone") for word in words))
            shared = [word.format("shared") for word in words] + ["--json"]
            ranks = [
                [*program, *shared, *own] for program, own in zip(programs, flags, strict=True)
            ]
            report = json.loads(self.execute(job(*ranks)).stdout)
            self.assertEqual([rank["rank"] for rank in report["ranks"]], list(range(len(ranks))))
        self.assertEqual(contents(self.folder / "shared"), contents(self.folder / "alone"))
