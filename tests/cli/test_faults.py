"""Interrupts, kills, full disks, closed pipes and terminals, on POSIX systems."""

import os
import pty
import resource
import select
import signal
import subprocess
from pathlib import Path

from harness import ENDLESS, PATIENCE, PROGRAM, SEAHORSE, SMALL, Case, contents, main

FILM = [*PROGRAM, "zoom", *SEAHORSE, "--zoom", "1e9", "--size", "64x48", "--backend", "cpu"]


def heed_ctrl_c() -> None:
    """A shell makes its background jobs deaf to it, and the tests may be one."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Faults(Case):
    def start_poster(self) -> subprocess.Popen[bytes]:
        (self.folder / "a.png").write_bytes(b"older")
        words = ["render", *ENDLESS, "-o", "a.png", "--counts", "a.npy"]
        process = self.start([*PROGRAM, *words], preexec_fn=heed_ctrl_c)
        self.wait_until(lambda: len(list(self.folder.glob("*.partial"))) == 2)
        return process

    def test_an_interrupt_leaves_only_the_older_file(self) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):
            process = self.start_poster()
            process.send_signal(stop)
            self.assertEqual(process.communicate(timeout=PATIENCE)[1], b"samebrot: interrupted\n")
            self.assertEqual(process.returncode, -stop)
            self.assertEqual(contents(self.folder), {"a.png": b"older"})

    def test_a_kill_leaves_nothing_that_looks_finished(self) -> None:
        process = self.start_poster()
        process.kill()
        process.wait()
        left = {
            name: data for name, data in contents(self.folder).items() if ".partial" not in name
        }
        self.assertEqual(left, {"a.png": b"older"})

    def test_a_full_disk(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (16000, 16000))

        (self.folder / "a.png").write_bytes(b"older")
        render = ["render", "-o", "a.png"]
        self.refused("a.png", *render, *ENDLESS, "--zoom", "1", status=3, preexec_fn=limit_files)
        self.refused(
            "a.npy", *render, *SMALL, "--counts", "a.npy", status=3, preexec_fn=limit_files
        )
        self.refused("No space left", "render", *SMALL, "-o", "/dev/full", status=3)
        with Path("/dev/full").open("wb") as full:
            self.refused("standard output", "info", status=3, stdout=full)

    def test_links_are_followed_and_permissions_kept(self) -> None:
        real = self.folder / "real.png"
        real.touch(mode=0o600)
        (self.folder / "link.png").symlink_to("real.png")
        self.samebrot("render", *SMALL, "-o", "link.png")
        self.assertTrue((self.folder / "link.png").is_symlink())
        self.assertTrue(real.read_bytes().startswith(b"\x89PNG"))
        self.assertEqual(real.stat().st_mode & 0o777, 0o600)

    def test_a_killed_film_resumes(self) -> None:
        film = [*FILM, "--frames", "60", "--threads", "1"]
        process = self.start([*film, "-o", "resumed"])
        self.wait_until((self.folder / "resumed/frame-000003.png").exists)
        process.send_signal(signal.SIGSTOP)
        self.assertIn(b"in use", self.execute([*film, "-o", "resumed"], status=2).stderr)
        process.kill()
        process.wait()
        self.assertRegex(self.execute([*film, "-o", "resumed"]).stdout, rb"made \d+ .* kept \d+")
        self.execute([*film, "-o", "whole"])
        self.assertEqual(contents(self.folder / "resumed"), contents(self.folder / "whole"))

    def test_a_stream_ends_when_its_reader_does(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        done = self.execute([*FILM, "--frames", "1e6", "-o", "-"], status=3, stdout=writer)
        os.close(writer)
        self.assertIn(b"standard output", done.stderr)

    def open_terminal(self) -> tuple[int, int]:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        return screen, terminal

    def test_no_frames_go_to_a_terminal(self) -> None:
        _, terminal = self.open_terminal()
        self.refused("terminal", "zoom", *SMALL, "--frames", "1", "-o", "-", stdout=terminal)

    def test_progress_shows_on_a_terminal_and_not_in_a_pipe(self) -> None:
        screen, terminal = self.open_terminal()
        film = [*FILM, "--frames", "1e6", "--threads", "1"]
        piped = self.start([*film, "-o", "piped"])
        self.wait_until((self.folder / "piped/frame-000000.png").exists)
        self.start([*film, "-o", "seen"], stderr=terminal)
        shown = b""
        while b" left" not in shown:
            self.assertTrue(select.select([screen], [], [], PATIENCE)[0])
            shown += os.read(screen, 4096)
        self.assertRegex(shown, rb"\r\[[#.]+\] +[\d.]+%  [\d:]+ left")
        piped.terminate()
        self.assertEqual(piped.communicate(timeout=PATIENCE), (b"", b"samebrot: interrupted\n"))


main()
