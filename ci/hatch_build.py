"""Puts into the samebrot-matrix package what it needs of the checkout around it."""

import re
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent
CARRIED = "samebrot_matrix/source"
PARTS = (
    *("CMakeLists.txt", "CMakePresets.json", "LICENSE", "include", "src", "toolchains"),
    *("ci/cells.toml", "ci/setup", "ci/setup.d"),
)
# An unpacked source package carries them already.
SOURCE = HERE / CARRIED if (HERE / CARRIED).is_dir() else HERE.parent


def version() -> str:
    listing = (SOURCE / "CMakeLists.txt").read_text(encoding="utf-8")
    return str(re.findall(r"project\(samebrot VERSION (\S+)", listing)[0])


class CarrySources(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if HERE.parent == SOURCE and version != "editable":
            build_data["force_include"] |= {str(SOURCE / p): f"{CARRIED}/{p}" for p in PARTS}
