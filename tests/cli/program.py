"""Runs the real program, in the current folder."""

# Keyword options go straight to subprocess.
# ruff: noqa: ANN401

import json
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from files import contents

# Seconds after which a test gives up on a program that hangs.
PATIENCE = 120
PIPES: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def execute(
    command: Sequence[str], status: int = 0, **options: Any
) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(command, timeout=PATIENCE, **PIPES | options)
    assert done.returncode == status, done.stderr
    return done


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@dataclass(frozen=True)
class Program:
    command: list[str]

    def __call__(self, *words: str, status: int = 0, **options: Any) -> str:
        """What the command prints. It must exit with `status`."""
        return execute([*self.command, *words], status, **options).stdout.decode()

    def report(self, *words: str, status: int = 0, **options: Any) -> dict[str, Any]:
        return dict(json.loads(self(*words, "--json", status=status, **options)))

    def refuses(self, naming: str, *words: str, status: int = 2, **options: Any) -> None:
        """The command fails with one line that holds `naming`, and changes no file."""
        before = contents(Path())
        done = execute([*self.command, *words], status, **options)
        assert not done.stdout
        assert len(done.stderr.splitlines()) == 1, done.stderr
        assert naming in done.stderr.decode()
        assert contents(Path()) == before
