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
