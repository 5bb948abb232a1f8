"""Tasks that a launcher starts with no MPI to join them. The environment stands in for it."""

import os

import pytest
from files import contents
from program import PATIENCE, execute, wait_until
from views import ENDLESS, SMALL

BATCH_SCRIPT = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
SRUN = BATCH_SCRIPT | {"SLURM_STEP_ID": "0", "SLURM_STEP_NUM_TASKS": "4"}
# Open MPI does not understand MPICH's launcher, and gives each task a job of its own.
FOREIGN_MPIRUN = {"PMI_SIZE": "4"}


@pytest.fixture
def first_task(samebrot, folder, start):
    """Starts a long command, and waits until it holds its claim and writes."""

    def run(launcher, *words):
        process = start([*samebrot.command, *words, "--threads", "1"], env=os.environ | launcher)
        wait_until(lambda: len(list(folder.rglob("*.partial"))) == 2)
        return process

    return run


def refusal_of_a_second_task(samebrot, launcher, *words):
    return execute([*samebrot.command, *words], 2, env=os.environ | launcher).stderr.decode()


@pytest.mark.parametrize("launcher", [SRUN, {"FLUX_JOB_SIZE": "4"}], ids=["srun", "flux"])
@pytest.mark.parametrize("command", [["render"], ["zoom", "--frames", "1"]], ids=["render", "zoom"])
def test_one_task_alone_makes_a_file(samebrot, first_task, launcher, command):
    first_task(launcher, *command, *ENDLESS, "-o", "out")
    said = refusal_of_a_second_task(samebrot, launcher, *command, *SMALL, "-o", "./out")
    assert "another task is already making" in said
    assert "--mpi=pmix" in said


@pytest.mark.linux
@pytest.mark.project
@pytest.mark.usefixtures("open_mpi")
def test_the_launcher_of_another_mpi(samebrot, first_task):
    first_task(FOREIGN_MPIRUN, "render", *ENDLESS, "-o", "a.png")
    said = refusal_of_a_second_task(samebrot, FOREIGN_MPIRUN, "render", *SMALL, "-o", "a.png")
    assert "another task is already making a.png" in said


def test_each_task_may_make_a_picture_of_its_own(samebrot, folder, first_task):
    first_task(SRUN, "render", *ENDLESS, "-o", "0.png")
    done = execute([*samebrot.command, "render", *SMALL, "-o", "1.png"], env=os.environ | SRUN)
    assert b"warning: the 4 tasks" in done.stderr
    assert (folder / "1.png").exists()
    assert len(list(folder.glob("*.partial"))) == 2


@pytest.mark.linux
def test_a_claim_ends_with_its_task(samebrot, folder, first_task):
    render = ["render", "-o", "a.png"]
    asked = first_task(SRUN, *render, *ENDLESS)
    asked.terminate()
    asked.wait(PATIENCE)
    assert contents(folder) == {}

    killed = first_task(SRUN, *render, *ENDLESS)
    killed.kill()
    killed.wait(PATIENCE)
    samebrot(*render, *SMALL, env=os.environ | SRUN)


@pytest.mark.parametrize(
    ("launcher", "flags"),
    [(BATCH_SCRIPT, []), (SRUN | {"SLURM_STEP_NUM_TASKS": "1"}, []), (SRUN, ["--no-mpi"])],
    ids=["batch script", "one task", "no-mpi"],
)
def test_working_alone_on_purpose_is_quiet(samebrot, folder, launcher, flags):
    command = [*samebrot.command, "render", *SMALL, "-o", "a.png", *flags]
    assert execute(command, env=os.environ | launcher).stderr == b""
    assert list(contents(folder)) == ["a.png"]
