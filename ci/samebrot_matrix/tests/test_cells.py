"""The list of cells, the command line, and what is read from CTest."""

import json
import subprocess

import pytest

from samebrot_matrix.__main__ import main
from samebrot_matrix.cells import ROOT, load_cells, source_fingerprint
from samebrot_matrix.cmake_build import gpu_tests, read_junit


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
