"""samebrot crosscheck on what nvcc and clang really do, with their default flags."""

import json
import re
import shutil
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, need, run

pytestmark = [pytest.mark.cuda, pytest.mark.linux, pytest.mark.project]

ORDINARY = Path(__file__).with_name("ordinary.cu")


@pytest.fixture
def build_both(build, build_tools, monkeypatch):
    need("clang++-22")
    monkeypatch.setenv("CUDAARCHS", "90")
    shutil.copytree(SOURCE / "docs/example", ".", dirs_exist_ok=True)

    def build_with(option):
        for folder, toolchain in (("nvcc", "nvcc"), ("clang", "clang-cuda")):
            file = SOURCE / f"toolchains/{toolchain}.cmake"
            call("cmake", "-B", folder, "-G", "Ninja", "--toolchain", file, option)
            call("cmake", "--build", folder)

    return build_with


def crosscheck(build, *more):
    return run(
        build.program, "crosscheck", "--backend", "emulator", "nvcc/nbody", "clang/nbody", *more
    )


def test_the_readme_example(build, build_both):
    readme = (SOURCE / "README.md").read_text(encoding="utf-8")
    different, same = re.findall(r"(?m)^(?:different|same): .*\n(?:  .*\n)*", readme)
    build_both("-DSAMEBROT_TRACEABLE=ON")
    result = crosscheck(build)
    assert (result.returncode, result.stdout) == (1, different)
    build_both("-DSAMEBROT_PORTABLE=ON")
    result = crosscheck(build)
    assert (result.returncode, result.stdout) == (0, same)


@pytest.mark.thorough
def test_what_ordinary_programs_do_leads_to_its_line(build, build_both):
    shutil.copy(ORDINARY, "nbody.cu")
    build_both("-DSAMEBROT_TRACEABLE=ON")
    lines = [line.strip() for line in ORDINARY.read_text().splitlines()]

    def report_on(kernel):
        return json.loads(crosscheck(build, "--json", "--", kernel).stdout)

    for kernel, cause, fix in (
        ("host_call", "kernel", "call of host code"),
        ("narrow", "kernel", "no flag helps"),
        ("root", "kernel", "samebrot::portable"),
        ("ordered", "input", "the order in which arguments"),
    ):
        first = report_on(kernel)["first"]
        assert (first["cause"], first["line"]) == (cause, lines.index(f"// {kernel}") + 2)
        assert first["kernel"].startswith(kernel)
        assert fix in first["cure"]
    assert report_on("pairs")["same"]
    atomic = report_on("atomic")
    assert atomic["first"]["cause"] == "unrepeatable"
    assert "atomics in another order" in atomic["report"]


def test_static_names_match_under_separable_compilation(build):
    need("clang++-22")
    root = build.toolkit
    clang = [build.folder / "clang-nvcc", f"--cuda-path={root}"]
    compilers: dict[str, list[str | Path]] = {"nvcc": [root / "bin/nvcc"], "clang": clang}
    for result, (name, compiler) in enumerate(compilers.items(), 7):
        Path(name).mkdir()
        flags = ["-arch=sm_90", "-rdc=true", "-cudart=shared", f"-DRESULT={result}"]
        call(*compiler, *flags, ORDINARY.with_name("statics.cu"), "-o", f"{name}/nbody")
    first = json.loads(crosscheck(build, "--json").stdout)["first"]
    assert (first["cause"], first["launch"], first["kernel"]) == ("kernel", 2, "finish(int)")
    assert (first["element"]["buffer"], first["element"]["index"]) == ("variable table", 2)
