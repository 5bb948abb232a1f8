"""ffmpeg and pngcheck read what samebrot writes."""

import subprocess

from harness import DEEP, PROGRAM, SMALL, Case, main

FFMPEG = ["ffmpeg", "-v", "error", "-xerror"]
FILM = ["zoom", *DEEP, "--frames", "8"]


class OtherReaders(Case):
    def pipe_film_to(self, *ffmpeg_words: str) -> None:
        film = self.start([*PROGRAM, *FILM, "-o", "-"])
        self.execute([*FFMPEG, *ffmpeg_words], stdin=film.stdout)
        self.assertEqual(film.wait(), 0)

    def test_ffmpeg_gets_the_folders_pixels_from_a_pipe(self) -> None:
        self.samebrot(*FILM, "-o", "film")
        (self.folder / "piped").mkdir()
        self.pipe_film_to("-i", "-", "-start_number", "0", "piped/frame-%06d.png")
        self.assertEqual(self.report("compare", "film", "piped")["pairs"], 8)

    def test_ffmpeg_makes_a_video_of_a_pipe_or_a_folder(self) -> None:
        video = ["-pix_fmt", "yuv420p"]
        self.pipe_film_to("-f", "ppm_pipe", "-framerate", "60", "-i", "-", *video, "piped.mp4")
        self.samebrot(*FILM, "-o", "film")
        folder = ["-framerate", "60", "-i", "film/frame-%06d.png", *video, "folder.mp4"]
        self.execute([*FFMPEG, *folder], stdin=subprocess.DEVNULL)
        for name in ("piped.mp4", "folder.mp4"):
            decoded = self.execute([*FFMPEG, "-i", name, "-f", "rawvideo", "-"]).stdout
            self.assertEqual(len(decoded), 8 * 48 * 30 * 3 // 2)

    def test_pngcheck_accepts_a_picture_of_many_strips(self) -> None:
        self.samebrot("render", *SMALL, "--size", "801x503", "-o", "a.png")
        self.assertIn(b"OK: a.png (801x503, 24-bit RGB", self.execute(["pngcheck", "a.png"]).stdout)


main("ffmpeg", "pngcheck")
