"""nvcc's limits on MSVC, read from real toolkits and held against stand-ins for MSVC's tools."""

from pathlib import Path

import pytest
from commands import Result, fails, run, succeeds
from toolchain_files import (
    TOOLCHAINS,
    configure,
    script,
    toolkit,
)

pytestmark = pytest.mark.project


def with_cl(cuda: str, banner: str) -> Result:
    root = toolkit(cuda)
    cl = script(Path("cl.exe"), f"echo '{banner}' >&2")
    return configure("nvcc", f"-DCUDAToolkit_ROOT={root}", f"-DCMAKE_CUDA_HOST_COMPILER={cl}")


def with_visual_studio(installed: str, toolset: str = "") -> Result:
    """Reads nvcc.cmake as under a Visual Studio generator, which this CMake does not have."""
    root = toolkit("13.0")
    default = Path("VS/VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt")
    default.parent.mkdir(parents=True, exist_ok=True)
    default.write_text(f"{installed}\r\n")
    script(Path("Microsoft Visual Studio/Installer/vswhere.exe"), f"echo '{Path.cwd()}/VS'")
    options = [
        "-DCMAKE_GENERATOR=Visual Studio 18 2026",
        f"-DCMAKE_GENERATOR_TOOLSET={toolset}",
        f"-DCUDAToolkit_ROOT={root}",
    ]
    environment = {"ProgramFiles(x86)": str(Path.cwd())}
    return run("cmake", *options, "-P", TOOLCHAINS / "nvcc.cmake", **environment)


def english(version: str) -> str:
    return f"Microsoft (R) C/C++ Optimizing Compiler Version {version} for x64"


def test_admits_both_ends_of_the_range():
    succeeds(with_cl("13.0", english("19.20.27508.1")))
    succeeds(with_cl("13.0", english("19.49.35217")))


def test_refuses_2017_and_2026():
    fails(with_cl("13.0", english("19.16.27054")), "Found:  MSVC 1916", "MSVC 1920 to 1949")
    fails(with_cl("13.0", english("19.50.35717")), "Found:  MSVC 1950", "-vcvars_ver=14.4")


def test_follows_the_toolkit():
    succeeds(with_cl("12.4", english("19.16.27054")))


def test_reads_a_translated_banner():
    banner = "Microsoft (R) C/C++-Optimierungscompiler Version 19.50.35717 für x64"
    fails(with_cl("13.0", banner), "Found:  MSVC 1950")


def test_asks_visual_studio_for_its_compiler():
    succeeds(with_visual_studio("14.44.35207"))
    fails(with_visual_studio("14.50.35717"), "Found:  MSVC 1950", "-T version=")
    succeeds(with_visual_studio("14.50.35717", toolset="v143"))
    succeeds(with_visual_studio("14.50.35717", toolset="version=14.44"))
