"""The ways in which the kernels are built, and the digests that a GPU gave for each.

usage: builds.py CLANG_NVCC FOLDER

builds them all into FOLDER. On a GPU, `for p in *; do echo "[$p]"; ./$p; done` there prints what
gpu_digests.txt holds.
"""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from kernels import source

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("SAMEBROT_CACHE") or Path.home() / ".cache/samebrot")
FIRST = 10_000


@dataclass(frozen=True)
class Recipe:
    """Another compiler writes other PTX, so these are the very releases that ci/setup fetches."""

    count: int
    cuda: str
    clang: str = ""
    flags: str = "-arch=sm_90"
    misses: tuple[int, ...] = ()
    """The places of the kernels for which the emulator does not give the GPU's digest."""

    @property
    def toolkit(self) -> Path:
        return CACHE / f"cuda-{self.cuda}"

    def build(self, clang_nvcc: Path, count: int, program: Path) -> None:
        compiler: list[str | Path] = [self.toolkit / "bin/nvcc"]
        if self.clang:
            compiler = [clang_nvcc, f"-ccbin={self.clang}", f"--cuda-path={self.toolkit}"]
        text = program.with_name(f"{program.name}.cu")
        text.write_text(source(FIRST, count))
        flags = [*self.flags.split(), "-std=c++17", "-w", "-cudart=shared", f"-I{HERE}"]
        subprocess.run([*compiler, *flags, text, "-o", program], check=True)
        text.unlink()


RECIPES = {
    "nvcc-13": Recipe(1000, "13.0", misses=(605,)),
    "nvcc-12": Recipe(1000, "12.4", misses=(605,)),
    "clang-22-cuda-13": Recipe(1000, "13.0", "clang++-22"),
    "clang-19-cuda-12": Recipe(1000, "12.4", "clang++-19", misses=(962,)),
    "nvcc-13-fast-math": Recipe(500, "13.0", flags="-arch=sm_90 --use_fast_math", misses=(221,)),
    "clang-22-fast-math": Recipe(500, "13.0", "clang++-22", "-arch=sm_90 --use_fast_math"),
    "nvcc-13-by-the-driver": Recipe(200, "13.0", flags="-arch=sm_75"),
    "nvcc-13-ptxas-O1": Recipe(200, "13.0", flags="-arch=sm_90 -Xptxas=-O1"),
    "nvcc-12-ptxas-O0": Recipe(200, "12.4", flags="-arch=sm_90 --use_fast_math -Xptxas=-O0"),
    "clang-22-ptxas-no-fmad": Recipe(200, "13.0", "clang++-22", "-arch=sm_90 -Xptxas=--fmad=false"),
    "nvcc-13-debug": Recipe(200, "13.0", flags="-arch=sm_90 -G"),
}


def recorded(name: str) -> list[str]:
    """The digests of one build's kernels, in order."""
    return (HERE / "gpu_digests.txt").read_text().split(f"[{name}]")[1].split("[")[0].split()


if __name__ == "__main__":
    for name, recipe in RECIPES.items():
        recipe.build(Path(sys.argv[1]), recipe.count, Path(sys.argv[2], name))
