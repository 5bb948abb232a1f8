"""For tests of projects that use samebrot from outside."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from build_folder import SOURCE, Build
from commands import Result, call, need


class Block(NamedTuple):
    """A fenced block of Markdown, whose opening line gives a language and then a label."""

    language: str
    label: str
    text: str


def code_blocks(page: str) -> list[Block]:
    text = (SOURCE / "docs" / page).read_text(encoding="utf-8")
    return [Block(*found) for found in re.findall(r"(?ms)^```(\w*) ?([^\n]*)\n(.*?)^```$", text)]


def skip_without_compilers(configuring: Result) -> Result:
    """Skips if a toolchain file found no toolkit, or no clang where there is indeed none."""
    if "No suitable CUDA toolkit" in configuring.stdout:
        pytest.skip("no CUDA toolkit")
    if "cannot serve as clang" in configuring.stdout:
        need("clang++-22")
    return configuring


@pytest.fixture
def consumer(
    build: Build, build_tools: None, request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch
) -> None:
    """Gives a project this build's toolkit and compiler cache, and a path that the cache knows."""
    name = f"{request.path.stem}.{request.node.name}"
    folder = build.folder / "tests" / "work" / re.sub(r"\W", "_", name)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CUDAARCHS", "75")
    for name in ("CUDAToolkit_ROOT", "CMAKE_CXX_COMPILER_LAUNCHER", "CMAKE_CUDA_COMPILER_LAUNCHER"):
        if value := build.cached(name):
            monkeypatch.setenv(name, value)


@pytest.fixture
def nvcc_on_path(build: Build, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", f"{build.toolkit}/bin", prepend=":")


@pytest.fixture
def install_rules(build: Build) -> None:
    if not build.is_on("SAMEBROT_INSTALL"):
        pytest.skip("SAMEBROT_INSTALL is off")


@pytest.fixture
def moved_prefix(build: Build, consumer: None, install_rules: None) -> Path:
    """This build, installed in one folder and then moved to another."""
    old = Path("old").absolute()
    call("cmake", "--install", build.folder, "--config", build.config, "--prefix", old)
    return old.rename(old.with_name("moved prefix"))
