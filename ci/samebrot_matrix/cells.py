"""The list of cells, and the checkout that they are built from."""

import hashlib
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
IS_INSTALLED = (PACKAGE / "source").is_dir()
ROOT = PACKAGE / "source" if IS_INSTALLED else PACKAGE.parents[1]
"""The checkout, or the parts of it that the installed package carries."""
GOLDEN = ROOT / "tests" / "renderer" / "golden"
THIS_SYSTEM = "windows" if sys.platform == "win32" else "linux"
# The manual counts, since tests build and run its examples.
SOURCES = ("CMake*", "vcpkg.json", "ci", "docs", "include", "src", "tests", "toolchains")


class UsageError(Exception):
    """Bad usage or input. The message is one line that names it."""


class MachineError(Exception):
    """This machine cannot do what was asked."""


@dataclass(frozen=True)
class Cell:
    """One entry of ci/cells.toml, which explains the keys."""

    name: str
    preset: str
    about: str
    system: str = "linux"
    bundled: bool = False
    control: bool = False
    project_tests: bool = False
    slow_tests: bool = False
    wine: bool = False
    runner: str = "windows-2022"
    cuda: str = "13.0.0"
    msys2: str = ""

    @property
    def setup_name(self) -> str:
        """What ci/setup calls its tools."""
        return self.name if self.wine else self.preset

    @property
    def build_folder(self) -> Path:
        return ROOT / "build" / self.setup_name

    @property
    def labels_left_out(self) -> list[str]:
        wanted = {"project": self.project_tests, "slow": self.slow_tests}
        return [label for label, is_wanted in wanted.items() if not is_wanted]


def load_cells(file: Path = ROOT / "ci" / "cells.toml") -> list[Cell]:
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8"))
        return [Cell(**{"name": name, "preset": name, **keys}) for name, keys in tables.items()]
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise UsageError(f"{file}: {error}") from error


def select_cells(cells: Sequence[Cell], names: Sequence[str]) -> list[Cell]:
    """The named cells, in the order given, or all of them if none is named."""
    by_name = {cell.name: cell for cell in cells}
    for name in names:
        if name not in by_name:
            raise UsageError(f"no cell is named {name!r}; the cells are {', '.join(by_name)}")
    return [by_name[name] for name in dict.fromkeys(names)] or list(cells)


def golden_scenes(golden: Path = GOLDEN) -> list[Path]:
    return sorted((golden / "scenes").glob("*.toml"))


def fingerprint(files: Iterable[Path]) -> str:
    """Changes when the name or content of any of the files does."""
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:32]


def _git(root: Path, *arguments: str) -> str:
    done = subprocess.run(
        ["git", *arguments], cwd=root, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise UsageError(f"the matrix needs a git checkout: {done.stderr.strip()}")
    return done.stdout


def current_commit() -> str:
    return _git(ROOT, "describe", "--always", "--dirty").strip()


def source_files(root: Path, *patterns: str) -> list[str]:
    """The files of the checkout, committed or not, but for those that git ignores."""
    listing = _git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns)
    return [name for name in sorted(set(listing.split("\0"))) if (root / name).is_file()]


def source_fingerprint(root: Path = ROOT) -> str:
    """Covers every file that can change a build or a test's result."""
    digest = hashlib.sha256()
    for name in source_files(root, *SOURCES):
        digest.update(f"{name}\0{fingerprint([root / name])}".encode())
    return digest.hexdigest()[:32]


def cache_folder() -> Path:
    """That of ci/setup."""
    return Path(os.environ.get("SAMEBROT_CACHE") or Path.home() / ".cache" / "samebrot")
