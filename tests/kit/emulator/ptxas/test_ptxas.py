"""The emulator gives the bits that a GPU gives after ptxas, or says that it cannot know them."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from builds import FIRST, HERE, RECIPES, recorded
from commands import call, need, run

pytestmark = [pytest.mark.cuda, pytest.mark.linux, pytest.mark.project]


def wrong_kernels(build, name, count):
    """The places of those whose digest is not the GPU's. The emulator must warn of each."""
    recipe = RECIPES[name]
    need(str(recipe.toolkit / "bin/nvcc"))
    need(recipe.clang or "g++")
    recipe.build(build.folder / "clang-nvcc", count, Path(name).absolute())
    # It prints only its first warning, but files them all.
    notices = Path("notices").absolute()
    notices.touch()
    emulated = [build.program, "emulate", "--", "env", f"SAMEBROT_EMULATOR_NOTICES={notices}"]
    digests = subprocess.check_output([*emulated, f"./{name}"], text=True).split()
    pairs = zip(digests, recorded(name)[:count], strict=True)
    wrong = [place for place, (ours, gpus) in enumerate(pairs) if ours != gpus]
    warned = re.findall(r"\nk(\d+)\(.*\n[^\0]", notices.read_text())
    assert {str(FIRST + place) for place in wrong} <= set(warned)
    return wrong


@pytest.mark.thorough
@pytest.mark.parametrize("name", RECIPES)
def test_some_kernels_give_the_gpus_digests(build, name):
    count = RECIPES[name].count // 10
    assert wrong_kernels(build, name, count) == [p for p in RECIPES[name].misses if p < count]


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_all_kernels_give_the_gpus_digests(build, name):
    assert wrong_kernels(build, name, RECIPES[name].count) == list(RECIPES[name].misses)


def test_a_verdict_that_hangs_on_a_guess_is_withheld(build):
    nvcc = build.toolkit / "bin/nvcc"
    for name in ("OPEN", "ROUNDED", "FUSED"):
        flags = ["-arch=sm_90", "-cudart=shared", "-lineinfo", f"-D{name}"]
        call(nvcc, *flags, HERE / "doubt.cu", "-o", name)

    def verdict(a, b, factor, doubt="whether ptxas rounds"):
        words = ["crosscheck", "--backend", "emulator", "--json", f"./{a}", f"./{b}", "--", factor]
        result = run(build.program, *words)
        report = json.loads(result.stdout)
        assert result.returncode == {True: 0, False: 1, None: 2}[report["same"]]
        assert (doubt in report["report"]) == (report["same"] is None)
        return report["same"]

    assert verdict("OPEN", "ROUNDED", "0.3") is None
    assert verdict("FUSED", "OPEN", "0.3") is None
    assert verdict("OPEN", "ROUNDED", "0.5") is True  # Every product is exact.
    assert verdict("OPEN", "OPEN", "0.3") is True
    assert verdict("ROUNDED", "FUSED", "0.3") is False
    assert verdict("OPEN", "ROUNDED", "inf", "two different NaNs") is None
    assert verdict("OPEN", "ROUNDED", "nan") is True
    assert verdict("OPEN", "OPEN", "inf") is True

    assert call(build.program, "emulate", "--", "./ROUNDED", "0.3") == ""
    (warning,) = call(build.program, "emulate", "--", "./OPEN", "0.3").splitlines()
    assert "doubt.cu:" in warning
    assert "decay(" in warning
