"""Jobs of real ranks under Open MPI's launcher, all on this machine."""

import json
from collections.abc import Sequence
from pathlib import Path

from files import contents
from program import Program, execute
from views import DEEP, SMALL

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
MPIRUN += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]


def job(*ranks: Sequence[str]) -> list[str]:
    """The command that starts one rank for each command line."""
    return MPIRUN + [word for rank in ranks for word in (":", "-n", "1", *rank)][1:]


def check_equal_to_one_process(
    samebrot: Program, programs: Sequence[Sequence[str]], flags: Sequence[Sequence[str]]
) -> None:
    """Each rank is one of `programs`, with its own `flags`."""
    for name in ("alone", "shared"):
        Path(name).mkdir()
    for words in (
        ["render", *SMALL, "--size", "301x403", "-o", "{}/a.png"],
        ["render", *DEEP, "--samples", "2", "-o", "{}/b.png", "--counts", "{}/b.npy"],
        ["zoom", *DEEP, "--frames", "12", "-o", "{}"],
    ):
        samebrot(*(word.format("alone") for word in words))
        shared = [word.format("shared") for word in words] + ["--json"]
        ranks = [[*program, *shared, *own] for program, own in zip(programs, flags, strict=True)]
        report = json.loads(execute(job(*ranks)).stdout)
        assert [rank["rank"] for rank in report["ranks"]] == list(range(len(ranks)))
    assert contents(Path("shared")) == contents(Path("alone"))
