"""ci/demo, in a checkout whose set-up, CMake and samebrot are stand-ins."""

import os
import shutil
import subprocess

import pytest

from samebrot_matrix.cells import ROOT

STAND_INS = {
    "ci/setup": """
        if [ "$1" = --path ]; then echo "$PATH"; exit; fi
        case " $MISSING " in *" $1 "*) exit 1 ;; esac
    """,
    "bin/cmake": '[ "$1" != --build ] || touch "build/$3/$5.built"',
    **{
        f"build/{preset}/samebrot-demo": f"""
            preset={preset}
            case $1 in
              info)
                case " $SEES_GPU " in
                  *" $preset "*) echo '{{"gpus": [{{"name": "card"}}], "gpu_problem": null}}' ;;
                  *) echo '{{"gpus": [], "gpu_problem": "'"${{PROBLEM:-no driver}}"'"}}' ;;
                esac
                exit "${{INFO_STATUS:-0}}" ;;
              emulate)
                [ -e "$0-emulator.built" ] || exit 3
                shift 2; WHERE=" emulated" exec "$@" ;;
              render)
                while [ "$1" != -o ]; do shift; done
                picture=$2
                while [ "$1" != --backend ]; do shift; done
                echo "$preset $2$WHERE" >>renders
                [ "$2" = cpu ] || [ -z "$GPU_STATUS" ] || exit "$GPU_STATUS"
                if [ "$WRONG" = $preset ]; then echo wrong; else echo right; fi >"$picture" ;;
              compare) cmp "$2" "$3" ;;
            esac
        """
        for preset in ("nvcc", "clang-cuda", "cpu")
    },
}
BOTH = "nvcc clang-cuda"


@pytest.fixture
def demo(tmp_path):
    """Runs it, and gives its status, its words, and each render's preset and back end."""
    for name, script in STAND_INS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / name).chmod(0o755)
    for name in ("demo", "common.sh"):
        shutil.copy(ROOT / "ci" / name, tmp_path / "ci")
    (tmp_path / "renders").touch()

    def run(**settings):
        done = subprocess.run(
            [tmp_path / "ci" / "demo"],
            env={"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", **settings},
            capture_output=True,
            text=True,
            check=False,
        )
        renders = (tmp_path / "renders").read_text().splitlines()
        return done.returncode, done.stdout + done.stderr, renders

    return run


def test_with_a_gpu_both_builds_use_it(demo):
    status, said, renders = demo(SEES_GPU=BOTH)
    assert (status, renders) == (0, ["nvcc cuda", "clang-cuda cuda"])
    assert said.count("rendered on the GPU") == 2


def test_without_a_gpu_both_are_emulated_and_say_why(demo):
    status, said, renders = demo()
    assert (status, renders) == (0, ["nvcc cuda emulated", "clang-cuda cuda emulated"])
    assert said.count("found no GPU, so its kernels were emulated (no driver)") == 2


@pytest.mark.parametrize(("sees_gpu", "emulators"), [("", 1), (BOTH, 0)])
def test_it_builds_no_more_than_it_runs(demo, tmp_path, sees_gpu, emulators):
    demo(SEES_GPU=sees_gpu)
    built = sorted(file.stem for file in tmp_path.glob("build/*/*.built"))
    assert built == ["samebrot-demo"] * 2 + ["samebrot-demo-emulator"] * emulators


def test_pictures_that_differ_fail(demo):
    assert demo(WRONG="clang-cuda")[0] == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"SEES_GPU": BOTH, "GPU_STATUS": "3"},
        {"SEES_GPU": BOTH, "GPU_STATUS": "139"},
        {"GPU_STATUS": "3"},
        {"SEES_GPU": "nvcc"},
        {"SEES_GPU": "clang-cuda"},
        {"INFO_STATUS": "139"},
        {"PROBLEM": "the GPU failed while counting GPUs"},
        {"SAMEBROT_REQUIRE_GPU": "1"},
    ],
    ids=str,
)
def test_a_gpu_that_fails_is_not_called_absent(demo, fault):
    status, said, _ = demo(**fault)
    assert status == 3
    assert "ci/demo: " in said
    assert "were emulated" not in said


@pytest.mark.parametrize("missing", ["nvcc", "clang-cuda", BOTH])
def test_it_fails_without_both_compilers(demo, missing):
    status, said, _ = demo(MISSING=missing)
    assert status == 3
    assert "nvcc and clang were not compared" in said
