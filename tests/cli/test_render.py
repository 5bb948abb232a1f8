"""samebrot render: its files, its report, and what it refuses."""

import ast
import struct

import pytest
from files import chunks, scene_of
from views import SMALL


def test_says_what_ran(samebrot):
    report = samebrot.report("render", *SMALL, "-o", "a.png", "--backend", "cpu")
    said = [report[key] for key in ("output", "width", "height", "backend", "method")]
    assert said == ["a.png", 67, 41, "cpu", "direct"]
    phases = {"orbit", "table", "startup", "pixels", "kernel", "write", "total"}
    assert set(report["seconds"]) == phases
    assert samebrot.report("info", "a.png")["digest"] == report["digest"]
    text = samebrot("render", *SMALL, "-o", "a.png", "--backend", "cpu")
    assert report["digest"] in text
    assert report["device"] in text


def test_a_picture_repeats_itself(samebrot, folder):
    samebrot("render", *SMALL, "--rotate", "-30", "--flip", "--samples=2", "-o", "a.png")
    picture = folder / "a.png"
    first = picture.read_bytes()
    samebrot("render", "a.png", "-o", "a.png", "--threads", "3", "--simd", "scalar")
    assert picture.read_bytes() == first
    names = [name for name, _ in chunks(picture)]
    assert names[:4] == [b"IHDR", b"sRGB", b"iTXt", b"IDAT"]


def test_flags_override_the_file(samebrot, folder):
    (folder / "s.toml").write_text("width = 9\nheight = 7\niterations = 50\nflip = true\n")
    flags = ["--center", "-.75,-0.1", "--iterations", "1e2", "--no-flip"]
    samebrot("render", *flags, "s.toml", "-o", "a.png", "--escape-radius", "4")
    scene = scene_of(folder / "a.png")
    keys = ("re", "im", "width", "iterations", "flip", "escape_radius")
    assert [scene[key] for key in keys] == ["-.75", "-0.1", "9", "100", "false", "4"]


def test_counts_are_a_numpy_file_of_samples(samebrot, folder):
    view = ["--center", "0,0", "--zoom", "1", "--size", "3x2", "--samples", "2"]
    samebrot("render", *view, "--iterations", "20", "-o", "a.png", "--counts", "a.npy")
    data = (folder / "a.npy").read_bytes()
    assert data[:8] == b"\x93NUMPY\x01\x00"
    start = 10 + struct.unpack_from("<H", data, 8)[0]
    assert start % 64 == 0
    header = ast.literal_eval(data[10:start].decode())
    assert header == {"descr": "<u8", "fortran_order": False, "shape": (4, 6)}

    def count(c: complex) -> int:
        z = 0j
        for n in range(1, 21):
            z = z * z + c
            if abs(z) > 256:
                return n
        return 0

    expected = [count(complex(x - 2.5, 1.5 - y)) for y in range(4) for x in range(6)]
    assert list(struct.unpack("<24Q", data[start:])) == expected


def test_names_need_not_be_ascii(samebrot, folder):
    (folder / "папка").mkdir()
    name = "папка/海馬 é🌀.png"
    assert samebrot.report("render", *SMALL, "-o", name)["output"] == name
    assert (folder / name).is_file()
    samebrot("render", name, "-o", "ß.png", "--counts", "数.npy")
    assert (folder / "数.npy").is_file()
    samebrot("compare", name, "ß.png")
    samebrot.refuses("無.toml", "render", "無.toml", "-o", "a.png")


@pytest.mark.parametrize(
    ("naming", "words"),
    [
        ("widht", ["typo.toml"]),
        ("width", ["--size", "1000001x1"]),
        ("zoom", ["--zoom", "-1"]),
        ("center", ["--center", "1\n2"]),
        ("backend", ["--backend", "opencl"]),
        ("threads", ["--threads", "-1"]),
        ("sse", ["--simd", "sse"]),
        ("--frob", ["--frob"]),
        ("--flip", ["--flip", "--no-flip"]),
        ("nowhere", ["--counts", "nowhere/a.npy"]),
        ("a.png", ["--counts", "./a.png"]),
        ("s.toml", ["s.toml", "--counts", "s.toml"]),
        ("s.toml", ["s.toml", "--counts", "./s.toml"]),
    ],
)
def test_bad_input_gets_one_line_and_harms_nothing(samebrot, folder, naming, words):
    (folder / "a.png").write_text("an older picture")
    (folder / "s.toml").write_text("width = 8\nheight = 8\n")
    (folder / "typo.toml").write_text("widht = 8\n")
    samebrot.refuses(naming, "render", "-o", "a.png", *words)


def test_bad_outputs_and_commands(samebrot, folder):
    (folder / "s.toml").write_text("width = 8\nheight = 8\n")
    samebrot.refuses("s.toml", "render", "s.toml", "-o", "s.toml")
    samebrot.refuses("--output", "render")
    samebrot.refuses("--output", "render", "-o", "-")
    samebrot.refuses("directory", "render", "-o", ".")
    samebrot.refuses("rendre", "rendre")
    samebrot.refuses("no command")


@pytest.mark.parametrize(
    "command", ["audit", "compare", "emulate", "find", "flags", "info", "render", "zoom"]
)
def test_help_ends_with_an_example(samebrot, command):
    assert f"samebrot {command}" in samebrot(command, "--help").split("--help", 1)[1]


def test_help_and_version(samebrot):
    assert "zoom" in samebrot("--help")
    assert "--center" in samebrot("render", "--help")
    assert samebrot("--version").split()[1] == samebrot.report("info")["version"]
