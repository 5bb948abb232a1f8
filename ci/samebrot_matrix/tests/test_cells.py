"""The list of cells, the command line, and what is read from CTest."""

import json
import os
import subprocess
import sys

import pytest

from samebrot_matrix.__main__ import main
from samebrot_matrix.cells import ROOT, load_cells, source_fingerprint
from samebrot_matrix.cmake_build import gpu_tests, read_junit
from samebrot_matrix.wine import mirror


def test_the_cells_cover_the_presets():
    presets = json.loads((ROOT / "CMakePresets.json").read_text())["testPresets"]
    names = {preset["name"] for preset in presets if not preset.get("hidden")}
    assert {cell.preset for cell in load_cells()} == names


def test_each_kind_of_test_runs_in_some_cell():
    assert any(not cell.labels_left_out for cell in load_cells())


@pytest.mark.parametrize(
    ("edit", "counts"),
    [
        ("echo more >>src/a/x.cpp", True),
        ("rm src/a/x.cpp", True),
        ("mv src/a src/b", True),
        ("touch src/new.hpp", True),
        ("touch CMakePresets.json", True),
        ("mkdir docs && touch docs/example.cu", True),
        ("mkdir ci && touch ci/setup", True),
        ("touch src/a/x.cpp gpu-results.tar.gz", False),
    ],
)
def test_an_uncommitted_edit_makes_other_sources(tmp_path, edit, counts):
    start = "git init -q && mkdir -p src/a && echo code >src/a/x.cpp && git add src"
    subprocess.run(start, shell=True, cwd=tmp_path, check=True)
    before = source_fingerprint(tmp_path)
    subprocess.run(edit, shell=True, cwd=tmp_path, check=True)
    assert (source_fingerprint(tmp_path) != before) == counts


def test_an_unknown_cell_is_bad_usage(capsys):
    assert main(["nvcc-11"]) == 2
    assert "no cell is named 'nvcc-11'" in capsys.readouterr().err


def test_ctest_results_are_read_as_they_are(tmp_path):
    (tmp_path / "CTestTestfile.cmake").write_text("""
        add_test(good /bin/true)
        add_test(bad /bin/false)
        add_test(no_gpu /bin/sh -c "exit 77")
        add_test(unbuilt /no/such/program)
        set_tests_properties(no_gpu unbuilt bad PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
    """)
    subprocess.run(["ctest", "--output-junit", "tests.xml"], cwd=tmp_path, check=False)
    assert read_junit(tmp_path / "tests.xml") == {
        "good": "passed",
        "bad": "failed",
        "no_gpu": "skipped",
        "unbuilt": "failed",
    }
    assert gpu_tests(tmp_path, ("sh", "true")) == {"no_gpu": ["/bin/sh", "-c", "exit 77"]}


def test_pytest_results_are_read_as_they_are(tmp_path):
    (tmp_path / "test_a.py").write_text(
        "import pytest\n"
        "def test_good(): pass\n"
        "def test_bad(): assert False\n"
        "def test_unready(no_such_fixture): pass\n"
        "def test_absent(): pytest.skip()\n"
    )
    subprocess.run([sys.executable, "-m", "pytest", "--junitxml=a.xml"], cwd=tmp_path, check=False)
    assert read_junit(tmp_path / "a.xml") == {
        "test_good": "passed",
        "test_bad": "failed",
        "test_unready": "failed",
        "test_absent": "skipped",
    }


def test_a_mirror_follows_its_source_and_keeps_its_build(tmp_path):
    source, copy = tmp_path / "source", tmp_path / "copy"
    for file in (source / "same", source / "new", copy / "same", copy / "old", copy / "build/a"):
        file.parent.mkdir(exist_ok=True)
        file.write_text(file.name)
    os.utime(copy / "same", (0, 0))
    mirror(source, ["same", "new"], copy)
    assert {file.name for file in copy.rglob("*")} == {"same", "new", "build", "a"}
    assert (copy / "same").stat().st_mtime == 0
