"""samebrot-matrix, installed outside the checkout, with real compilers and the real crosscheck."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from samebrot_matrix.cells import ROOT

SAMEBROT = ROOT / "build" / "nvcc" / "samebrot"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    install = [sys.executable, "-m", "pip", "install", *offline, "--target", folder, ROOT / "ci"]
    subprocess.run(install, check=True)
    return folder


@pytest.fixture
def check(site, tmp_path):
    """Runs it on a copy of the project, and gives its status and its JSON report."""
    if not SAMEBROT.exists():
        pytest.skip("ci/test has not built the nvcc preset")
    shutil.copytree(Path(__file__).with_name("project"), tmp_path / "my project")

    def run(command, *words):
        options = ["--run", command, "--samebrot", SAMEBROT, "--no-setup", *words]
        status = subprocess.call(
            [site / "bin" / "samebrot-matrix", "check", "my project", *options],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(site)},
        )
        return status, json.loads((tmp_path / "build/check/report.json").read_text())

    return run


def test_it_carries_what_the_program_is_built_from(site, tmp_path):
    options = ["-DSAMEBROT_RENDERER=OFF", "-DSAMEBROT_TOOLS=ON"]
    options += [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("GMP", "PNG", "ZLIB")]
    configure = ["cmake", "-S", site / "samebrot_matrix/source", "-B", tmp_path, "-G", "Ninja"]
    subprocess.run([*configure, *options], check=True)
    subprocess.run(["ninja", "-C", tmp_path, "-t", "query", "samebrot"], check=True)


def test_the_difference_is_found_and_one_flag_ends_it(check, tmp_path):
    for command, output in (("./roots 'a b.pgm'", "a b.pgm"), ("roots >out", "out")):
        status, report = check(command)
        (found,) = report["comparisons"]
        assert (status, found["first"]["cause"]) == (1, "kernel")
        if found["backend"] == "emulator":
            assert (Path(found["first"]["file"]).name, found["first"]["line"]) == ("roots.cu", 7)
        (picture,) = found["outputs"]
        assert (picture["path"], picture["total"]) == (output, 64 * 64)
        assert (tmp_path / "build/check/differences" / picture["difference"]).exists()

    status, report = check("./roots", "--portable")
    assert (status, [cell["result"] for cell in report["cells"]]) == (0, ["reference", "same"])


def test_a_cell_that_fails_shows_why(check, tmp_path):
    with (tmp_path / "my project/roots.cu").open("a") as source:
        source.write("#ifdef __clang__\n#error not for clang\n#endif\n")
    status, report = check("./rots")
    assert status == 1
    assert report["problems"][0] == "nvcc: the build made no ./rots; its programs: roots"
    assert "error: not for clang" in report["problems"][1]
