"""A skip that the preset's list does not have is a failure, for CTest and for pytest."""

import re
import sys
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import fails, run

pytestmark = [pytest.mark.linux, pytest.mark.project]

PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(skipping NONE)
enable_testing()
include("{SOURCE}/tests/support/SamebrotSkips.cmake")
samebrot_read_expected_skips("{SOURCE}/tests/expected_skips.cmake")
add_subdirectory(tests)
samebrot_check_skips_are_held("${{PROJECT_SOURCE_DIR}}")
"""
TESTS = """
foreach(name IN ITEMS on_gpu golden.avx512 by_status)
  add_test(NAME ${name} COMMAND sh -c "exit 77")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(on_gpu PROPERTIES LABELS "slow;gpu")
add_test(NAME by_words COMMAND echo Skipped)
set_tests_properties(by_words PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
add_test(NAME plain COMMAND echo fine)
"""


def configure(preset, tests="samebrot_hold_skips()" + TESTS):
    Path("tests").mkdir()
    Path("tests/CMakeLists.txt").write_text(tests)
    Path("CMakeLists.txt").write_text(PROJECT)
    return run("cmake", "-B", "build", f"-DSAMEBROT_PRESET={preset}")


@pytest.mark.parametrize(("preset", "others"), [("nvcc", "Failed"), ("", "Skipped")])
def test_ctest(preset, others):
    configure(preset)
    output = run("ctest", "--test-dir", "build").stdout
    assert dict(re.findall(r"Test +#\d+: (\S+) [. *]+(\w+)", output)) == {
        "on_gpu": "Skipped",
        "golden.avx512": "Skipped",
        "by_status": others,
        "by_words": others,
        "plain": "Passed",
    }


def test_no_folder_escapes():
    fails(configure("nvcc", TESTS), "samebrot_hold_skips()")


@pytest.mark.parametrize(
    ("preset", "set_up", "reason", "status"),
    [
        ("nvcc", "", "it needs a GPU", 77),
        ("nvcc", "", "the program is missing", 1),
        ("nvcc", "", "clang has no __managed__", 1),
        ("clang-cuda", "", "clang has no __managed__", 77),
        ("nvcc", "cpu", "clang++-22 is not installed", 77),
        ("nvcc", "cpu clang-cuda", "clang++-22 is not installed", 1),
        ("clang-cuda-debug", "", "clang++-22 is not installed", 1),
    ],
)
def test_pytest(preset, set_up, reason, status):
    configure(preset)
    Path("test_one.py").write_text(f"import pytest\ndef test_one(): pytest.skip({reason!r})")
    command = [sys.executable, "-B", "-m", "pytest", "-p", "conftest", "--build=build"]
    modules = f"{SOURCE}/tests:{SOURCE}/tests/support"
    assert run(*command, PYTHONPATH=modules, SAMEBROT_SET_UP=set_up).returncode == status
