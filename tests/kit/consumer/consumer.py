"""What the consumer tests share. CMakeLists.txt gives them the build through the environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[2]
TUTORIAL = SOURCE / "docs" / "tutorial"
BUILD = Path(os.environ["SAMEBROT_BUILD"])
CONFIG = os.environ["SAMEBROT_CONFIG"]
COMPILERS = ("nvcc", "clang-cuda")
SKIPPED = 77


class Block(NamedTuple):
    """A fenced block of Markdown, whose opening line gives a language and then a label."""

    language: str
    label: str
    text: str


def code_blocks(page: str) -> list[Block]:
    text = (SOURCE / "docs" / page).read_text(encoding="utf-8")
    return [Block(*found) for found in re.findall(r"(?ms)^```(\w*) ?([^\n]*)\n(.*?)^```$", text)]


def answers(output: str) -> set[str]:
    """The distinct results that the tutorial's program printed, on the CPU or the GPU."""
    return set(re.findall(r"(?m)^[cg]pu: (.*)$", output))


def promised_answers() -> set[str]:
    return answers(next(b.text for b in code_blocks("tutorial.md") if b.label == "with the kit"))


class ConsumerTest(unittest.TestCase):
    """Each test works in an empty folder, which stays behind for a look after a failure."""

    def setUp(self) -> None:
        self.folder = BUILD / "tests" / "kit" / "consumer" / "work" / self._testMethodName
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)

    def call(self, *command: str | Path, fails: bool = False, folder: Path | None = None) -> str:
        result = subprocess.run(
            command,
            cwd=folder or self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if (result.returncode != 0) != fails:
            self.fail(f"{command} exited with {result.returncode}:\n{result.stdout}")
        return result.stdout

    def require_both_compilers(self) -> None:
        """Skips if the toolchain files' own preflight finds no toolkit, or no clang for it."""
        probe = self.folder.parent / f"{self.folder.name}-probe"
        for compiler in COMPILERS:
            shutil.rmtree(probe, ignore_errors=True)
            probe.mkdir()
            (probe / "CMakeLists.txt").write_text(
                "cmake_minimum_required(VERSION 3.25)\nproject(probe NONE)\n"
            )
            toolchain = SOURCE / "toolchains" / f"{compiler}.cmake"
            command = ["cmake", "-B", "build", "--toolchain", str(toolchain)]
            result = subprocess.run(command, cwd=probe, capture_output=True, text=True, check=False)
            if "Cure:" in result.stderr:
                self.skipTest(result.stderr)

    def configure(self, project: str | Path, build: str, toolchain: Path, *options: str) -> None:
        self.call("cmake", "-S", HERE / project, "-B", build, "--toolchain", toolchain, *options)

    def install_and_move(self) -> Path:
        self.call("cmake", "--install", BUILD, "--config", CONFIG, "--prefix", self.folder / "old")
        return (self.folder / "old").rename(self.folder / "moved prefix")

    def digest_from(self, *program: str | Path, folder: Path | None = None) -> str:
        """Renders the scene of renderer/main.cpp."""
        arguments = ("render", "-o", "program.png", "--size", "320x180", "--json")
        output = self.call(*program, *arguments, folder=folder)
        return str(json.JSONDecoder().raw_decode(output, output.index("{"))[0]["digest"])


def built_program() -> list[str]:
    """The command that runs this build's samebrot, with its emulator if it has one."""
    return [word for word in os.environ["SAMEBROT_PROGRAM"].split("|") if word]


def main() -> None:
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else SKIPPED if result.skipped else 0)
