"""What a CMake build folder says about itself."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]


def cached(name: str, folder: Path = Path("build")) -> str:
    cache = (folder / "CMakeCache.txt").read_text(encoding="utf-8")
    match = re.search(rf"(?m)^{name}:\w+=(.*)$", cache)
    return match[1] if match else ""


@dataclass(frozen=True)
class Build:
    """The build under test."""

    folder: Path
    config: str
    program: Path

    def cached(self, name: str) -> str:
        return cached(name, self.folder)

    def is_on(self, option: str) -> bool:
        return self.cached(option).upper() in {"1", "ON", "TRUE", "YES", "Y"}

    @property
    def toolkit(self) -> Path:
        """Skips the test if the build has none."""
        return Path(self.cached("CUDAToolkit_ROOT") or pytest.skip("the build names no toolkit"))

    @property
    def emulator(self) -> list[str]:
        return [word for word in self.cached("CMAKE_CROSSCOMPILING_EMULATOR").split(";") if word]

    @property
    def command(self) -> list[str]:
        """The words that start this build's samebrot."""
        return [*self.emulator, str(self.program)]
