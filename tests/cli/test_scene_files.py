"""Scenes that reach the program in other ways than as its own file on a disk."""

import os
from pathlib import Path

import pytest
from program import execute

SMALL = ("--size", "16x9", "--backend", "cpu")


@pytest.mark.parametrize("name", ["first.png", "first.toml"])
def test_a_scene_on_a_pipe_gives_the_same_picture(samebrot, name):
    if os.name == "nt" or samebrot.command[-1].endswith(".exe"):
        pytest.skip("Windows has no /dev/stdin")
    samebrot("render", *SMALL, "--center=-0.1,0.9", "--zoom", "30", "-o", "first.png")
    Path("first.toml").write_text(samebrot("info", "first.png"), encoding="utf-8")
    piped = Path(name).read_bytes()
    samebrot("render", "/dev/stdin", "--backend", "cpu", "-o", "second.png", input=piped)
    assert Path("second.png").read_bytes() == Path("first.png").read_bytes()


def test_an_imagina_location_gives_its_view(samebrot):
    Path("a.imt").write_text(
        "Formula: Mandelbrot\nLocation:\n\tRe: -0.2\n\tIm: 0.e\n\tSize: 1@-01\n"
    )
    samebrot("render", "a.imt", *SMALL, "-o", "a.png")
    samebrot("render", *SMALL, "--center=-0.125,0.875", "--zoom", "32", "-o", "b.png")
    samebrot("compare", "a.png", "b.png")


def test_unknown_keys_are_named_on_standard_error(samebrot):
    Path("a.toml").write_text('real = "-0.1"\nimaginary = "0.9"\n')
    done = execute([*samebrot.command, "info", "a.toml"])
    assert b"'imaginary'" in done.stderr
    assert b"imaginary" not in done.stdout


def test_an_entry_of_a_par_file_is_a_scene_and_a_palette(samebrot):
    Path("two.par").write_text(
        "Dust { reset type=julia colors=000z000z0 }\n"
        "Bulb { reset type=mandel center-mag=-0.125/0.75/8 maxiter=300 }\n"
    )
    samebrot.refuses("two.par/NAME", "render", "two.par", "-o", "a.png")
    samebrot.refuses("'julia'", "render", "two.par/Dust", "-o", "a.png")
    samebrot.refuses("would replace", "render", "two.par/Bulb", "-o", "two.par")
    assert 'zoom = "16"' in samebrot("info", "two.par/Bulb")
    samebrot("render", "two.par/Bulb", *SMALL, "--palette", "two.par/Dust", "-o", "a.png")
    view = ["--center=-0.125,0.75", "--zoom", "16", "--iterations", "300"]
    samebrot("render", *view, *SMALL, "--palette", "#ff0000,#00ff00", "-o", "b.png")
    samebrot("compare", "a.png", "b.png")


def test_a_picture_lends_its_palette_and_is_not_replaced(samebrot):
    samebrot("render", *SMALL, "--palette", "ember", "-o", "a.png")
    samebrot("render", *SMALL, "--palette", "a.png", "-o", "b.png")
    samebrot("compare", "a.png", "b.png")
    samebrot.refuses("would replace", "render", *SMALL, "--palette", "a.png", "-o", "a.png")
