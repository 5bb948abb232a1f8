"""The flags that our own targets give to MSVC. clang-cl stands in for it, and compiles nothing."""

import json
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, need

pytestmark = pytest.mark.project


def test_debug_inlines_what_must_be():
    Path("a.cpp").touch()
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(a CXX)
        add_library(samebrot::portable INTERFACE IMPORTED)
        include("{SOURCE}/src/cmake/SamebrotTarget.cmake")
        add_library(a OBJECT a.cpp)
        samebrot_configure_target(a)""")
    settings = {
        "SYSTEM_NAME": "Windows",
        "CXX_COMPILER": need("clang-cl-22"),
        "CXX_COMPILER_WORKS": "ON",
        "BUILD_TYPE": "Debug",
        "EXPORT_COMPILE_COMMANDS": "ON",
    }
    call("cmake", "-B", "build", "-GNinja", *(f"-DCMAKE_{k}={v}" for k, v in settings.items()))
    (entry,) = json.loads(Path("build/compile_commands.json").read_text())
    flags = entry["command"].split()
    assert [flag for flag in flags if flag.startswith("/Ob")] == ["/Ob1"]
    assert {"/Od", "/W4", "/wd4324", "/wd4611"} <= set(flags)
