"""For tests that run kernels: on the GPU if there is one, or else in the emulator."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from build_folder import Build


@dataclass(frozen=True)
class Device:
    emulated: bool
    prefix: list[str]

    def command(self, *words: str | Path) -> list[str]:
        """Starts a program for this build's system. It must link the shared CUDA runtime."""
        return [*self.prefix, *map(str, words)]


@pytest.fixture(scope="session")
def device(build: Build) -> Device:
    machine = json.loads(subprocess.check_output([*build.command, "info", "--json"]))
    if machine["gpus"]:
        return Device(emulated=False, prefix=build.emulator)
    if os.environ.get("SAMEBROT_REQUIRE_GPU") == "1":
        pytest.fail(f"SAMEBROT_REQUIRE_GPU is 1, but {machine['gpu_problem']}")
    print("There is no GPU, so the kernels are emulated.")
    return Device(emulated=True, prefix=[*build.command, "emulate", "--"])
