"""Every way in which a cell can be wrong must fail the matrix, and nothing else may."""

import pytest

from samebrot_matrix import pictures


def test_each_cell_says_how_far_it_got(bench):
    for name in ("gpu", "built"):
        bench.add_cell(name)
    bench.add_cell("wine", emulator="Wine")
    bench.add_cell("absent", programs="", skipped="needs Windows")
    bench.add_run("gpu", "cpu")
    bench.add_run("gpu", "cuda")
    bench.add_run("wine", "cpu")
    verdict = bench.judge()
    assert verdict.problems == []
    assert [each.reach for each in verdict.cells] == [
        "ran on a GPU",
        "only built",
        "ran on the CPU only, under Wine",
        "skipped: needs Windows",
    ]
    assert bench.judge(skips_fail=True).problems == ["absent: skipped: needs Windows"]


def test_one_bit_of_one_pixel_fails_and_is_drawn(bench):
    image = bench.picture()
    red, green, blue = image.getpixel((6, 2))
    image.putpixel((6, 2), (red, green, blue ^ 1))
    bench.add_cell("a")
    bench.add_run("a", "cuda", image=image)
    verdict = bench.judge()
    assert verdict.problems[0] == "a: first on cuda: 1 of 35 pixels differ"
    drawn = verdict.differences["a-cuda-first.png"].convert("RGB")
    marked = [(x, y) for x in range(7) for y in range(5) if drawn.getpixel((x, y)) == pictures.MARK]
    assert marked == [(6, 2)]


def test_the_same_bytes_in_another_shape_fail(bench):
    bench.add_cell("a")
    turned = bench.picture().resize((5, 7))
    turned.frombytes(bench.picture().tobytes())
    bench.add_run("a", "cpu", image=turned)
    assert "35 of 35 pixels differ" in bench.judge().problems[0]


@pytest.mark.parametrize(
    ("file", "content", "complaint"),
    [
        ("scene-first.status", None, "did not run"),
        ("scene-first.status", "139", "exit status 139"),
        ("scene-first.png", None, "missing or damaged"),
        ("scene-first.png", "not a picture", "missing or damaged"),
        ("scene-first.out", "[]", "gave its digest as None"),
        ("test-math.status", "77", "test math on cuda: exit status 77"),
        ("../cell.json", "{", "cell.json is damaged"),
    ],
)
def test_a_broken_step_fails(bench, file, content, complaint):
    bench.add_cell("a")
    path = bench.add_run("a", "cuda") / file
    path.unlink() if content is None else path.write_text(content)
    assert complaint in bench.judge().problems[0]


def test_a_gpu_run_that_fell_back_to_the_cpu_fails(bench):
    bench.add_cell("a")
    folder = bench.add_run("a", "cpu")
    folder.rename(folder.with_name("cuda"))
    assert "drawn by the cpu back end" in bench.judge().problems[0]


@pytest.mark.parametrize("control", [False, True])
def test_results_from_older_sources_fail(bench, control):
    bench.add_cell("a", control=control, sources="then", commit="1234567")
    assert bench.judge().problems == [
        "a: built from other sources than these, at 1234567: ci/matrix run a"
    ]


def test_an_older_builds_gpu_run_fails_and_does_not_count(bench):
    bench.add_cell("a")
    bench.add_run("a", "cpu")
    bench.add_run("a", "cuda", fingerprint="older")
    (cell,) = bench.judge().cells
    assert cell.reach == "ran on the CPU only"
    assert cell.problems == ["its cuda results are from another build"]


def test_a_failed_test_fails_and_a_skipped_one_does_not(bench):
    bench.add_cell("a", tests={"good": "passed", "gpu": "skipped", "bad": "failed"})
    assert bench.judge().problems == ["a: test bad failed"]


def test_a_matrix_in_which_nothing_was_built_fails(bench):
    bench.add_cell("a", programs="", skipped="needs Windows")
    assert bench.judge().problems == ["no cell was built"]


@pytest.mark.parametrize(("portable", "faults"), [([1, 2, 300, 4], 0), ([1, 2, 300, 5], 1)])
def test_controls_may_differ_only_with_default_flags(bench, portable, faults):
    for name in ("nvcc", "clang"):
        bench.add_cell(name, control=True)
    bench.add_control_run("nvcc", "cuda", [1, 2, 300, 4], [1, 2, 300, 4])
    bench.add_control_run("clang", "cuda", [1, 3, 300 + 256, 4], portable)
    verdict = bench.judge()
    (divergence,) = verdict.divergences
    assert (divergence.pixels, divergence.total, divergence.portable_pixels) == (2, 4, faults)
    assert len(verdict.problems) == faults


def test_an_emulated_run_is_judged_and_never_called_a_gpus(bench):
    for name in ("right", "wrong", "disguised"):
        bench.add_cell(name)
    bench.add_run("right", "emulator")
    bench.add_run("wrong", "emulator", image=bench.picture().rotate(180))
    bench.add_run("disguised", "cuda", device="NVIDIA H100 (emulated by samebrot)")
    right, wrong, disguised = bench.judge().cells
    assert (right.reach, right.problems) == ("emulated", [])
    assert wrong.problems[0] == "first on emulator: 34 of 35 pixels differ"
    assert (disguised.reach, disguised.problems) == ("only built", ["its GPU was the emulator"])
