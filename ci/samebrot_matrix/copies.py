"""Folders and scripts that stand in for a user's own, which must stay as they are."""

import filecmp
import os
import shutil
from pathlib import Path

BUILT_STARTS = (b"\x7fELF", b"!<arch>\n", b"!<thin>\n")
FATBIN_START = bytes.fromhex("50ed55ba01001000")
BUILT_SUFFIXES = (".ptx", ".cubin", ".fatbin")


def _files(build: Path) -> list[Path]:
    """What the project made there, by relative names."""
    found = []
    for folder, folders, files in os.walk(build):
        folders[:] = [name for name in folders if name not in ("CMakeFiles", "_deps")]
        links = [name for name in folders if Path(folder, name).is_symlink()]
        found += [Path(folder, name).relative_to(build) for name in files + links]
    return sorted(found)


def programs_in(build: Path) -> list[str]:
    return [
        str(name)
        for name in _files(build)
        if os.access(build / name, os.X_OK) and name.suffix in ("", ".exe", ".out", ".x", ".bin")
    ]


def copy_common_files(a: Path, b: Path, folder: Path) -> None:
    """Gives the runs their builds' data files. What differs stays out, so neither can start the
    other's program by a relative name, and agree with it for that reason."""
    for name in _files(a):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (a / name).resolve() == (b / name).resolve():
            (folder / name).symlink_to((a / name).resolve())
        elif (
            (a / name).is_file() and (b / name).is_file() and filecmp.cmp(a / name, b / name, False)
        ):
            shutil.copy(a / name, folder / name)


def _place(old: Path, new: Path) -> None:
    """What the user has built is left out if it holds kernels, since a rule may have no
    prerequisites. Otherwise it is made to look older than its sources."""
    with old.open("rb") as stream:
        is_built = stream.read(8).startswith(BUILT_STARTS)
    if is_built and ".so" not in old.suffixes and FATBIN_START in old.read_bytes():
        return
    shutil.copy2(old, new)
    if is_built or old.suffix in BUILT_SUFFIXES:
        os.utime(new, (1, 1))


def copy_sources(source: Path, copy: Path, own_folder: Path) -> None:
    """CMake's build folders are left out, since they lead back to the original. A folder that is
    linked from outside is copied too, so that what the build makes there stays here."""
    left_out = {own_folder / "builds", own_folder / "results", source / ".git"}
    made = {source: copy}

    def fill(folder: Path, new_folder: Path) -> None:
        new_folder.mkdir()
        for entry in folder.iterdir():
            old, new = Path(os.path.realpath(entry)), new_folder / entry.name
            known = next((each for each in made if old.is_relative_to(each)), None)
            if old in left_out or entry.name == "CMakeCache.txt" or not os.access(old, os.R_OK):
                continue
            if old != entry and known:
                new.symlink_to(made[known] / old.relative_to(known))
            elif old.is_file():
                _place(old, new)
            elif old.is_dir() and not (old / "CMakeCache.txt").exists():
                if not known:
                    made[old] = new
                fill(old, new)

    fill(source, copy)


def link_all(source: Path, folder: Path, but: str) -> None:
    folder.mkdir()
    for entry in source.iterdir():
        if entry.name != but:
            (folder / entry.name).symlink_to(entry)


def write_script(file: Path, *lines: str, shell: str = "sh") -> Path:
    file.write_text("\n".join([f"#!/bin/{shell}", *lines, ""]), encoding="utf-8")
    file.chmod(0o755)
    return file
