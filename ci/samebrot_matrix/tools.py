"""Builds the samebrot program that `check` needs: the kit's commands, without the renderer."""

import shutil
import subprocess
from pathlib import Path

from .builder import CellBuilder, StepFailed
from .cells import IS_INSTALLED, ROOT, Cell, MachineError, cache_folder, fingerprint
from .results import Record


def _cached_sources() -> Path:
    """A copy to build in, since the package's own folder may be shared or read-only."""
    files = sorted(file for file in ROOT.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return cache_folder() / "tools" / fingerprint(files)


def build_samebrot(results: Path, install: bool) -> Path:
    import fcntl  # Windows has none, and runs the other commands.

    source = _cached_sources() if IS_INSTALLED else ROOT
    build = source / "build" / "tools"
    build.mkdir(parents=True, exist_ok=True)
    builder = CellBuilder(Cell("samebrot", "kit", "the kit's commands"), results, Record())
    builder.folder.mkdir(parents=True, exist_ok=True)
    # Only the user's project is meant by these.
    for name in ("CXXFLAGS", "LDFLAGS", "CMAKE_TOOLCHAIN_FILE"):
        builder.environment.pop(name, None)
    with (build / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if IS_INSTALLED:
            if (build / "complete").exists():
                return build / "samebrot"
            print(f"samebrot: building it once, into {build}; this takes minutes", flush=True)
            shutil.copytree(ROOT, source, dirs_exist_ok=True)
        options = ["-DSAMEBROT_RENDERER=OFF", "-DSAMEBROT_TOOLS=ON", "-DCMAKE_BUILD_TYPE=Release"]
        try:
            # Where ci/setup cannot install them, the libraries may still be there.
            builder.set_up(*(["kit"] if install else []))
            configuring = ["cmake", "-S", str(source), "-B", str(build), "-G", "Ninja", *options]
            builder.compile(build, configuring, ["cmake", "--build", build, "--target", "samebrot"])
        except (StepFailed, subprocess.CalledProcessError) as error:
            raise MachineError(f"samebrot cannot be built: {error}") from error
        (build / "complete").touch()
    return build / "samebrot"
