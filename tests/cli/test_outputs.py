"""Which files an output may replace, what it may be called, and sharing standard output."""

import json
import os
import socket
import stat
import tempfile
from pathlib import Path

import pytest
from files import contents, write_png
from program import execute, wait_until
from views import ENDLESS, SMALL

RENDER = ["render", *SMALL]
FILM = ["zoom", *SMALL, "--frames", "2"]
# Each option that writes a file, after the rest of a command, with that command's exit status.
WRITERS = pytest.mark.parametrize(
    ("words", "status"),
    [
        ([*RENDER, "-o"], 0),
        ([*RENDER, "-o", "picture.png", "--counts"], 0),
        (["compare", "black.png", "white.png", "--diff"], 1),
    ],
    ids=["output", "counts", "diff"],
)


@pytest.fixture(autouse=True)
def _pictures(folder):
    write_png(folder / "black.png", [b"\x00" * 6])
    write_png(folder / "white.png", [b"\xff" * 6])


@pytest.mark.parametrize("output", [["-o"], ["-o", "a.png", "--counts"]])
def test_a_palette_file_is_never_replaced(samebrot, folder, output):
    (folder / "scenes").mkdir()
    palette = folder / "scenes/colors"
    palette.write_text("0 0 0\n255 0 0\n")
    (folder / "scenes/s.toml").write_text('size = "8x8"\npalette = "colors"\n')
    for source in (
        ["scenes/s.toml"],
        ["scenes/s.toml", "--palette", "#000000,#ffffff"],
        [*SMALL, "--palette", " scenes/colors "],
    ):
        samebrot.refuses("would replace", "render", *source, *output, "scenes/../scenes/colors")
    assert palette.read_text() == "0 0 0\n255 0 0\n"


@WRITERS
def test_a_read_only_file_is_never_replaced(samebrot, folder, words, status):
    kept = folder / "kept"
    kept.write_bytes(b"older")
    kept.chmod(stat.S_IREAD)
    samebrot.refuses("kept: it is read-only", *words, "kept")
    kept.chmod(stat.S_IREAD | stat.S_IWRITE)
    samebrot(*words, "kept", status=status)
    assert kept.read_bytes() != b"older"


@WRITERS
def test_a_name_must_not_promise_another_format(samebrot, words, status):
    other = "x.png" if "--counts" in words else "x.npy"
    for name in ("x.jpg", "x.JPEG", "x.mp4", "x.png.webp", "x.csv", other):
        samebrot.refuses(f"not {name}", *words, name)
    for name in ("plain", "x.out", "zoom-1.5", "x.jpg.NPY" if "--counts" in words else "x.jpg.PNG"):
        samebrot(*words, name, status=status)
        assert Path(name).read_bytes()[1:4] == (b"NUM" if "--counts" in words else b"PNG")


def test_a_new_film_folder_is_not_named_like_a_video(samebrot, folder):
    samebrot.refuses("ffmpeg", *FILM, "-o", "film.mp4")
    (folder / "film.mp4").mkdir()
    assert samebrot.report(*FILM, "-o", "film.mp4")["rendered"] == 2


@pytest.mark.linux
@WRITERS
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_standard_output_carries_the_file_alone(samebrot, folder, words, status, name):
    (folder / "link").symlink_to("/dev/stdout")
    samebrot(*words, "expected", status=status)
    expected = (folder / "expected").read_bytes()
    command = [*samebrot.command, *words, name, "--json"]

    piped = execute(command, status)
    assert piped.stdout == expected
    assert name in json.loads(piped.stderr).values()

    with tempfile.TemporaryFile(dir=folder) as nameless:
        execute(command, status, stdout=nameless)
        nameless.seek(0)
        assert nameless.read() == expected

    near, far = socket.socketpair()
    with near, near.makefile("rb") as received:
        with far:
            execute(command, status, stdout=far)
        assert received.read() == expected


@pytest.mark.linux
@WRITERS
@pytest.mark.parametrize("name", ["/dev/stdout", "redirected"])
def test_the_report_outlives_a_redirection_to_the_file(samebrot, folder, words, status, name):
    samebrot(*words, "expected", status=status)
    with (folder / "redirected").open("wb") as file:
        done = execute([*samebrot.command, *words, name, "--json"], status, stdout=file)
    assert (folder / "redirected").read_bytes() == (folder / "expected").read_bytes()
    assert name in json.loads(done.stderr).values()


@pytest.mark.linux
def test_two_outputs_share_no_stream_but_the_null_device(samebrot):
    both = [*samebrot.command, *RENDER, "-o", "/dev/stdout", "--counts", "/dev/fd/1"]
    assert b"cannot both" in execute(both, 2).stderr
    with Path(os.devnull).open("wb") as null:
        command = [*samebrot.command, *RENDER, "-o", os.devnull, "--counts", os.devnull]
        assert execute(command, stdout=null).stderr == b""


@pytest.mark.windows
@pytest.mark.parametrize("null", ["NUL", "nul", r"\\.\NUL"])
def test_the_null_device_of_windows_is_written_in_place(samebrot, folder, null):
    before = contents(folder)
    samebrot(*RENDER, "-o", null, "--counts", null)
    assert contents(folder) == before


def test_a_film_removes_only_the_partial_files_of_the_dead(samebrot, folder, start):
    film = folder / "film"
    film.mkdir()
    poster = start([*samebrot.command, "render", *ENDLESS, "--threads", "1", "-o", "film/a.png"])
    wait_until(lambda: list(film.glob("*.partial")))
    samebrot(*FILM, "-o", "film")
    assert len(list(film.glob("*.partial"))) == 1

    poster.kill()
    poster.wait()
    # Wine's server may keep a dead process's files open for a moment.
    wait_until(lambda: samebrot(*FILM, "-o", "film") and not list(film.glob("*.partial")))
    assert sorted(contents(film)) == ["frame-000000.png", "frame-000001.png"]
