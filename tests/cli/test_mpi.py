"""One build on several ranks."""

import json
import os
import signal

from harness import DEEP, PATIENCE, PROGRAM, SEAHORSE, SMALL, contents, main
from ranks import JobCase, job, require_open_mpi


class Mpi(JobCase):
    def test_files_equal_those_of_one_process(self) -> None:
        flags = [[], ["--simd", "scalar", "--backend", "cpu"], ["--threads", "2"]]
        self.check_equal_to_one_process([PROGRAM] * 3, flags)

    def test_a_stream_equals_that_of_one_process(self) -> None:
        film = [*PROGRAM, "zoom", *DEEP, "--frames", "9", "-o", "-"]
        self.assertEqual(self.execute(job(film, film, film)).stdout, self.execute(film).stdout)

    def test_more_ranks_than_work(self) -> None:
        film = [*PROGRAM, "zoom", *SMALL, "--frames", "1", "-o", "film", "--json"]
        self.assertEqual(json.loads(self.execute(job(film, film)).stdout)["rendered"], 1)
        self.assertEqual(json.loads(self.execute(job(film, film)).stdout)["rendered"], 0)

    def test_ranks_can_work_alone(self) -> None:
        render = [*PROGRAM, "render", *SMALL, "--no-mpi", "-o"]
        self.execute(job([*render, "a.png"], [*render, "b.png"]))
        self.samebrot("compare", "a.png", "b.png")

    def test_a_ranks_error_fails_the_job_by_name(self) -> None:
        render = [*PROGRAM, "render", *SMALL, "-o", "a.png"]
        done = self.execute(job(render, [*render, "--simd", "sse"]), status=2)
        self.assertRegex(done.stderr, rb"samebrot: rank 1 on \S+: .*sse")
        done = self.execute(job([*render, "absent.toml"], render), status=2)
        self.assertIn(b"absent.toml", done.stderr)
        self.assertEqual(contents(self.folder), {})

    def test_a_dead_rank_fails_the_job_and_the_film_resumes(self) -> None:
        view = [*SEAHORSE, "--zoom", "1e9", "--size", "128x96", "--backend", "cpu"]
        film = [*PROGRAM, "zoom", *view, "--frames", "60", "--json", "-o"]
        resumed = [*film, "resumed"]
        victim = ["sh", "-c", 'echo $$ >victim; exec "$@"', "sh", *resumed]
        process = self.start(job(resumed, victim))
        self.wait_until((self.folder / "resumed/frame-000003.png").exists)
        os.kill(int((self.folder / "victim").read_text()), signal.SIGKILL)
        self.assertRegex(process.communicate(timeout=PATIENCE)[1], rb"rank 1 .*signal\s+9")
        self.assertNotEqual(process.returncode, 0)

        report = json.loads(self.execute(job(resumed, resumed)).stdout)
        self.assertGreater(min(report["kept"], report["rendered"]), 0)
        self.execute([*film, "whole"])
        self.assertEqual(contents(self.folder / "resumed"), contents(self.folder / "whole"))


require_open_mpi()
main("mpirun")
