"""Runs build tools. pytest shows what they printed when a test fails."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

Result = subprocess.CompletedProcess[str]


def need(program: str) -> str:
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def run(*command: str | Path, folder: str | Path = ".", **environment: str) -> Result:
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    print("$", *command, "\n" + result.stdout[-8000:])
    return result


def succeeds(result: Result, *phrases: str) -> str:
    assert result.returncode == 0
    return _holding(result.stdout, phrases)


def fails(result: Result, *phrases: str) -> str:
    assert result.returncode != 0
    return _holding(result.stdout, phrases)


def call(*command: str | Path, folder: str | Path = ".") -> str:
    """The output of a command that must succeed."""
    return succeeds(run(*command, folder=folder))


def _holding(output: str, phrases: tuple[str, ...]) -> str:
    for phrase in phrases:
        assert phrase in output
    return output
