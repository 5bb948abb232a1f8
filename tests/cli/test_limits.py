"""Zooms and iteration limits past what can be drawn end quickly, or say which flag to change."""

import os
import re
import select

import pytest
from program import PATIENCE, execute

CPU = ["--backend", "cpu", "--threads", "1"]
VAST = ["render", *CPU, "--iterations", "1e18", "-o", "a.png"]
DIRECT = [*CPU, "--method", "direct", "--center", "0,1", "--size", "8x8", "--iterations", "99"]


def read_until(descriptor, pattern):
    shown = b""
    while not re.search(pattern, shown):
        assert select.select([descriptor], [], [], PATIENCE)[0], shown
        more = os.read(descriptor, 4096)
        assert more, shown
        shown += more


@pytest.mark.parametrize(
    ("words", "warnings"),
    [
        ("render -o a.png --zoom 1e14", 0),
        ("render -o a.png --zoom 1e17", 1),
        ("render -o a.png --zoom 1e8 --precision single", 1),
        ("zoom -o film --frames 3 --zoom 1e14", 0),
        ("zoom -o film --frames 3 --zoom 1e17", 1),
        ("zoom -o film --frames 3 --zoom 1 --from 1e17", 1),
        ("zoom -o film --frames 3 --zoom 1e18 --from 1e17", 1),
    ],
)
def test_direct_iteration_past_its_depth_is_warned_of(samebrot, words, warnings):
    lines = execute([*samebrot.command, *words.split(), *DIRECT]).stderr.splitlines()
    assert len(lines) == warnings
    assert all(b"warning" in line and b"--method auto" in line for line in lines)


def test_a_row_on_the_real_axis_ends(samebrot):
    words = [*VAST, "--size", "32x19"]
    modest = ["1e5" if word == "1e18" else word for word in words]
    assert samebrot.report(*words)["digest"] == samebrot.report(*modest)["digest"]


@pytest.mark.thorough
@pytest.mark.linux
def test_a_stall_names_the_flag_even_in_a_pipe(samebrot, start):
    # One sample is -1 + i/4, on the edge of the largest disc.
    process = start([*samebrot.command, *VAST, "--size", "24x16"])
    read_until(process.stderr.fileno(), rb"progress has stopped.*--iterations\n")


@pytest.mark.linux
@pytest.mark.project
def test_an_endless_orbit_is_refused_before_it_fills_the_memory(peak_megabytes):
    assert peak_megabytes(*VAST, "--zoom", "1e20", status=2) < 150


@pytest.mark.linux
def test_a_long_orbit_shows_its_progress(samebrot, start):
    screen, terminal = os.openpty()
    with os.fdopen(screen), os.fdopen(terminal):
        start([*samebrot.command, *VAST, "--center", "0,1", "--zoom", "1e100000"], stderr=terminal)
        read_until(screen, rb"\] +(?!0\.0)[\d.]+% of the orbit, step [1-9]")
