"""Interrupts, kills, full disks, closed pipes and terminals, on POSIX systems."""

import os
import re
import select
import signal
from pathlib import Path

import pytest
from files import contents
from program import PATIENCE, execute, wait_until
from views import ENDLESS, SEAHORSE, SMALL

pytestmark = pytest.mark.linux


FILM = ["zoom", *SEAHORSE, "--zoom", "1e9", "--size", "64x48", "--backend", "cpu"]


def heed_ctrl_c() -> None:
    """A shell makes its background jobs deaf to it, and the tests may be one."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def poster(samebrot, folder, start):
    """A long render that has begun to write, over an older file."""
    (folder / "a.png").write_bytes(b"older")
    words = ["render", *ENDLESS, "-o", "a.png", "--counts", "a.npy"]
    process = start([*samebrot.command, *words], preexec_fn=heed_ctrl_c)
    wait_until(lambda: len(list(folder.glob("*.partial"))) == 2)
    return process


@pytest.fixture
def screen_and_terminal():
    ends = os.openpty()
    yield ends
    for end in ends:
        os.close(end)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_only_the_older_file(poster, folder, stop):
    poster.send_signal(stop)
    assert poster.communicate(timeout=PATIENCE)[1] == b"samebrot: interrupted\n"
    assert poster.returncode == -stop
    assert contents(folder) == {"a.png": b"older"}


def test_a_kill_leaves_nothing_that_looks_finished(poster, folder):
    poster.kill()
    poster.wait()
    left = {name: data for name, data in contents(folder).items() if ".partial" not in name}
    assert left == {"a.png": b"older"}


def test_a_full_disk(samebrot, folder):
    import resource  # Windows has none, and must still be able to list these tests.

    def limit_files() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (16000, 16000))

    (folder / "a.png").write_bytes(b"older")
    render = ["render", "-o", "a.png"]
    samebrot.refuses("a.png", *render, *ENDLESS, "--zoom", "1", status=3, preexec_fn=limit_files)
    samebrot.refuses(
        "a.npy", *render, *SMALL, "--counts", "a.npy", status=3, preexec_fn=limit_files
    )
    samebrot.refuses("No space left", "render", *SMALL, "-o", "/dev/full", status=3)
    with Path("/dev/full").open("wb") as full:
        samebrot.refuses("standard output", "info", status=3, stdout=full)


def test_links_are_followed_and_permissions_kept(samebrot, folder):
    real = folder / "real.png"
    real.touch(mode=0o600)
    (folder / "link.png").symlink_to("real.png")
    samebrot("render", *SMALL, "-o", "link.png")
    assert (folder / "link.png").is_symlink()
    assert real.read_bytes().startswith(b"\x89PNG")
    assert real.stat().st_mode & 0o777 == 0o600


def test_a_killed_film_resumes(samebrot, folder, in_mid_film):
    film = [*samebrot.command, *FILM, "--frames", "60", "--threads", "1"]
    process = in_mid_film(
        [*film, "-o", "resumed"], folder / "resumed", lambda it: it.send_signal(signal.SIGSTOP)
    )
    assert b"in use" in execute([*film, "-o", "resumed"], status=2).stderr
    process.kill()
    process.wait()
    assert re.search(rb"made \d+ .* kept \d+", execute([*film, "-o", "resumed"]).stdout)
    execute([*film, "-o", "whole"])
    assert contents(folder / "resumed") == contents(folder / "whole")


def test_a_stream_ends_when_its_reader_does(samebrot):
    reader, writer = os.pipe()
    os.close(reader)
    done = execute(
        [*samebrot.command, *FILM, "--frames", "1e6", "-o", "-"], status=3, stdout=writer
    )
    os.close(writer)
    assert b"standard output" in done.stderr


def test_no_frames_go_to_a_terminal(samebrot, screen_and_terminal):
    _, terminal = screen_and_terminal
    samebrot.refuses("terminal", "zoom", *SMALL, "--frames", "1", "-o", "-", stdout=terminal)


def test_progress_shows_on_a_terminal_and_not_in_a_pipe(
    samebrot, folder, start, screen_and_terminal
):
    screen, terminal = screen_and_terminal
    film = [*samebrot.command, *FILM, "--frames", "1e6", "--threads", "1"]
    piped = start([*film, "-o", "piped"])
    wait_until((folder / "piped/frame-000000.png").exists)
    start([*film, "-o", "seen"], stderr=terminal)
    shown = b""
    while b" left" not in shown:
        assert select.select([screen], [], [], PATIENCE)[0]
        shown += os.read(screen, 4096)
    assert re.search(rb"\r\[[#.]+\] +[\d.]+%  [\d:]+ left", shown)
    piped.terminate()
    assert piped.communicate(timeout=PATIENCE) == (b"", b"samebrot: interrupted\n")
