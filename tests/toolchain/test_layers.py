"""A layer of src/ can include the layers that it uses, and no other."""

import json
import re
import shlex
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import fails, run, succeeds

pytestmark = [pytest.mark.linux, pytest.mark.project]

LAYERS = SOURCE / "src"


def include(build, layer, other):
    """Preprocesses one of `other`'s headers with the very command that compiles `layer`."""
    commands = build.folder / "compile_commands.json"
    if not commands.exists():
        pytest.skip("CMAKE_EXPORT_COMPILE_COMMANDS is off")
    entries = sorted(json.loads(commands.read_text()), key=lambda entry: entry["file"])
    entry = next(
        entry
        for entry in entries
        if Path(entry["file"]).resolve().parent == LAYERS / layer and entry["file"].endswith(".cpp")
    )
    words = shlex.split(entry["command"])
    header = min((LAYERS / other).glob("*.hpp"))
    probe = Path("probe.cpp").absolute()
    probe.write_text(f'#include "{header.parent.name}/{header.name}"\n')
    output = probe.with_suffix(".ii")
    return run(*words[: words.index("-o")], "-E", probe, "-o", output, folder=entry["directory"])


@pytest.mark.parametrize(
    ("layer", "other"),
    [
        ("kit/audit", "kit/ptx"),
        ("renderer/api", "renderer/cpu"),
        ("renderer/image", "support"),
        ("cli", "kit/audit"),
    ],
)
def test_a_right_include_is_found(build, layer, other):
    succeeds(include(build, layer, other))


@pytest.mark.parametrize(
    ("layer", "other"),
    [
        ("kit/ptx", "kit/audit"),
        ("kit/audit", "renderer/scene"),
        ("renderer/api", "kit/audit"),
        ("renderer/image", "renderer/scene"),
        ("renderer/cpu", "renderer/api"),
        ("renderer/plan", "renderer/cpu"),
        ("support", "renderer/image"),
    ],
)
def test_a_wrong_include_fails(build, layer, other):
    output = fails(include(build, layer, other))
    assert re.search(rf"{Path(other).name}/\w+\.hpp(: No such file|' file not found)", output)


def test_no_include_goes_round_the_layers():
    """A path from the top of the checkout, or through "..", would reach any layer."""
    sources = [file for file in LAYERS.rglob("*") if file.suffix in {".cpp", ".hpp", ".cu"}]
    assert sources
    detour = re.compile(rb'#\s*include\s*["<](src/|.*\.\./)')
    assert [file for file in sources if detour.search(file.read_bytes())] == []
