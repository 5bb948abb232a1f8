"""render, info and compare hold far less than the picture, however tall or wide it is."""

import os

from harness import PROGRAM, Case, main

LIMIT_KIB = 250 * 1024


class Memory(Case):
    def peak_kib(self, *words: str) -> int:
        _, status, usage = os.wait4(self.start([*PROGRAM, *words]).pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss

    def test_pictures_of_360_megabytes(self) -> None:
        plain = ["--center", "100,0", "--zoom", "1e4", "--backend", "cpu", "--threads", "4"]
        for size in ("120x1000000", "1000000x120"):
            for words in (
                ["render", *plain, "--size", size, "-o", "a.png"],
                ["info", "a.png"],
                ["compare", "a.png", "a.png"],
            ):
                with self.subTest(size=size, command=words[0]):
                    self.assertLess(self.peak_kib(*words), LIMIT_KIB)


main()
