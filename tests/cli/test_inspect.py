"""samebrot compare and samebrot info."""

from harness import SMALL, Case, main, write_png

GREY = [bytes([90] * 12)] * 3
MARKED = [GREY[0], bytes([90] * 6 + [90, 97, 90] + [93, 90, 90]), GREY[0]]


class Compare(Case):
    def setUp(self) -> None:
        super().setUp()
        write_png(self.folder / "grey.png", GREY)
        write_png(self.folder / "marked.png", MARKED)

    def test_says_how_many_where_and_how_much(self) -> None:
        self.assertTrue(self.report("compare", "grey.png", "grey.png")["same"])
        report = self.report("compare", "grey.png", "marked.png", "--diff", "d.png", status=1)
        keys = ("same", "differing_pixels", "first", "largest_difference", "mean_difference")
        self.assertEqual([report[key] for key in keys], [False, 2, {"x": 2, "y": 1}, 7, 5])
        self.assertEqual(self.report("info", "d.png")["width"], 4)
        text = self.samebrot("compare", "grey.png", "marked.png", status=1)
        self.assertRegex(text, r"2 of 12 pixels.*\(2, 1\).* 7 ")

    def test_unlike_sizes_differ_and_have_no_picture(self) -> None:
        write_png(self.folder / "short.png", GREY[:2])
        text = self.samebrot("compare", "grey.png", "short.png", "--diff", "d.png", status=1)
        self.assertIn("4x3 against 4x2", text)
        self.assertFalse((self.folder / "d.png").exists())

    def test_folders(self) -> None:
        for name in ("a/1.png", "a/2.png", "b/1.png", "b/2.png"):
            write_png(self.folder / name, GREY)
        self.assertIn("2 of 2", self.samebrot("compare", "a", "b"))
        write_png(self.folder / "b/3.png", GREY)
        self.assertEqual(self.report("compare", "a", "b", status=1)["only_in_b"], ["3.png"])
        write_png(self.folder / "b/2.png", MARKED)
        self.refused("would replace", "compare", "a", "b", "--diff", "b/1.png")
        report = self.report("compare", "a", "b", "--diff", "d.png", status=1)
        self.assertEqual([pair["name"] for pair in report["different"]], ["2.png"])
        self.assertTrue((self.folder / "d.png").exists())
        self.refused("grey.png", "compare", "a", "grey.png")

    def test_refusals(self) -> None:
        (self.folder / "cut.png").write_bytes((self.folder / "grey.png").read_bytes()[:-20])
        self.refused("cut.png", "compare", "grey.png", "cut.png", "--diff", "d.png")
        self.refused("absent.png", "compare", "absent.png", "grey.png")
        self.refused("marked.png", "compare", "grey.png", "marked.png", "--diff", "marked.png")
        self.refused("cut.png", "info", "cut.png")
        (self.folder / "m.map").write_text("1 2 3\n")
        self.refused("would replace", "render", "--palette", "m.map", "-o", "m.map")


class Info(Case):
    def test_the_build_and_the_machine(self) -> None:
        report = self.report("info")
        self.assertRegex(report["compiler"], r"\w+ \d+\.")
        self.assertEqual(report["simd"][-1], "scalar")
        self.assertEqual(bool(report["toolkit"]), bool(report["cuda_compiler"]))
        self.assertEqual(bool(report["architectures"]), bool(report["cuda_compiler"]))
        self.assertNotEqual(bool(report["gpus"]), bool(report["gpu_problem"]))
        self.assertIn(report["compiler"], self.samebrot("info"))

    def test_cuda_renders_or_says_why_not(self) -> None:
        words = ["render", *SMALL, "-o", "a.png", "--backend", "cuda"]
        if problem := self.report("info")["gpu_problem"]:
            self.refused(problem, *words, status=3)
        else:
            self.assertEqual(self.report(*words)["backend"], "cuda")

    def test_its_output_is_a_scene_file(self) -> None:
        digest = self.report("render", *SMALL, "-o", "a.png")["digest"]
        text = self.samebrot("info", "a.png")
        self.assertIn(digest, text)
        (self.folder / "a.toml").write_text(text)
        self.assertEqual(self.report("render", "a.toml", "-o", "b.png")["digest"], digest)

    def test_other_programs_files(self) -> None:
        (self.folder / "a.kfr").write_text("Re: -1.25\nIm: 0.01\nZoom: 4.0E533\nIterations: 9\n")
        self.assertIn('zoom = "4.0E533"', self.samebrot("info", "a.kfr"))
        write_png(self.folder / "plain.png", GREY)
        report = self.report("info", "plain.png")
        self.assertEqual((len(report["digest"]), report["scene"]), (32, None))


main()
