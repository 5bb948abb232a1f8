"""render, info and compare hold less than the picture, however tall or wide it is."""

import os

from harness import PROGRAM, Case, main

RENDER = ["render", "--iterations", "1", "--backend", "cpu", "--threads", "2", "-o", "a.png"]


class Memory(Case):
    def peak_megabytes(self, *words: str) -> float:
        _, status, usage = os.wait4(self.start([*PROGRAM, *words]).pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss * 1024 / 1e6

    def test_a_tall_picture_of_120_megabytes(self) -> None:
        self.assertLess(self.peak_megabytes(*RENDER, "--size", "40x1000000"), 100)
        self.assertLess(self.peak_megabytes("info", "a.png"), 50)
        self.assertLess(self.peak_megabytes("compare", "a.png", "a.png"), 50)

    def test_a_wide_picture_of_240_megabytes(self) -> None:
        self.assertLess(self.peak_megabytes(*RENDER, "--size", "1000000x80"), 220)


main()
