"""The hazards of all comparisons, at their lines in the user's own files, for other tools."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .project_build import SOURCE_COPY
from .verdict import Verdict


@dataclass(frozen=True)
class Place:
    file: Path
    """From the working folder, if it lies within."""
    line: int


@dataclass(frozen=True)
class Hazard:
    name: str
    kernel: str | None
    """Only where no line tells it from others."""
    places: tuple[Place, ...]
    text: str = field(compare=False)


def _original(file: Path, source: Path, builds: Sequence[Path]) -> Path:
    copies = [copy for build in builds for copy in (build / SOURCE_COPY, build)]
    file = file.resolve()
    originals = (source / file.relative_to(copy) for copy in copies if file.is_relative_to(copy))
    file = next(filter(Path.exists, originals), file)
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file


def gather(verdict: Verdict, source: Path, builds: Sequence[Path]) -> list[Hazard]:
    """Each once, though many cells and tests may show it."""
    found = []
    for said in (each for comparison in verdict.comparisons for each in comparison.hazards):
        places = tuple(
            Place(_original(Path(at["file"]), source, builds), at["line"])
            for at in (said["source"], said["other"])
            if at
        )
        kernel = None if places else said["kernel"]
        found.append(Hazard(said["hazard"], kernel, places, "\n".join(said["lines"])))
    return list(dict.fromkeys(found))


def _location(place: Place) -> dict[str, Any]:
    uri = place.file.as_uri() if place.file.is_absolute() else quote(place.file.as_posix())
    region = {"startLine": place.line}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def as_sarif(hazards: Sequence[Hazard]) -> str:
    results = [
        {
            "ruleId": each.name,
            "level": "error",
            "message": {"text": each.text},
            "locations": [_location(place) for place in each.places[:1]],
            "relatedLocations": [_location(place) for place in each.places[1:]],
        }
        for each in hazards
    ]
    run = {"tool": {"driver": {"name": "samebrot"}}, "results": results}
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _escaped(text: str, special: str = "") -> str:
    return text.translate({ord(letter): f"%{ord(letter):02X}" for letter in f"%\r\n{special}"})


def as_annotations(hazards: Sequence[Hazard]) -> str:
    """GitHub's workflow commands, which show each hazard on its lines in a pull request."""
    commands = []
    for each in hazards:
        places = [f",file={_escaped(str(at.file), ':,')},line={at.line}" for at in each.places]
        for place in dict.fromkeys(places or [""]):
            commands.append(f"::error title=samebrot {each.name}{place}::{_escaped(each.text)}\n")
    return "".join(commands)
