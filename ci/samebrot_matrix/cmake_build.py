"""What CMake and CTest know about a build folder: its compilers, programs and tests."""

import json
import re
import shlex
import subprocess
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from xml.etree import ElementTree

from .results import read_text

ERROR_LINE = re.compile(
    r"(?:^|[: ])(?:error|fatal)\b[^:\n]{0,12}:|undefined reference|multiple definition|\(Failed\)$"
)
LONGEST_ERROR = 600
COPYING = re.compile(r"^(\S*/)?(cp|mv|ln|install) | -E (copy\w*|rename|create_\w*link) ")


def first_error(log: str) -> str:
    """The first complaint in the output of CMake, a build or CTest, on one line."""
    lines = re.sub(r"\x1b\[[0-9;]*[mK]", "", log).splitlines()
    for at, line in enumerate(lines):
        if line.startswith("CMake Error"):
            message = takewhile(lambda more: not more[:1].strip(), lines[at + 1 :])
            return " ".join(" ".join([line, *message]).split())[:LONGEST_ERROR]
        if ERROR_LINE.search(line):
            return line.strip()[:LONGEST_ERROR]
    return lines[-1].strip()[:LONGEST_ERROR] if lines else "it said nothing"


def cached(build: Path, variable: str) -> str:
    match = re.search(rf"^{variable}:\w+=(.*)$", read_text(build / "CMakeCache.txt"), re.MULTILINE)
    return match[1] if match else ""


def _detected(build: Path, file: str, variable: str) -> str:
    """A variable that CMake set while it probed the system or a compiler."""
    parts = ("MAJOR", "MINOR", "PATCH")
    version = ".".join(cached(build, f"CMAKE_CACHE_{part}_VERSION") for part in parts)
    text = read_text(build / "CMakeFiles" / version / file)
    match = re.search(rf'^set\({variable} "(.*)"\)', text, re.MULTILINE)
    return match[1] if match else ""


def compilers(build: Path) -> str:
    """Such as "CUDA: nvcc 13.0.88; C++: GCC 12.2.0; sm 80, 90"."""
    usual_names = {"NVIDIA": "nvcc", "GNU": "GCC", "Clang": "clang"}
    found = []
    for language, label in (("CUDA", "CUDA"), ("CXX", "C++")):
        file = f"CMake{language}Compiler.cmake"
        if name := _detected(build, file, f"CMAKE_{language}_COMPILER_ID"):
            version = _detected(build, file, f"CMAKE_{language}_COMPILER_VERSION")
            found.append(f"{label}: {usual_names.get(name, name)} {version}")
    if architectures := re.findall(r"\d+\w*", cached(build, "CMAKE_CUDA_ARCHITECTURES")):
        found.append(f"sm {', '.join(architectures)}")
    return "; ".join(found)


def can_emulate(build: Path) -> bool:
    """Whether samebrot's own build has kernels, and the runtime that the emulator stands in for."""
    return cached(build, "samebrot_can_emulate") == "ON"


def emulator(build: Path) -> list[str]:
    """The words that go before a cross-built program to run it."""
    return [word for word in cached(build, "CMAKE_CROSSCOMPILING_EMULATOR").split(";") if word]


def emulator_name(command: list[str]) -> str:
    known = {"wine": "Wine", "qemu": "QEMU"}
    words = " ".join(command).lower()
    return next((name for key, name in known.items() if key in words), " ".join(command))


def find_program(folder: Path, name: str) -> Path:
    """Allows for Windows' suffix, and for Visual Studio's folder per configuration."""
    candidates = (folder / f"{name}.exe", folder / "Release" / f"{name}.exe")
    return next((file for file in candidates if file.exists()), folder / name)


def gpu_tests(build: Path, programs: tuple[str, ...]) -> dict[str, list[str]]:
    """The command of each test that has the label `gpu` and runs one of the programs."""
    listing = subprocess.run(
        ["ctest", "--test-dir", build, "--show-only=json-v1", "--label-regex", "^gpu$"],
        capture_output=True,
        check=True,
    )
    tests = json.loads(listing.stdout)["tests"]
    return {
        test["name"]: test["command"]
        for test in tests
        if "command" in test and Path(test["command"][0]).name in programs
    }


def read_junit(file: Path) -> dict[str, str]:
    """Each test's result in a file from `ctest --output-junit` or `pytest --junitxml`."""
    outcomes = {}
    for case in ElementTree.parse(file).iter("testcase"):
        skip = case.find("skipped")
        # CTest also calls it a skip when the test's program is missing.
        chose_to_skip = skip is not None and skip.get("message", "").startswith("SKIP_")
        if case.get("status") is None:  # It is pytest's.
            faults = case.findall("failure") + case.findall("error")
            outcome = "passed" if skip is None else "skipped"
            outcomes[case.attrib["name"]] = "failed" if faults else outcome
        elif chose_to_skip or case.get("status") == "disabled":
            outcomes[case.attrib["name"]] = "skipped"
        else:
            outcomes[case.attrib["name"]] = "passed" if case.get("status") == "run" else "failed"
    return outcomes


def ask_for_artifacts(build: Path) -> None:
    """Before it is configured."""
    query = build / ".cmake/api/v1/query"
    query.mkdir(parents=True, exist_ok=True)
    (query / "codemodel-v2").touch()


def artifacts(build: Path) -> list[Path]:
    """The programs and libraries of its own targets."""
    targets = (json.loads(file.read_bytes()) for file in build.glob(".cmake/*/*/reply/target-*"))
    made = (target.get("artifacts", []) for target in targets if not target.get("imported"))
    return sorted((build / artifact["path"]).resolve() for each in made for artifact in each)


def artifacts_outside(build: Path) -> list[Path]:
    return [path for path in artifacts(build) if not path.is_relative_to(build)]


def objects(build: Path) -> list[Path]:
    """Those that its own rules compile from CUDA sources."""
    rules = re.findall(r"(?m)^build (.+?): CUDA_COMPILER_", read_text(build / "build.ninja"))
    files = (build / re.sub(r"\$(.)", r"\1", name) for name in rules)
    return [file for file in files if file.is_file()]


def copies_into(source: Path, build: Path) -> bool:
    """Whether a custom command copies, moves or links something to a place among the sources."""
    rules = read_text(build / "build.ninja")
    for line in re.findall(r"(?m)^  (?:COMMAND|POST_BUILD|PRE_LINK) = (.*)", rules):
        folder = build
        for command in line.split(" && "):
            with suppress(ValueError):  # That && stood within quotation marks.
                last = (folder / ["", *shlex.split(command)][-1]).resolve()
                is_among_sources = last.is_relative_to(source) and not last.is_relative_to(build)
                if is_among_sources and COPYING.search(command):
                    return True
                folder = last if command.startswith("cd ") else folder
    return False
