import os
import shutil
import signal
import subprocess

import pytest

pytest.register_assert_rewrite("program", "ranks")

from program import PATIENCE, PIPES, Program, wait_until  # noqa: E402


@pytest.fixture(scope="session")
def samebrot(build) -> Program:
    # Wine's server inherits the pipes of the program that starts it, and holds them for seconds.
    quiet = subprocess.DEVNULL
    version = [*build.command, "--version"]
    subprocess.run(version, stdin=quiet, stdout=quiet, stderr=quiet, check=True)
    return Program(build.command)


@pytest.fixture
def start():
    """Starts a command in the background, and ends it with the test."""
    processes = []

    def start_one(command, **options):
        processes.append(subprocess.Popen(command, **PIPES | options))
        return processes[-1]

    yield start_one
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.communicate(timeout=PATIENCE)
        finally:
            process.kill()


@pytest.fixture
def in_mid_film(start):
    """Starts a film of 60 frames, and calls strike(process) while many are still to be made."""

    def run(command, film, strike):
        # A busy machine may keep this process waiting until the film is over.
        for _ in range(10):
            process = start(command)
            wait_until((film / "frame-000003.png").exists)
            strike(process)
            if len(list(film.glob("frame-*"))) <= 50:
                return process
            process.send_signal(signal.SIGCONT)
            process.communicate(timeout=PATIENCE)
            shutil.rmtree(film)
        pytest.fail("the film's frames come all at once")

    return run


@pytest.fixture
def peak_megabytes(samebrot, start):
    """Runs a command, and gives the most memory that it held. Linux counts pytest's own, too."""

    def measure(*words, status=0):
        _, ending, usage = os.wait4(start([*samebrot.command, *words]).pid, 0)
        assert os.waitstatus_to_exitcode(ending) == status
        return usage.ru_maxrss * 1024 / 1e6

    return measure


@pytest.fixture
def open_mpi(samebrot, tmp_path, monkeypatch):
    if "Open MPI" not in (samebrot.report("info")["mpi"] or "") or not shutil.which("mpirun"):
        pytest.skip("this build has no Open MPI, or mpirun is not installed")
    # Jobs share a folder there, which one that ends may remove under one that starts.
    monkeypatch.setenv("TMPDIR", str(tmp_path))
