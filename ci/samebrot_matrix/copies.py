"""Folders and scripts that stand in for a user's own, which must stay as they are."""

import filecmp
import os
import shutil
from pathlib import Path

BUILT_STARTS = (b"\x7fELF", b"!<arch>\n", b"!<thin>\n")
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
        if os.access(build / name, os.X_OK) and name.suffix in ("", ".exe")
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


def _is_built(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(8).startswith(BUILT_STARTS) or file.suffix in BUILT_SUFFIXES


def copy_sources(source: Path, copy: Path, own_folder: Path) -> None:
    """Whatever the user has built is made to look older than its sources, so that each cell builds
    its own. CMake's build folders are left out, since they lead back to the original."""
    left_out = {own_folder / "builds", own_folder / "results", source / ".git"}
    copy.mkdir()
    for folder, folders, files in os.walk(source):
        here = Path(folder)
        for name in [*folders, *files]:
            old = here / name
            new = copy / old.relative_to(source)
            if old in left_out or name == "CMakeCache.txt":
                pass
            elif old.is_symlink():
                target = old.resolve()
                inside = target.is_relative_to(source)
                new.symlink_to(copy / target.relative_to(source) if inside else target)
            elif old.is_file():
                shutil.copy2(old, new)
                if _is_built(new):
                    os.utime(new, (1, 1))
            elif old.is_dir() and not (old / "CMakeCache.txt").exists():
                new.mkdir()
                continue
            if name in folders:
                folders.remove(name)


def link_all(source: Path, folder: Path, but: str) -> None:
    folder.mkdir()
    for entry in source.iterdir():
        if entry.name != but:
            (folder / entry.name).symlink_to(entry)


def write_script(file: Path, *lines: str, shell: str = "sh") -> Path:
    file.write_text("\n".join([f"#!/bin/{shell}", *lines, ""]), encoding="utf-8")
    file.chmod(0o755)
    return file
