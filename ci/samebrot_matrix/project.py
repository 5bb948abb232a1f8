"""What a user has asked `check` to build and run."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .cells import THIS_SYSTEM, Cell, UsageError
from .presets import load_preset

DEFAULT_CELLS = ("nvcc", "clang-cuda")


def suits_any_project(cell: Cell) -> bool:
    return not cell.control and not cell.wine and load_preset(cell.preset).has_cuda


@dataclass(frozen=True)
class Project:
    source: Path
    command: str
    """As it would be typed in a build folder."""
    portable: bool = False
    definitions: Sequence[str] = field(default_factory=list)
    targets: Sequence[str] = field(default_factory=list)
    build_command: str | None = None
    """For a project without CMake."""
    data: Path | None = None
    """The folder in which the command starts."""

    @property
    def title(self) -> str:
        kit = "with" if self.portable else "without"
        return f"{self.source.name}, {kit} the kit: {self.command}"

    @property
    def words(self) -> list[str]:
        lexer = shlex.shlex(self.command, posix=True, punctuation_chars=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            return list(lexer)
        except ValueError as error:
            raise UsageError(f"--run: {error}") from error

    @property
    def runs_ctest(self) -> bool:
        return self.words[:1] == ["ctest"]

    def validate(self, cells: Sequence[Cell], folder: Path) -> None:
        if THIS_SYSTEM != "linux":
            raise UsageError("check needs Linux; here, use samebrot crosscheck on two builds")
        self._validate_build(cells)
        self._validate_run()
        if self.source.is_relative_to(folder / "builds"):
            raise UsageError(f"check empties {folder / 'builds'}, so choose another --folder")
        for cell in cells:
            if not suits_any_project(cell):
                raise UsageError(f"the cell {cell.name} builds only samebrot's own code")
        if len(cells) < 2:
            raise UsageError("name two cells or more to compare, or none for nvcc and clang-cuda")

    def _validate_build(self, cells: Sequence[Cell]) -> None:
        if self.build_command is None:
            if not (self.source / "CMakeLists.txt").is_file():
                raise UsageError(f"{self.source} holds no CMakeLists.txt; try --build make")
            return
        if not self.source.is_dir():
            raise UsageError(f"{self.source} is no folder")
        if self.definitions or self.targets or self.runs_ctest:
            raise UsageError("-D, --target and --run ctest need CMake, and so no --build")
        for cell in cells:
            if load_preset(cell.preset).needs_cmake:
                raise UsageError(f"the cell {cell.name} needs CMake, and so no --build")

    def _validate_run(self) -> None:
        words = self.words
        if not words or Path(words[0]).is_absolute() or words[0].startswith("../"):
            raise UsageError("--run must begin with a program inside the build folder, as in ./app")
        if self.runs_ctest and any(word and not word.strip("|&;<>()") for word in words):
            raise UsageError("--run ctest takes only ctest's own options")
        if self.data and self.runs_ctest:
            raise UsageError("--start-in does not go with ctest, whose tests name their folders")
        if self.data and not self.data.is_dir():
            raise UsageError(f"--start-in: {self.data} is no folder")
