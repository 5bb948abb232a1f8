"""Builds the samebrot program that `check` needs: the kit's commands, without the renderer."""

import shutil
from pathlib import Path

from .builder import CellBuilder, StepFailed
from .cells import IS_INSTALLED, ROOT, Cell, MachineError, cache_folder, fingerprint
from .results import Record

OPTIONS = ("-DSAMEBROT_RENDERER=OFF", "-DSAMEBROT_TOOLS=ON", "-DCMAKE_BUILD_TYPE=Release")


def _cached_sources() -> Path:
    """A copy to build in, since the package's own folder may be shared or read-only."""
    files = sorted(file for file in ROOT.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return cache_folder() / "tools" / fingerprint(files)


class SamebrotBuilder(CellBuilder):
    def __init__(self, results: Path, install: bool) -> None:
        """Installs what it needs, so that run() can go on beside other installing."""
        super().__init__(Cell("samebrot", "kit", "the kit's commands"), results, Record())
        self.source = _cached_sources() if IS_INSTALLED else ROOT
        self.build = self.source / "build" / "tools"
        self.folder.mkdir(parents=True, exist_ok=True)
        # Only the user's project is meant by these.
        for name in ("CXXFLAGS", "LDFLAGS", "CMAKE_TOOLCHAIN_FILE"):
            self.environment.pop(name, None)
        # Where ci/setup cannot install them, the libraries may still be there.
        self.setup_problem = self.set_up(*(["kit"] if install else []))

    def run(self) -> Path:
        import fcntl  # Windows has none, and runs the other commands.

        source, build = self.source, self.build
        build.mkdir(parents=True, exist_ok=True)
        with (build / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if IS_INSTALLED:
                if (build / "complete").exists():
                    return build / "samebrot"
                print(f"samebrot: building it once, into {build}; this takes minutes", flush=True)
                shutil.copytree(ROOT, source, dirs_exist_ok=True)
            configuring = ["cmake", "-S", str(source), "-B", str(build), "-G", "Ninja", *OPTIONS]
            try:
                self.compile(build, configuring, ["cmake", "--build", build, "-t", "samebrot"])
            except StepFailed as error:
                reason = self.setup_problem or error
                raise MachineError(f"samebrot cannot be built: {reason}") from error
            (build / "complete").touch()
        return build / "samebrot"
