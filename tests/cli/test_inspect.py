"""samebrot compare and samebrot info."""

import re

import pytest
from files import write_png
from views import SMALL

GREY = [bytes([90] * 12)] * 3
MARKED = [GREY[0], bytes([90] * 6 + [90, 97, 90] + [93, 90, 90]), GREY[0]]


@pytest.fixture(autouse=True)
def pictures(folder):
    write_png(folder / "grey.png", GREY)
    write_png(folder / "marked.png", MARKED)


def test_says_how_many_where_and_how_much(samebrot):
    assert samebrot.report("compare", "grey.png", "grey.png")["same"]
    report = samebrot.report("compare", "grey.png", "marked.png", "--diff", "d.png", status=1)
    keys = ("same", "differing_pixels", "first", "largest_difference", "mean_difference")
    assert [report[key] for key in keys] == [False, 2, {"x": 2, "y": 1}, 7, 5]
    assert samebrot.report("info", "d.png")["width"] == 4
    text = samebrot("compare", "grey.png", "marked.png", status=1)
    assert re.search(r"2 of 12 pixels.*\(2, 1\).* 7 ", text)


def test_unlike_sizes_differ_and_have_no_picture(samebrot, folder):
    write_png(folder / "short.png", GREY[:2])
    text = samebrot("compare", "grey.png", "short.png", "--diff", "d.png", status=1)
    assert "4x3 against 4x2" in text
    assert not (folder / "d.png").exists()


def test_folders(samebrot, folder):
    for name in ("a/1.png", "a/2.png", "b/1.png", "b/2.png"):
        write_png(folder / name, GREY)
    assert "2 of 2" in samebrot("compare", "a", "b")
    write_png(folder / "b/3.png", GREY)
    assert samebrot.report("compare", "a", "b", status=1)["only_in_b"] == ["3.png"]
    write_png(folder / "b/2.png", MARKED)
    samebrot.refuses("would replace", "compare", "a", "b", "--diff", "b/1.png")
    report = samebrot.report("compare", "a", "b", "--diff", "d.png", status=1)
    assert [pair["name"] for pair in report["different"]] == ["2.png"]
    assert (folder / "d.png").exists()
    samebrot.refuses("grey.png", "compare", "a", "grey.png")


def test_refusals(samebrot, folder):
    (folder / "cut.png").write_bytes((folder / "grey.png").read_bytes()[:-20])
    samebrot.refuses("cut.png", "compare", "grey.png", "cut.png", "--diff", "d.png")
    samebrot.refuses("absent.png", "compare", "absent.png", "grey.png")
    samebrot.refuses("marked.png", "compare", "grey.png", "marked.png", "--diff", "marked.png")
    samebrot.refuses("cut.png", "info", "cut.png")
    (folder / "m.map").write_text("1 2 3\n")
    samebrot.refuses("would replace", "render", "--palette", "m.map", "-o", "m.map")


def test_the_build_and_the_machine(samebrot):
    report = samebrot.report("info")
    assert re.search(r"\w+ \d+\.", report["compiler"])
    assert report["simd"][-1] == "scalar"
    assert bool(report["toolkit"]) == bool(report["cuda_compiler"])
    assert bool(report["architectures"]) == bool(report["cuda_compiler"])
    assert bool(report["gpus"]) != bool(report["gpu_problem"])
    assert report["compiler"] in samebrot("info")


def test_cuda_renders_or_says_why_not(samebrot):
    words = ["render", *SMALL, "-o", "a.png", "--backend", "cuda"]
    if problem := samebrot.report("info")["gpu_problem"]:
        samebrot.refuses(problem, *words, status=3)
    else:
        assert samebrot.report(*words)["backend"] == "cuda"


def test_its_output_is_a_scene_file(samebrot, folder):
    digest = samebrot.report("render", *SMALL, "-o", "a.png")["digest"]
    text = samebrot("info", "a.png")
    assert digest in text
    (folder / "a.toml").write_text(text)
    assert samebrot.report("render", "a.toml", "-o", "b.png")["digest"] == digest


def test_other_programs_files(samebrot, folder):
    (folder / "a.kfr").write_text("Re: -1.25\nIm: 0.01\nZoom: 4.0E533\nIterations: 9\n")
    assert 'zoom = "4.0E533"' in samebrot("info", "a.kfr")
    write_png(folder / "plain.png", GREY)
    report = samebrot.report("info", "plain.png")
    assert (len(report["digest"]), report["scene"]) == (32, None)
