"""samebrot zoom: frames, and the folder that holds them."""

from decimal import Decimal
from pathlib import Path

import pytest
from files import contents, scene_of, write_png
from program import execute
from views import DEEP

FILM = ["zoom", *DEEP, "--frames", "6", "-o", "фильм"]

FOLDER = Path("фильм")
FRAMES = [FOLDER / f"frame-00000{index}.png" for index in range(6)]


@pytest.fixture(autouse=True)
def finished(samebrot, folder):
    """Each test starts with a whole film. These are its files."""
    assert samebrot.report(*FILM)["rendered"] == 6
    return contents(FOLDER)


def test_frames_differ_in_zoom_alone_and_repeat_exactly(samebrot, folder):
    assert sorted(FOLDER.iterdir()) == FRAMES
    scenes = [scene_of(frame) for frame in FRAMES]
    zooms = [scene.pop("zoom") for scene in scenes]
    assert zooms == ["1", "1e80", "1e160", "1e240", "1e320", "1E400"]
    assert scenes == scenes[:1] * 6
    assert {"orbit_bits", "color_density"} <= set(scenes[0])
    for frame in FRAMES:
        samebrot("render", f"фильм/{frame.name}", "-o", "again.png")
        assert (folder / "again.png").read_bytes() == frame.read_bytes()


def test_zooming_out_keeps_the_deep_ends_precision(samebrot, folder):
    samebrot("zoom", *DEEP, "--from", "1E400", "--zoom", "2", "--frames", "3", "-o", "out")
    assert contents(folder / "out")["frame-000000.png"] == FRAMES[5].read_bytes()
    middle = Decimal(scene_of(folder / "out/frame-000001.png")["zoom"])
    assert round(middle**2 / Decimal("2E400") - 1, 7) == 0


def test_a_second_run_makes_only_what_is_absent_or_damaged(samebrot, finished):
    FRAMES[0].unlink()
    FRAMES[1].write_bytes(b"")
    FRAMES[2].write_bytes(FRAMES[2].read_bytes()[:-13])
    spoiled = bytearray(FRAMES[3].read_bytes())
    spoiled[-60] ^= 1
    FRAMES[3].write_bytes(spoiled)
    (FOLDER / "samebrot-0123456789abcdef.partial").write_text("from a killed run")
    (FOLDER / "notes.txt").write_text("mine")
    written = FRAMES[4].stat().st_mtime_ns

    report = samebrot.report(*FILM, "--threads", "1")
    assert (report["rendered"], report["kept"]) == (4, 2)
    assert contents(FOLDER) == {**finished, "notes.txt": b"mine"}
    assert FRAMES[4].stat().st_mtime_ns == written
    assert samebrot.report(*FILM)["rendered"] == 0


def test_refuses_to_mix_films(samebrot):
    FRAMES[0].unlink()
    before = contents(FOLDER)
    samebrot.refuses("iterations", *FILM, "--iterations", "1999")
    samebrot.refuses("zoom", *FILM, "--from", "2")
    samebrot.refuses("not a frame of this film", *FILM, "--frames", "5")
    samebrot.refuses("not a frame of this film", *FILM, "--frames", "7")
    assert contents(FOLDER) == before


def test_never_replaces_a_strangers_file(samebrot):
    write_png(FRAMES[2], [b"abc"])
    samebrot.refuses("holds no scene", *FILM)
    FRAMES[2].write_text("not a picture")
    samebrot.refuses("frame-000002.png", *FILM)
    assert FRAMES[2].read_text() == "not a picture"


def test_a_stream_is_bytes_alone(samebrot, folder):
    done = execute([*samebrot.command, *FILM, "-o", "-"])
    header = b"P6\n48 30\n255\n"
    size = len(header) + 48 * 30 * 3
    assert len(done.stdout) == 6 * size
    assert b"6 frames" in done.stderr
    for index in range(6):
        frame = done.stdout[index * size : (index + 1) * size]
        assert frame.startswith(header)
        rows = [frame[at : at + 144] for at in range(len(header), size, 144)]
        write_png(folder / "streamed" / FRAMES[index].name, rows)
    samebrot("compare", "streamed", "фильм")


def test_bad_flags(samebrot):
    samebrot.refuses("frames", *FILM, "--frames", "0")
    samebrot.refuses("frames", *FILM, "--frames", "1000001")
    samebrot.refuses("--from", *FILM, "--from", "0")
    samebrot.refuses("frame-000000.png", *FILM, "-o", "фильм/frame-000000.png")
