"""A small golden folder, and results for it in the form that cells leave them."""

import json
from pathlib import Path

import pytest
from PIL import Image

from samebrot_matrix import pictures
from samebrot_matrix.cells import Cell
from samebrot_matrix.results import CONTROL_PROGRAMS, Record
from samebrot_matrix.verdict import Judge, Verdict

SCENES = ("first", "second")


class Bench:
    def __init__(self, folder: Path):
        self.golden, self.results = folder / "golden", folder / "results"
        self.cells: list[Cell] = []
        for part in ("scenes", "expected"):
            (self.golden / part).mkdir(parents=True)
        for name in SCENES:
            (self.golden / "scenes" / f"{name}.toml").write_text(f"# {name}")
            self.picture().save(self.golden / "expected" / f"{name}.png")

    @staticmethod
    def picture():
        return Image.frombytes("RGB", (7, 5), bytes(range(105)))

    def add_cell(self, name, control=False, **facts):
        self.cells.append(Cell(name, name, "about", control=control))
        Record(**{"programs": "abc", "sources": "now", **facts}).save(self.results / name)

    def _run_folder(self, name, backend, fingerprint="abc"):
        folder = self.results / name / backend
        folder.mkdir()
        (folder / "fingerprint").write_text(fingerprint)
        return folder

    def add_run(self, name, backend, fingerprint="abc", image=None, **said):
        folder, image = self._run_folder(name, backend, fingerprint), image or self.picture()
        said = {"digest": pictures.digest(image), "device": "card", **said}
        said["backend"] = "cpu" if backend == "cpu" else "cuda"
        for scene in SCENES:
            image.save(folder / f"scene-{scene}.png")
            (folder / f"scene-{scene}.out").write_text(json.dumps(said))
            (folder / f"scene-{scene}.status").write_text("0\n")
        return folder

    def add_control_run(self, name, backend, default, portable):
        folder = self._run_folder(name, backend)
        for program, counts in zip(CONTROL_PROGRAMS, (default, portable), strict=True):
            body = b"".join(count.to_bytes(2, "big") for count in counts)
            (folder / f"{program}.pgm").write_bytes(b"P5 %d 1 65535\n" % len(counts) + body)
            (folder / f"{program}.out").write_text("card")
            (folder / f"{program}.status").write_text("0")

    def judge(self, skips_fail=False) -> Verdict:
        return Judge(self.results, self.golden, "now").judge(self.cells, skips_fail)


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
