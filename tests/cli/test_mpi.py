"""One build on several ranks."""

import contextlib
import json
import os
import re
import signal

import pytest
from files import contents
from program import PATIENCE, execute
from ranks import check_equal_to_one_process, job
from views import DEEP, SEAHORSE, SMALL

pytestmark = [pytest.mark.linux, pytest.mark.project, pytest.mark.usefixtures("open_mpi")]


def test_files_equal_those_of_one_process(samebrot):
    flags = [[], ["--simd", "scalar", "--backend", "cpu"], ["--threads", "2"]]
    check_equal_to_one_process(samebrot, [samebrot.command] * 3, flags)


def test_a_stream_equals_that_of_one_process(samebrot):
    film = [*samebrot.command, "zoom", *DEEP, "--frames", "9", "-o", "-"]
    assert execute(job(film, film, film)).stdout == execute(film).stdout


def test_more_ranks_than_work(samebrot):
    film = [*samebrot.command, "zoom", *SMALL, "--frames", "1", "-o", "film", "--json"]
    assert json.loads(execute(job(film, film)).stdout)["rendered"] == 1
    assert json.loads(execute(job(film, film)).stdout)["rendered"] == 0


def test_ranks_can_work_alone(samebrot):
    render = [*samebrot.command, "render", *SMALL, "--no-mpi", "-o"]
    execute(job([*render, "a.png"], [*render, "b.png"]))
    samebrot("compare", "a.png", "b.png")


def test_a_ranks_error_fails_the_job_by_name(samebrot, folder):
    render = [*samebrot.command, "render", *SMALL, "-o", "a.png"]
    done = execute(job(render, [*render, "--simd", "sse"]), status=2)
    assert re.search(rb"samebrot: rank 1 on \S+: .*sse", done.stderr)
    done = execute(job([*render, "absent.toml"], render), status=2)
    assert b"absent.toml" in done.stderr
    assert contents(folder) == {}


def test_a_dead_rank_fails_the_job_and_the_film_resumes(samebrot, folder, in_mid_film):
    view = [*SEAHORSE, "--zoom", "1e9", "--size", "128x96", "--backend", "cpu"]
    film = [*samebrot.command, "zoom", *view, "--frames", "60", "--json", "-o"]
    resumed = [*film, "resumed"]
    victim = ["sh", "-c", 'echo $$ >victim; exec "$@"', "sh", *resumed]

    def kill_victim(_):
        with contextlib.suppress(ProcessLookupError):
            os.kill(int((folder / "victim").read_text()), signal.SIGKILL)

    process = in_mid_film(job(resumed, victim), folder / "resumed", kill_victim)
    assert re.search(rb"rank 1 .*signal\s+9", process.communicate(timeout=PATIENCE)[1])
    assert process.returncode != 0

    report = json.loads(execute(job(resumed, resumed)).stdout)
    assert min(report["kept"], report["rendered"]) > 0
    execute([*film, "whole"])
    assert contents(folder / "resumed") == contents(folder / "whole")
