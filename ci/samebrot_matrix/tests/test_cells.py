"""The list of cells, the command line, and what is read from CTest."""

import json
import subprocess

from samebrot_matrix.__main__ import main
from samebrot_matrix.cells import ROOT, load_cells
from samebrot_matrix.cmake_build import gpu_tests, read_junit


def test_the_cells_cover_the_presets():
    presets = json.loads((ROOT / "CMakePresets.json").read_text())["testPresets"]
    names = {preset["name"] for preset in presets if not preset.get("hidden")}
    assert {cell.preset for cell in load_cells()} == names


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
