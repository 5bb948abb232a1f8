"""What a preset of samebrot's says about the compilers, in a form that suits any project."""

import json
from dataclasses import dataclass
from typing import Any

from .cells import ROOT

OUR_OWN = ("SAMEBROT_CUDA", "SAMEBROT_PRESET", "CMAKE_PROJECT_TOP_LEVEL_INCLUDES")


@dataclass(frozen=True)
class Preset:
    options: list[str]
    """For cmake."""
    environment: dict[str, str]
    has_cuda: bool

    @property
    def is_clang(self) -> bool:
        return any("toolchains/clang-cuda" in option for option in self.options)

    @property
    def needs_cmake(self) -> bool:
        """Whether it is more than a choice of compilers for this system."""
        marks = ("-mingw.cmake", "-DCMAKE_CUDA_FLAGS=", "-DCMAKE_BUILD_TYPE=Debug")
        return any(mark in option for option in self.options for mark in marks)


def _inherited(presets: dict[str, dict[str, Any]], name: str) -> dict[str, Any]:
    """A preset beats its parents, and an earlier parent a later one."""
    own = presets[name]
    merged: dict[str, Any] = {"cacheVariables": {}, "environment": {}}
    for layer in [*(_inherited(presets, each) for each in reversed(own.get("inherits", []))), own]:
        for key, value in layer.items():
            merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
    return merged


def load_preset(name: str) -> Preset:
    listed = json.loads((ROOT / "CMakePresets.json").read_text(encoding="utf-8"))
    preset = _inherited({each["name"]: each for each in listed["configurePresets"]}, name)
    variables = preset["cacheVariables"]
    options = ["-G", preset["generator"]]
    if toolchain := preset.get("toolchainFile"):
        options += ["--toolchain", toolchain.replace("${sourceDir}", ROOT.as_posix())]
    options += [f"-D{key}={value}" for key, value in variables.items() if key not in OUR_OWN]
    return Preset(options, preset["environment"], variables.get("SAMEBROT_CUDA") == "ON")
