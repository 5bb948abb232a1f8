"""CTest does not run these. The cell wine-clang-cuda does, and .ci/run those that are not slow."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from build_folder import SOURCE
from windows import DRIVE


@pytest.fixture(scope="session")
def home() -> Iterator[Path]:
    if not (DRIVE.parent / ".complete").exists():
        pytest.skip("no Windows tools (ci/setup wine-clang-cuda installs them)")
    with tempfile.TemporaryDirectory(prefix="Zoë [1] (日本) ", dir=DRIVE) as path:
        shutil.copytree(SOURCE / "toolchains", Path(path, "toolchains"))
        yield Path(path)


@pytest.fixture(autouse=True)
def folder(home, monkeypatch) -> Path:
    """Each test starts in an empty folder on drive C:, beside a copy of the toolchain files."""
    path = Path(tempfile.mkdtemp(dir=home))
    monkeypatch.chdir(path)
    return path
