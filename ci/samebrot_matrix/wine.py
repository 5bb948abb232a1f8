"""The cell that Windows' own tools build, on the machine that ci/wine runs them on."""

import filecmp
import hashlib
import shutil
from pathlib import Path

from . import cmake_build
from .builder import Command
from .cells import ROOT, cache_folder, source_files
from .runner import CellRunner, Depth

WINE = ROOT / "ci" / "wine"
PRODUCTS = ("*.exe", "*.dll", "stand-ins/*", "CMakeCache.txt", "CMakeFiles/*/CMake*.cmake")


def mirror(source: Path, names: list[str], copy: Path) -> None:
    """Makes `copy` hold these files and its own build. Unchanged files keep their times."""
    for name in names:
        if not (copy / name).is_file() or not filecmp.cmp(source / name, copy / name, False):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, copy / name)
    wanted = {copy / name for name in names}
    for file in [*copy.rglob("*")]:
        if file.is_file() and file not in wanted and not file.is_relative_to(copy / "build"):
            file.unlink()


class WineRunner(CellRunner):
    @property
    def checkout(self) -> Path:
        """On drive C:, under a name that upsets careless quoting, globbing and encoding."""
        key = hashlib.sha256(bytes(ROOT)).hexdigest()[:6]
        return cache_folder() / "wine" / "drive_c" / "Zoë's work" / f"samebrot [{key}] (日本)"

    @property
    def launcher(self) -> list[str]:
        return [str(WINE)]

    def _typed(self, *words: str) -> Command:
        return ["env", "-C", self.checkout, WINE, *words]

    def _build(self, depth: Depth) -> None:
        """The README's two commands, at any depth: the tests here build what else they need."""
        mirror(ROOT, source_files(ROOT, "."), self.checkout)
        preset = self.cell.preset
        build = self.checkout / "build" / preset
        options = ["--fresh", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"]
        shutil.rmtree(self.cell.build_folder, ignore_errors=True)
        self.compile(
            build,
            self._typed("cmake", "--preset", preset, *options),
            self._typed("cmake", "--build", "--preset", preset, "--target", "samebrot"),
        )
        products = [file.relative_to(build) for each in PRODUCTS for file in build.glob(each)]
        mirror(build, [str(name) for name in products], self.cell.build_folder)
        self.record.emulator = cmake_build.emulator_name(self.launcher)

    def _test_command(self, junit: Path) -> Command:
        """Not ctest.exe, which under Wine takes a killed test for a pass."""
        tests = ROOT / "tests" / "windows_host"
        build = self.checkout / "build" / self.cell.preset
        options = [f"--build={build}", f"--program={build}/samebrot.exe", f"--junitxml={junit}"]
        return ["/usr/bin/python3", "-B", "-m", "pytest", tests, *options]
