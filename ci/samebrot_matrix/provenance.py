"""Whether a run used its own cell's code. Builds that run the same code agree, whatever the
compilers would have made of it."""

import filecmp
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import cmake_build
from .copies import programs_in
from .project_build import ProjectBuilder
from .results import Step, read_text

SYSTEM_LIBRARIES = ("/usr/lib", "/usr/local/cuda")
NAMELESS = ("a graph", "a kernel")
NOT_STARTED = re.compile(r"([\w.+-]+)\W?: (?:not found|No such file or directory)$", re.MULTILINE)


def _files(said: dict[str, Any], side: str) -> set[Path]:
    names = said["kernel_files"][side]
    return {Path(name) for name in names if not name.startswith(SYSTEM_LIBRARIES)}


def _foreign_code(said: dict[str, Any], side: str, build: ProjectBuilder) -> str:
    launched = {cost["symbol"]: cost["kernel"] for cost in said["costs"][side]}
    unknown = launched.keys() - {*NAMELESS, *(each["symbol"] for each in build.record.kernels)}
    if build.project.build_command is None:
        targets = build.built_targets
        for file in sorted(_files(said, side).difference(targets)):
            if not (file.exists() and any(filecmp.cmp(file, each) for each in targets)):
                return (
                    f"{side.upper()} ran the kernels of {file}, which is no target of the project"
                )
        # A project with a launcher of its own leaves no record.
        for file in cmake_build.objects(build.build) if unknown else ():
            code = file.read_bytes()
            unknown = {symbol for symbol in unknown if f"{symbol}\0".encode() not in code}
    if unknown:
        return f"{side.upper()}'s compiler made no machine code of {launched[min(unknown)]}"
    return ""


def doubt_about(step: Step, builds: Sequence[ProjectBuilder]) -> str:
    """Why this crosscheck's "same" would prove nothing, or else nothing."""
    said = step.output
    if not said.get("same"):
        return ""
    if common := _files(said, "a") & _files(said, "b"):
        return f"both ran the kernels of {min(common)}"
    for side, build in zip("ab", builds, strict=True):
        if foreign := _foreign_code(said, side, build):
            return foreign
    if said["exit_status"]["a"] in (126, 127):
        return "the shell could not start a program"
    # A pipe or a later command hides that exit status.
    if missed := NOT_STARTED.findall(read_text(step.folder / "kept" / "A.stderr")):
        built = {Path(name).name for name in programs_in(builds[0].build)}
        if unstarted := built.intersection(missed):
            return f"the command did not find the build's {min(unstarted)}"
    return ""
