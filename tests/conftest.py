"""Joins pytest to a build, and to CTest. By hand: pytest tests/cli --build=build/cpu"""

import os
import shutil
from pathlib import Path

import pytest
from build_folder import Build

pytest.register_assert_rewrite("commands")
pytest_plugins = ["consumer", "device", "skips"]

LABELS = {"project", "slow", "thorough", "windows"}
SKIPPED = 77


def pytest_addoption(parser):
    parser.addoption("--build", type=Path, default="build/cpu", help="the build folder to test")
    parser.addoption("--build-config", default="Release", help="its configuration")
    parser.addoption("--program", type=Path, help="its program, if that is not BUILD/samebrot")
    parser.addoption("--ctest-list", type=Path, help="write each function and its labels here")


def pytest_collection_finish(session):
    if listing := session.config.getoption("ctest_list"):
        labels: dict[str, set[str]] = {}
        for item in session.items:
            marks = {mark.name for mark in item.iter_markers()}
            labels.setdefault(item.nodeid.partition("[")[0], set()).update(marks & LABELS)
        listing.write_text("".join(f"{id} {' '.join(sorted(labels[id]))}\n" for id in labels))


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        for program in mark.args:
            if not shutil.which(program):
                pytest.skip(f"{program} is not installed")


def pytest_sessionfinish(session):
    """pytest exits with 0 after a skip, which CTest would call a pass."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.exitstatus == pytest.ExitCode.OK and "skipped" in reporter.stats:
        session.exitstatus = SKIPPED


@pytest.fixture(scope="session")
def build(pytestconfig) -> Build:
    start = pytestconfig.invocation_params.dir
    folder = start / pytestconfig.getoption("build")
    program = start / (pytestconfig.getoption("program") or folder / "samebrot")
    return Build(folder, pytestconfig.getoption("build_config"), program)


@pytest.fixture
def build_tools(build, monkeypatch):
    """Makes cmake, ctest and cpack those that made the build."""
    cmake = Path(build.cached("CMAKE_COMMAND"))
    if Path(shutil.which("cmake") or "") != cmake:
        monkeypatch.setenv("PATH", str(cmake.parent), prepend=os.pathsep)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch) -> Path:
    """Each test starts in an empty folder. The space is there to upset careless quoting."""
    path = Path(tmp_path, "test folder")
    path.mkdir()
    monkeypatch.chdir(path)
    return path
