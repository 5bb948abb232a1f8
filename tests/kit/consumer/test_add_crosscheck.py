"""samebrot_add_crosscheck, from an installed samebrot that was moved."""

import shutil
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, fails, need, run, succeeds

pytestmark = [pytest.mark.linux, pytest.mark.cuda, pytest.mark.project]

ADDITION = """
find_package(samebrot REQUIRED COMPONENTS portable)
enable_testing()
samebrot_add_crosscheck(roots BUILD ../nvcc ARGS "a picture.pgm")
samebrot_add_crosscheck(exact BUILD ../nvcc NAME with_the_kit)
samebrot_add_crosscheck(roots PROGRAM exact NAME two_targets OPTIONS --timeout 100)
"""
EXACT = """
add_executable(exact roots.cu)
target_link_libraries(exact PRIVATE samebrot::portable)
"""


@pytest.mark.thorough
def test_builds_that_differ_fail_the_test(moved_prefix):
    need("clang++-22")
    shutil.copytree(SOURCE / "ci/samebrot_matrix/tests/project", "project")
    with Path("project/CMakeLists.txt").open("a") as listing:
        listing.write(EXACT + ADDITION)
    for compiler in ("nvcc", "clang-cuda"):
        toolchain = SOURCE / f"toolchains/{compiler}.cmake"
        options = [f"--toolchain={toolchain}", f"-DCMAKE_PREFIX_PATH={moved_prefix}"]
        call("cmake", "-S", "project", "-B", compiler, "-DCMAKE_BUILD_TYPE=Release", *options)
        call("cmake", "--build", compiler)

    def ctest(build, test):
        return run("ctest", "--test-dir", build, "--output-on-failure", "-R", test)

    fails(ctest("clang-cuda", "roots.crosscheck"), "different", "roots(unsigned char*)")
    fails(ctest("clang-cuda", "two_targets"), "different")
    succeeds(ctest("clang-cuda", "with_the_kit"), "Passed")
    succeeds(ctest("nvcc", "with_the_kit"), "Skipped")
