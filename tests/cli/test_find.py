"""samebrot find, the fitted limit and colours, and the warnings that lead to them."""

import cmath
import json
import math
import shlex
from decimal import Decimal, localcontext
from pathlib import Path

import pytest
from files import contents, scene_of
from program import execute
from views import DEEP, SMALL

CUSP = ["--center", "0.2500000015,0", "--zoom", "1e14", "--size", "16x9"]
FIT = ["--iterations", "auto", "--color-density", "fit"]


def warnings(samebrot, *words):
    return execute([*samebrot.command, *words]).stderr.decode()


def distance_to_nucleus(re, im, period):
    """One step of Newton's method."""
    x = y = dx = dy = Decimal(0)
    for _ in range(period):
        dx, dy = 2 * (x * dx - y * dy) + 1, 2 * (x * dy + y * dx)
        x, y = x * x - y * y + re, 2 * x * y + im
    return ((x * x + y * y) / (dx * dx + dy * dy)).sqrt()


def test_a_minibrot_beyond_a_doubles_range_is_found_and_framed(samebrot):
    found = samebrot.report("find", *DEEP)
    with localcontext() as context:
        context.prec = 900
        re, im, zoom = (Decimal(found[key]) for key in ("re", "im", "zoom"))
        assert max(abs(re) * 30 / 48, abs(im - 1)) < Decimal("2e-400")
        assert distance_to_nucleus(re, im, found["period"]) * zoom < Decimal("1e-12")
    Path("found.toml").write_text(samebrot("find", *DEEP))
    assert samebrot("info", "found.toml") == found["scene"]
    samebrot("render", "found.toml", "-o", "a.png", "--counts", "a.npy")
    counts = memoryview(Path("a.npy").read_bytes().split(b"\n", 1)[1]).cast("Q").tolist()
    # The set's area is 1.5, and the view's 35.
    assert counts.count(0) == pytest.approx(48 * 30 * 1.5 / 35, rel=0.25)
    samebrot("find", *DEEP, "--iterations", str(found["period"] - 1), status=1)


def lowest_period_within(re, im, half_side):
    """The first n at which z_n winds round 0, as c goes round a square."""
    side = [complex(1, step / 50) * half_side for step in range(-50, 50)]
    edge = [point * turn for turn in (1, 1j, -1, -1j) for point in side]
    x, y, offsets, period = re, im, edge, 1
    while True:
        middle = complex(x, y)
        z = [middle + offset for offset in offsets]
        angles = [cmath.phase(z[at] / z[at - 1]) for at in range(len(z))]
        assert max(map(abs, angles)) < 1
        if sum(angles) > math.pi:
            return period
        offsets = [(2 * middle + d) * d + dc for d, dc in zip(offsets, edge, strict=True)]
        x, y, period = x * x - y * y + re, 2 * x * y + im, period + 1


def test_the_next_minibrot_is_found_beside_a_deep_one(samebrot):
    Path("a.toml").write_text(samebrot("find", "--center=0,1", "--zoom=1e50", "--size=90x90"))
    samebrot("render", "a.toml", "--at", "85,5", "--zoom-by", "12", "-o", "a.png")
    view = scene_of(Path("a.png"))
    with localcontext() as context:
        context.prec = 150
        period = lowest_period_within(
            Decimal(view["re"]), Decimal(view["im"]), 2 / float(view["zoom"])
        )
    assert samebrot.report("find", "a.png")["period"] == period


def test_it_says_when_there_is_none(samebrot):
    done = execute([*samebrot.command, "find", *DEEP, "--iterations", "99", "--json"], 1)
    assert b"up to 99: raise --iterations" in done.stderr
    assert json.loads(done.stdout) == dict.fromkeys(["period", "re", "im", "zoom", "scene"])
    samebrot.refuses("no minibrot", "find", "--center", "1,1", "--zoom", "9", status=1)


def test_each_warning_leads_on_to_a_picture(samebrot):
    render = ["render", *CUSP, "-o", "a.png"]
    assert "all interior at 10000 iterations: try --iterations auto" in warnings(samebrot, *render)
    assert "try --color-density fit" in warnings(samebrot, *render, "--iterations", "auto")
    assert warnings(samebrot, *render, *FIT) == ""
    assert "--palette" in warnings(samebrot, *render, *FIT, "--palette", "#ff0000")
    inside = warnings(samebrot, *render, *FIT, "--center", "0,0")
    assert "--zoom-by" in inside
    assert "auto" not in inside


def test_a_palette_with_the_interiors_colour_is_suspected_too(samebrot):
    render = ["render", "--center", "5,0", "--size", "9x9", "-o", "a.png", "--palette", "#000000"]
    assert warnings(samebrot, *render).rstrip().endswith("colour, --color-density fit")
    assert "another --palette" in warnings(samebrot, *render, *FIT)


def test_a_file_that_asks_for_a_fit_is_told_the_flag(samebrot):
    for flag, word in (("iterations", "auto"), ("color-density", "fit")):
        Path("a.toml").write_text(f"{flag.replace('-', '_')} = '{word}'")
        samebrot.refuses(f"--{flag} {word}", "info", "a.toml")


@pytest.mark.project
def test_the_manuals_examples_lead_to_pictures(samebrot):
    manual = (Path(__file__).parents[2] / "docs/renderer/finding.md").read_text(encoding="utf-8")
    for line in manual.splitlines():
        if line.startswith("samebrot "):
            command, _, file = line.partition(" > ")
            done = execute([*samebrot.command, *shlex.split(command)[1:]])
            assert b"warning" not in done.stderr
            Path(file or "report").write_bytes(done.stdout)
    assert float(scene_of(Path("d.png"))["zoom"]) > 1000 * float(scene_of(Path("c.png"))["zoom"])


def test_fitted_numbers_are_stored_and_are_the_same_everywhere(samebrot):
    samebrot("render", *CUSP, *FIT, "-o", "a.png")
    scene = scene_of(Path("a.png"))
    assert [scene[key] for key in ("iterations", "color_density", "color_offset")] == [
        "1000000",
        "333.379",
        "0.708937",
    ]
    for flags in ([], [*FIT, "--threads", "1", "--simd", "scalar"]):
        samebrot("render", "a.png", *flags, "-o", "b.png")
        assert Path("b.png").read_bytes() == Path("a.png").read_bytes()


def test_the_reported_colours_repeat_the_picture(samebrot):
    report = samebrot.report("render", *SMALL, "-o", "a.png")
    assert f"density {report['color_density']:.6g} (fitted)" in samebrot(
        "render", "a.png", "-o", "a.png"
    )
    colors = [f"--color-{key}={report[f'color_{key}']}" for key in ("density", "offset")]
    assert samebrot.report("render", *SMALL, *colors, "-o", "b.png")["digest"] == report["digest"]


def test_a_fitted_film_repeats_and_resumes(samebrot):
    film = ["zoom", *DEEP, "--frames", "4", "-o", "film"]
    dark = warnings(samebrot, *film, "--iterations", "500", "-o", "dark")
    assert "2 of the 4 frames made are all interior" in dark
    assert warnings(samebrot, *film, *FIT) == ""
    whole = contents(Path("film"))
    samebrot("render", "film/frame-000002.png", "-o", "again.png")
    assert Path("again.png").read_bytes() == whole["frame-000002.png"]
    Path("film/frame-000001.png").unlink()
    assert samebrot.report(*film, *FIT)["rendered"] == 1
    assert contents(Path("film")) == whole
