"""Packs built cells for a machine with only a GPU and its driver, and merges what comes back."""

import lzma
import re
import shlex
import shutil
import subprocess
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import runner
from .cells import GOLDEN, Cell, UsageError, fingerprint, source_fingerprint
from .results import Record

# glibc's parts must match the loader that runs them, and libcuda the driver.
HOST_LIBRARY = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util|cuda))\.so")
RESULT_FILE = re.compile(r"(?:\./)?([\w-]+)/cuda/(\w[\w.+-]*)")
# A long window, since the programs repeat each other; the quick match finder, since they are large.
XZ_FILTERS = [
    {"id": lzma.FILTER_X86},
    {"id": lzma.FILTER_LZMA2, "preset": 3, "dict_size": 128 << 20},
]


def shared_libraries(program: Path) -> dict[str, Path]:
    """The libraries that must travel with a program, by the names that it asks for."""
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=False).stdout
    if missing := re.search(r"(\S+) => not found", listing):
        raise UsageError(f"{program} needs {missing[1]}, which is not installed")
    found = re.findall(r"^\s*(\S+) => (.+) \(0x", listing, re.MULTILINE)
    return {name: Path(file) for name, file in found if not HOST_LIBRARY.match(Path(name).name)}


def steps_script(commands: Mapping[str, Sequence[str | Path]], golden: Path = GOLDEN) -> str:
    """The commands as lines for run.sh, with programs and scenes found inside the bundle."""

    def relocated(word: str | Path) -> str:
        if isinstance(word, Path):
            return '"$bundle"/golden/' + shlex.quote(word.relative_to(golden).as_posix())
        return shlex.quote(word)

    return "".join(
        f'step {shlex.quote(name)} "$cell"/{shlex.quote(Path(program).name)} '
        f"{' '.join(map(relocated, arguments))}\n"
        for name, (program, *arguments) in commands.items()
    )


class Staging:
    """The bundle as a folder. Equal libraries are hard links to one copy."""

    def __init__(self, folder: Path, golden: Path = GOLDEN) -> None:
        self.folder = folder
        self.golden = golden
        self.libraries: dict[str, Path] = {}
        for part in ("scenes", "expected"):
            shutil.copytree(golden / part, folder / "golden" / part)
        shutil.copy(Path(__file__).with_name("run_bundle.sh"), folder / "run.sh")

    def add(self, name: str, programs: str, commands: Mapping[str, Sequence[str | Path]]) -> None:
        cell = self.folder / "cells" / name
        (cell / "lib").mkdir(parents=True)
        (cell / "fingerprint").write_text(programs)
        (cell / "steps.sh").write_text(steps_script(commands, self.golden), encoding="utf-8")
        for program in {Path(command[0]) for command in commands.values()}:
            subprocess.run(["strip", "-o", cell / program.name, program], check=True)
            for soname, library in shared_libraries(program).items():
                self._add_library(library, cell / "lib" / soname)

    def _add_library(self, library: Path, copy: Path) -> None:
        if copy.exists():
            return
        first = self.libraries.setdefault(fingerprint([library]), copy)
        if first == copy:
            subprocess.run(["strip", "--strip-debug", "-o", copy, library], check=True)
        else:
            copy.hardlink_to(first)

    def pack(self, file: Path) -> None:
        partial = file.with_name(file.name + ".partial")
        with (
            lzma.open(partial, "wb", filters=XZ_FILTERS) as stream,
            tarfile.open(fileobj=stream, mode="w|") as archive,
        ):
            archive.add(self.folder, "samebrot-bundle", filter=_without_owner)
        partial.replace(file)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def write_bundle(cells: Sequence[Cell], results: Path, file: Path) -> None:
    """Packs those of the cells that are for a GPU and have been built."""
    packed = []
    sources = source_fingerprint()
    with tempfile.TemporaryDirectory() as folder:
        staging = Staging(Path(folder) / "bundle")
        for cell in (cell for cell in cells if cell.bundled):
            record = Record.load(results / cell.name)
            if not record.programs:
                print(f"{cell.name}: not bundled: {record.skipped or record.failure}")
                continue
            if record.sources != sources or record.programs != runner.program_fingerprint(cell):
                raise UsageError(f"{cell.name} has changed since it ran: ci/matrix run {cell.name}")
            tests = {f"test-{name}": words for name, words in runner.bundled_tests(cell).items()}
            drawing = runner.drawing_commands(cell, "cuda")
            staging.add(cell.name, record.programs, {**drawing, **tests})
            packed.append(cell.name)
        if not packed:
            raise UsageError("nothing to bundle: none of these is a built Linux CUDA cell")
        file.parent.mkdir(parents=True, exist_ok=True)
        staging.pack(file)
    print(f"Bundle: {file} ({file.stat().st_size / 2**20:.1f} MiB): {', '.join(packed)}")


def merge_results(file: Path, results: Path) -> None:
    """Adds a bundle's results. Changes nothing unless all are from the programs now built."""
    runs: dict[str, dict[str, bytes]] = defaultdict(dict)
    try:
        with tarfile.open(file) as archive:
            for member in archive:
                match = RESULT_FILE.fullmatch(member.name)
                if match and member.isfile() and (content := archive.extractfile(member)):
                    runs[match[1]][match[2]] = content.read()
    except (OSError, EOFError, tarfile.TarError) as error:
        raise UsageError(f"{file}: cannot be read as a bundle's results") from error
    if not runs:
        raise UsageError(f"{file}: holds no results from a bundle")
    for name, files in runs.items():
        if files.get("fingerprint", b"?") != Record.load(results / name).programs.encode():
            raise UsageError(f"{file}: its results for {name} are from another build")
    for name, files in runs.items():
        folder = results / name / "cuda"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for file_name, data in files.items():
            (folder / file_name).write_bytes(data)
