"""Runs the real program in a scratch folder, and reads its files without its help.

Each test script is run as `python3 test_NAME.py [EMULATOR...] PROGRAM`.
"""

# Keyword options go straight to subprocess.
# ruff: noqa: ANN401

import json
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import unittest
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

PROGRAM = sys.argv[1:]
PATIENCE = 120

SEAHORSE = ["--center", "-0.743643887037151,0.131825904205330"]
SMALL = [*SEAHORSE, "--zoom", "3000", "--size", "67x41", "--iterations", "900"]
# From direct iteration to beyond the range of a double.
DEEP = ["--center", "0,1", "--zoom", "1E400", "--size", "48x30", "--iterations", "2000"]
# Soon writes rows, and would go on for hours.
ENDLESS = [*SEAHORSE, "--zoom", "1e8", "--size", "4000x1000000", "--backend", "cpu"]


def chunks(png: Path) -> Iterator[tuple[bytes, bytes]]:
    data = png.read_bytes()
    at = 8
    while at < len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        yield name, data[at + 8 : at + 8 + length]
        at += 12 + length


def scene_of(png: Path) -> dict[str, str]:
    """The one-line values of a PNG's scene, without their quotes."""
    text = dict(chunks(png))[b"iTXt"].removeprefix(b"samebrot\0\0\0\0\0").decode()
    pairs = (line.split(" = ") for line in text.splitlines() if " = " in line)
    return {key: value.strip('"') for key, value in pairs}


def write_png(path: Path, rows: Sequence[bytes]) -> None:
    """A PNG as another program might write it."""
    header = struct.pack(">IIBBBBB", len(rows[0]) // 3, len(rows), 8, 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    data = b"\x89PNG\r\n\x1a\n"
    for chunk in (b"IHDR" + header, b"IDAT" + pixels, b"IEND"):
        data += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)


def contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="samebrot-test-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def execute(
        self, command: Sequence[str], status: int | None = 0, **options: Any
    ) -> subprocess.CompletedProcess[bytes]:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run(command, cwd=self.folder, timeout=PATIENCE, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def samebrot(self, *words: str, status: int = 0) -> str:
        return self.execute([*PROGRAM, *words], status).stdout.decode()

    def report(self, *words: str, status: int = 0) -> dict[str, Any]:
        return dict(json.loads(self.samebrot(*words, "--json", status=status)))

    def refused(self, naming: str, *words: str, status: int = 2, **options: Any) -> None:
        """The command fails with one line that holds `naming`, and changes no file."""
        before = contents(self.folder)
        done = self.execute([*PROGRAM, *words], status, **options)
        self.assertFalse(done.stdout)
        self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
        self.assertIn(naming, done.stderr.decode())
        self.assertEqual(contents(self.folder), before)

    def start(self, command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen(command, cwd=self.folder, **options)
        self.addCleanup(process.communicate, timeout=PATIENCE)
        self.addCleanup(process.terminate)
        return process

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)


def skip(reason: str) -> NoReturn:
    print(f"skipped: {reason}")
    sys.exit(77)


def main(*tools: str) -> None:
    for tool in tools:
        if not shutil.which(tool):
            skip(f"{tool} is not installed")
    # Wine's server inherits the pipes of the program that starts it, and holds them for seconds.
    quiet = subprocess.DEVNULL
    subprocess.run([*PROGRAM, "--version"], stdin=quiet, stdout=quiet, stderr=quiet, check=True)
    unittest.main(argv=sys.argv[:1])
