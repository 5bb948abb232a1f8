"""render, info and compare hold less than the picture, however tall or wide it is."""

import pytest

pytestmark = [pytest.mark.linux, pytest.mark.project]

RENDER = ["render", "--iterations", "1", "--backend", "cpu", "--threads", "2", "-o", "a.png"]


def test_a_tall_picture_of_120_megabytes(peak_megabytes):
    assert peak_megabytes(*RENDER, "--size", "40x1000000") < 100
    assert peak_megabytes("info", "a.png") < 50
    assert peak_megabytes("compare", "a.png", "a.png") < 50


def test_a_wide_picture_of_240_megabytes(peak_megabytes):
    assert peak_megabytes(*RENDER, "--size", "1000000x80") < 220


@pytest.mark.thorough
def test_a_row_of_two_gigabytes_of_counts(peak_megabytes):
    flags = ["--size", "1000000x1", "--samples", "16", "--counts", "/dev/null"]
    assert peak_megabytes(*RENDER, *flags) < 220
