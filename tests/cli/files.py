"""Reads and writes the program's files without its help."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path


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


def write_png(path: Path, rows: Sequence[bytes], *other_chunks: bytes) -> None:
    """A PNG as another program might write it."""
    header = struct.pack(">IIBBBBB", len(rows[0]) // 3, len(rows), 8, 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    data = b"\x89PNG\r\n\x1a\n"
    for chunk in (b"IHDR" + header, *other_chunks, b"IDAT" + pixels, b"IEND"):
        data += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)


def contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}
