"""Interrupts while the program waits on a pipe that nobody serves."""

import contextlib
import os
import select
import signal

import pytest
from files import write_png
from program import PATIENCE, wait_until
from views import SMALL

pytestmark = [pytest.mark.linux, pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])]

# Far more bytes than a pipe holds, for little work.
LARGE = ["--size", "1000x1000", "--iterations", "2", "--backend", "cpu"]


@pytest.fixture
def interrupt(samebrot, folder, start, stop):
    """Runs a command until `blocked()`. The signal must then end it, and leave no file behind."""
    os.mkfifo("fifo")
    write_png(folder / "a.png", [b"\x00" * 6])

    def heed_ctrl_c() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def run(words, blocked, signals=1, **streams):
        older = (folder / "a.png").read_bytes()
        process = start([*samebrot.command, *words], preexec_fn=heed_ctrl_c, **streams)
        try:
            wait_until(blocked)
            for _ in range(signals):
                process.send_signal(stop)
            assert process.wait(PATIENCE) == -stop
        finally:
            process.kill()
        assert sorted(file.name for file in folder.iterdir()) == ["a.png", "fifo"]
        assert (folder / "a.png").read_bytes() == older
        return process

    return run


@pytest.fixture
def prompt_signals(build):
    if "-fsanitize=thread" in build.cached("CMAKE_CXX_FLAGS"):
        pytest.skip("ThreadSanitizer holds a signal back until the blocked call returns")


@pytest.fixture
def pipe():
    """The writing end of a pipe that is never read."""
    ends = os.pipe()
    yield ends[1]
    for end in ends:
        os.close(end)


def is_full(pipe: int) -> bool:
    return not select.select([], [pipe], [], 0)[1]


@pytest.mark.parametrize(
    "words",
    [
        ["render", *LARGE, "-o", "a.png", "--counts", "/dev/stdout"],
        ["zoom", *LARGE, "--frames", "9", "-o", "-"],
    ],
    ids=["render", "zoom"],
)
@pytest.mark.usefixtures("prompt_signals")
def test_a_full_pipe(interrupt, pipe, words):
    process = interrupt(words, lambda: is_full(pipe), stdout=pipe)
    assert process.stderr.read() == b"samebrot: interrupted\n"


@pytest.mark.usefixtures("prompt_signals")
def test_standard_error_is_full_too(interrupt, pipe):
    words = ["render", *LARGE, "-o", "a.png", "--counts", "/dev/stdout"]
    interrupt(words, lambda: is_full(pipe), stdout=pipe, stderr=pipe)


@pytest.mark.parametrize("signals", [1, 2])
@pytest.mark.usefixtures("prompt_signals")
def test_a_fifo_that_nobody_opens(interrupt, folder, signals):
    words = ["render", *SMALL, "-o", "a.png", "--counts", "fifo"]
    interrupt(words, lambda: list(folder.glob("*.partial")), signals)


@pytest.mark.parametrize(
    "words",
    [["compare", "fifo", "a.png", "--diff", "d.png"], ["render", "fifo", "-o", "a.png"]],
    ids=["compare", "render"],
)
def test_a_fifo_that_stays_empty(interrupt, words):
    with contextlib.ExitStack() as stack:

        def has_a_reader() -> bool:
            try:
                stack.callback(os.close, os.open("fifo", os.O_WRONLY | os.O_NONBLOCK))
            except OSError:
                return False
            return True

        interrupt(words, has_a_reader)
