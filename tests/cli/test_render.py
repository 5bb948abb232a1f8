"""samebrot render: its files, its report, and what it refuses."""

import ast
import struct

from harness import SMALL, Case, chunks, main, scene_of


class Render(Case):
    def test_says_what_ran(self) -> None:
        report = self.report("render", *SMALL, "-o", "a.png", "--backend", "cpu")
        said = [report[key] for key in ("output", "width", "height", "backend", "method")]
        self.assertEqual(said, ["a.png", 67, 41, "cpu", "direct"])
        phases = {"orbit", "table", "startup", "pixels", "kernel", "write", "total"}
        self.assertEqual(set(report["seconds"]), phases)
        self.assertEqual(self.report("info", "a.png")["digest"], report["digest"])
        text = self.samebrot("render", *SMALL, "-o", "a.png", "--backend", "cpu")
        self.assertIn(report["digest"], text)
        self.assertIn(report["device"], text)

    def test_a_picture_repeats_itself(self) -> None:
        self.samebrot("render", *SMALL, "--rotate", "-30", "--flip", "--samples=2", "-o", "a.png")
        picture = self.folder / "a.png"
        first = picture.read_bytes()
        self.samebrot("render", "a.png", "-o", "a.png", "--threads", "3", "--simd", "scalar")
        self.assertEqual(picture.read_bytes(), first)
        names = [name for name, _ in chunks(picture)]
        self.assertEqual(names[:4], [b"IHDR", b"sRGB", b"iTXt", b"IDAT"])

    def test_flags_override_the_file(self) -> None:
        (self.folder / "s.toml").write_text("width = 9\nheight = 7\niterations = 50\nflip = true\n")
        flags = ["--center", "-.75,-0.1", "--iterations", "1e2", "--no-flip"]
        self.samebrot("render", *flags, "s.toml", "-o", "a.png", "--escape-radius", "4")
        scene = scene_of(self.folder / "a.png")
        keys = ("re", "im", "width", "iterations", "flip", "escape_radius")
        self.assertEqual([scene[key] for key in keys], ["-.75", "-0.1", "9", "100", "false", "4"])

    def test_counts_are_a_numpy_file_of_samples(self) -> None:
        view = ["--center", "0,0", "--zoom", "1", "--size", "3x2", "--samples", "2"]
        self.samebrot("render", *view, "--iterations", "20", "-o", "a.png", "--counts", "a.npy")
        data = (self.folder / "a.npy").read_bytes()
        self.assertEqual(data[:8], b"\x93NUMPY\x01\x00")
        start = 10 + struct.unpack_from("<H", data, 8)[0]
        self.assertEqual(start % 64, 0)
        header = ast.literal_eval(data[10:start].decode())
        self.assertEqual(header, {"descr": "<u8", "fortran_order": False, "shape": (4, 6)})

        def count(c: complex) -> int:
            z = 0j
            for n in range(1, 21):
                z = z * z + c
                if abs(z) > 256:
                    return n
            return 0

        expected = [count(complex(x - 2.5, 1.5 - y)) for y in range(4) for x in range(6)]
        self.assertEqual(list(struct.unpack("<24Q", data[start:])), expected)

    def test_names_need_not_be_ascii(self) -> None:
        (self.folder / "папка").mkdir()
        name = "папка/海馬 é🌀.png"
        self.assertEqual(self.report("render", *SMALL, "-o", name)["output"], name)
        self.assertTrue((self.folder / name).is_file())
        self.samebrot("render", name, "-o", "ß.png", "--counts", "数.npy")
        self.assertTrue((self.folder / "数.npy").is_file())
        self.samebrot("compare", name, "ß.png")
        self.refused("無.toml", "render", "無.toml", "-o", "a.png")

    def test_bad_input_gets_one_line_and_harms_nothing(self) -> None:
        (self.folder / "a.png").write_text("an older picture")
        (self.folder / "s.toml").write_text("width = 8\nheight = 8\n")
        (self.folder / "typo.toml").write_text("widht = 8\n")
        for naming, *words in (
            ("widht", "typo.toml"),
            ("width", "--size", "1000001x1"),
            ("zoom", "--zoom", "-1"),
            ("center", "--center", "1\n2"),
            ("backend", "--backend", "opencl"),
            ("threads", "--threads", "-1"),
            ("sse", "--simd", "sse"),
            ("--frob", "--frob"),
            ("--flip", "--flip", "--no-flip"),
            ("nowhere", "--counts", "nowhere/a.npy"),
            ("a.png", "--counts", "./a.png"),
            ("s.toml", "s.toml", "--counts", "s.toml"),
        ):
            with self.subTest(words):
                self.refused(naming, "render", "-o", "a.png", *words)
        self.refused("s.toml", "render", "s.toml", "-o", "s.toml")
        self.refused("--output", "render")
        self.refused("--output", "render", "-o", "-")
        self.refused("directory", "render", "-o", ".")
        self.refused("rendre", "rendre")
        self.refused("no command")

    def test_help_and_version(self) -> None:
        self.assertIn("zoom", self.samebrot("--help"))
        self.assertIn("--center", self.samebrot("render", "--help"))
        self.assertEqual(self.samebrot("--version").split()[1], self.report("info")["version"])


main()
