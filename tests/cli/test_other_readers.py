"""ffmpeg and pngcheck read what samebrot writes."""

import re
import subprocess
from pathlib import Path

import pytest
from program import execute
from views import DEEP, SMALL

pytestmark = pytest.mark.project

FFMPEG = ["ffmpeg", "-v", "error", "-xerror"]
FILM = ["zoom", *DEEP, "--frames", "8"]


def pipe_film_to(samebrot, start, *ffmpeg_words):
    film = start([*samebrot.command, *FILM, "-o", "-"])
    execute([*FFMPEG, *ffmpeg_words], stdin=film.stdout)
    assert film.wait() == 0


@pytest.mark.needs("ffmpeg")
def test_ffmpeg_gets_the_folders_pixels_from_a_pipe(samebrot, folder, start):
    samebrot(*FILM, "-o", "film")
    (folder / "piped").mkdir()
    pipe_film_to(samebrot, start, "-i", "-", "-start_number", "0", "piped/frame-%06d.png")
    assert samebrot.report("compare", "film", "piped")["pairs"] == 8


@pytest.mark.needs("ffmpeg")
def test_ffmpeg_makes_a_video_of_a_pipe_or_a_folder(samebrot, start):
    video = ["-pix_fmt", "yuv420p"]
    pipe_film_to(
        samebrot, start, "-f", "ppm_pipe", "-framerate", "60", "-i", "-", *video, "piped.mp4"
    )
    samebrot(*FILM, "-o", "film")
    folder = ["-framerate", "60", "-i", "film/frame-%06d.png", *video, "folder.mp4"]
    execute([*FFMPEG, *folder], stdin=subprocess.DEVNULL)
    for name in ("piped.mp4", "folder.mp4"):
        decoded = execute([*FFMPEG, "-i", name, "-f", "rawvideo", "-"]).stdout
        assert len(decoded) == 8 * 48 * 30 * 3 // 2


@pytest.mark.needs("ffmpeg", "ffprobe")
def test_the_documented_video_is_tagged_and_keeps_its_colours(samebrot):
    video_filter = re.findall(r"-vf (\S+)", samebrot("zoom", "--help"))[0]
    manual = Path(__file__).parents[2] / "docs/renderer/films-and-clusters.md"
    assert f"bt709={video_filter}\n" in manual.read_text(encoding="utf-8")
    samebrot(*FILM, "--palette", "#1ec83c", "-o", "film")
    encode = ["-i", "film/frame-%06d.png", "-vf", video_filter, "film.mp4"]
    execute([*FFMPEG, *encode], stdin=subprocess.DEVNULL)
    tags = execute(["ffprobe", "-v", "error", "-show_streams", "film.mp4"]).stdout.split()
    assert {b"color_space=bt709", b"color_transfer=bt709", b"color_primaries=bt709"} <= set(tags)
    as_a_player = ["-vf", "scale=in_color_matrix=bt709,format=rgb24", "-f", "rawvideo", "-"]
    shown = execute([*FFMPEG, "-i", "film.mp4", *as_a_player]).stdout[-3:]
    # The codec is lossy, but by far less than the wrong matrix.
    assert list(shown) == pytest.approx([0x1E, 0xC8, 0x3C], abs=4)


@pytest.mark.needs("pngcheck")
def test_pngcheck_accepts_a_picture_of_many_strips(samebrot):
    samebrot("render", *SMALL, "--size", "801x503", "-o", "a.png")
    assert b"OK: a.png (801x503, 24-bit RGB" in execute(["pngcheck", "a.png"]).stdout
