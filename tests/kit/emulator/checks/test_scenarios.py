"""Each bug is reported at its lines, and its correct twin is not."""

import json
import re
from collections import defaultdict
from pathlib import Path

import pytest
from commands import run

pytestmark = [pytest.mark.cuda, pytest.mark.linux]

HERE = Path(__file__).resolve().parent
MARK = re.compile(r"// ([a-z-]+)( without a line)?: ([\w, ]+)$")


def marked_lines():
    lines = defaultdict(set)
    for source in HERE.glob("*.cu"):
        for number, line in enumerate(source.read_text().splitlines(), 1):
            if mark := MARK.search(line):
                marked = number + line.lstrip().startswith("//")
                for name in mark[3].split(", "):
                    lines[name].add((mark[1], "" if mark[2] else f"{source.name}:{marked}"))
    return lines


def names(macro):
    texts = [source.read_text() for source in sorted(HERE.glob("*.cu"))]
    return re.findall(rf"^{macro}\((\w+)\)", "\n".join(texts), re.MULTILINE)


def reported_lines(report):
    lines = set()
    for result in json.loads(report.read_text())["runs"][0]["results"]:
        places = [
            each["physicalLocation"] for each in result["locations"] + result["relatedLocations"]
        ]
        found = [
            f"{Path(at['artifactLocation']['uri']).name}:{at['region']['startLine']}"
            for at in places
        ]
        lines |= {(result["ruleId"], each) for each in found or [""]}
    return lines


@pytest.fixture(params=["never", "always"])
def _each_engine(request, monkeypatch):
    monkeypatch.setenv("SAMEBROT_EMULATOR_COMPILE", request.param)


@pytest.mark.usefixtures("_each_engine")
@pytest.mark.parametrize("name", names("TWINS"))
def test_a_bug_is_reported_at_its_lines(build, scenarios, name):
    result = run(*build.command, "emulate", "--report", "found.sarif", "--", scenarios, name, "bug")
    assert result.returncode == 1
    assert result.stdout.startswith("samebrot: ")
    assert reported_lines(Path("found.sarif")) == marked_lines()[name], result.stdout


@pytest.mark.usefixtures("_each_engine")
@pytest.mark.parametrize("name", names("TWINS") + names("HARMLESS"))
def test_correct_code_is_silent(build, scenarios, name):
    result = run(*build.command, "emulate", "--threads", "4", "--", scenarios, name)
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize(
    ("name", "memory"), [("missing_barrier", "`tile`"), ("aliases", "`extern __shared__`")]
)
def test_memory_is_named_only_if_it_has_one_name(build, scenarios, name, memory):
    assert f"memory {memory}" in run(*build.command, "emulate", "--", scenarios, name, "bug").stdout
