"""The bytes of pictures as other programs write them."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

# Rows of pixels, each with one, three or four samples.
Pixels = Sequence[Sequence[Sequence[int]]]

LEAVE, CLEAR, RESTORE = range(3)


def chunk(name: bytes, data: bytes = b"") -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def samples(pixels: Pixels, width: int = 1) -> bytes:
    return b"".join(s.to_bytes(width, "big") for row in pixels for pixel in row for s in pixel)


def deflated(pixels: Pixels, depth: int = 8) -> bytes:
    return zlib.compress(b"".join(b"\0" + samples([row], depth // 8) for row in pixels))


def png(pixels: Pixels, depth: int = 8, before: bytes = b"", after: bytes = b"") -> bytes:
    """`before` and `after` are chunks to put around the pixels."""
    colour_type = {1: 0, 3: 2, 4: 6}[len(pixels[0][0])]
    header = struct.pack(">IIBBBBB", len(pixels[0]), len(pixels), depth, colour_type, 0, 0, 0)
    body = before + chunk(b"IDAT", deflated(pixels, depth)) + after
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + body + chunk(b"IEND")


@dataclass
class Frame:
    pixels: Pixels
    x: int = 0
    y: int = 0
    disposal: int = LEAVE
    blends: bool = False

    def header(self, sequence: int) -> bytes:
        place = (len(self.pixels[0]), len(self.pixels), self.x, self.y)
        return chunk(
            b"fcTL", struct.pack(">5I2H2B", sequence, *place, 1, 25, self.disposal, self.blends)
        )


def apng(*frames: Frame, still: Pixels | None = None) -> bytes:
    """`still` is a picture for viewers without animation, and no part of it."""
    before = chunk(b"acTL", struct.pack(">II", len(frames), 0))
    sequence, after = 0, b""
    if still is None:
        before += frames[0].header(0)
        still, frames, sequence = frames[0].pixels, frames[1:], 1
    for frame in frames:
        data = deflated(frame.pixels)
        after += frame.header(sequence)
        for step, part in enumerate((data[:5], data[5:]), 1):
            after += chunk(b"fdAT", struct.pack(">I", sequence + step) + part)
        sequence += 3
    return png(still, before=before, after=after)


def pnm(pixels: Pixels, maximum: int = 255, plain: bool = False) -> bytes:
    kind = {1: 2, 3: 3}[len(pixels[0][0])] + (0 if plain else 3)
    header = f"P{kind}\n{len(pixels[0])} {len(pixels)}\n{maximum}\n".encode()
    if not plain:
        return header + samples(pixels, 2 if maximum > 255 else 1)
    return header + "".join(" ".join(map(str, p)) + "\n" for row in pixels for p in row).encode()
