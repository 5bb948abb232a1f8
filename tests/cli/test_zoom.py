"""samebrot zoom: frames, and the folder that holds them."""

from decimal import Decimal

from harness import DEEP, PROGRAM, Case, contents, main, scene_of, write_png

FILM = ["zoom", *DEEP, "--frames", "6", "-o", "фильм"]


class Zoom(Case):
    def setUp(self) -> None:
        super().setUp()
        self.assertEqual(self.report(*FILM)["rendered"], 6)
        self.film = self.folder / "фильм"
        self.frames = [self.film / f"frame-00000{index}.png" for index in range(6)]
        self.finished = contents(self.film)

    def test_frames_differ_in_zoom_alone_and_repeat_exactly(self) -> None:
        self.assertEqual(sorted(self.film.iterdir()), self.frames)
        scenes = [scene_of(frame) for frame in self.frames]
        zooms = [scene.pop("zoom") for scene in scenes]
        self.assertEqual(zooms, ["1", "1e80", "1e160", "1e240", "1e320", "1E400"])
        self.assertEqual(scenes, scenes[:1] * 6)
        self.assertLessEqual({"orbit_bits", "color_density"}, set(scenes[0]))
        for frame in self.frames:
            self.samebrot("render", f"фильм/{frame.name}", "-o", "again.png")
            self.assertEqual((self.folder / "again.png").read_bytes(), frame.read_bytes())

    def test_zooming_out_keeps_the_deep_ends_precision(self) -> None:
        self.samebrot("zoom", *DEEP, "--from", "1E400", "--zoom", "2", "--frames", "3", "-o", "out")
        self.assertEqual(
            contents(self.folder / "out")["frame-000000.png"], self.frames[5].read_bytes()
        )
        middle = Decimal(scene_of(self.folder / "out/frame-000001.png")["zoom"])
        self.assertAlmostEqual(middle**2 / Decimal("2E400"), 1, places=7)

    def test_a_second_run_makes_only_what_is_absent_or_damaged(self) -> None:
        self.frames[0].unlink()
        self.frames[1].write_bytes(b"")
        self.frames[2].write_bytes(self.frames[2].read_bytes()[:-13])
        spoiled = bytearray(self.frames[3].read_bytes())
        spoiled[-60] ^= 1
        self.frames[3].write_bytes(spoiled)
        (self.film / "samebrot-0123456789abcdef.partial").write_text("from a killed run")
        (self.film / "notes.txt").write_text("mine")
        written = self.frames[4].stat().st_mtime_ns

        report = self.report(*FILM, "--threads", "1")
        self.assertEqual((report["rendered"], report["kept"]), (4, 2))
        self.assertEqual(contents(self.film), {**self.finished, "notes.txt": b"mine"})
        self.assertEqual(self.frames[4].stat().st_mtime_ns, written)
        self.assertEqual(self.report(*FILM)["rendered"], 0)

    def test_refuses_to_mix_films(self) -> None:
        self.frames[0].unlink()
        before = contents(self.film)
        self.refused("iterations", *FILM, "--iterations", "1999")
        self.refused("zoom", *FILM, "--from", "2")
        self.refused("not a frame of this film", *FILM, "--frames", "5")
        self.refused("not a frame of this film", *FILM, "--frames", "7")
        self.assertEqual(contents(self.film), before)

    def test_never_replaces_a_strangers_file(self) -> None:
        write_png(self.frames[2], [b"abc"])
        self.refused("holds no scene", *FILM)
        self.frames[2].write_text("not a picture")
        self.refused("frame-000002.png", *FILM)
        self.assertEqual(self.frames[2].read_text(), "not a picture")

    def test_a_stream_is_bytes_alone(self) -> None:
        done = self.execute([*PROGRAM, *FILM, "-o", "-"])
        header = b"P6\n48 30\n255\n"
        size = len(header) + 48 * 30 * 3
        self.assertEqual(len(done.stdout), 6 * size)
        self.assertIn(b"6 frames", done.stderr)
        for index in range(6):
            frame = done.stdout[index * size : (index + 1) * size]
            self.assertTrue(frame.startswith(header))
            rows = [frame[at : at + 144] for at in range(len(header), size, 144)]
            write_png(self.folder / "streamed" / self.frames[index].name, rows)
        self.samebrot("compare", "streamed", "фильм")

    def test_bad_flags(self) -> None:
        self.refused("frames", *FILM, "--frames", "0")
        self.refused("frames", *FILM, "--frames", "1000001")
        self.refused("--from", *FILM, "--from", "0")
        self.refused("frame-000000.png", *FILM, "-o", "фильм/frame-000000.png")


main()
