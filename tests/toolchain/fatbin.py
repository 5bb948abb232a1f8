"""Takes the device code out of a program or an object file.

It shares no code with src/kit/binary, so that a mistake there cannot hide itself.
"""

import struct
from pathlib import Path

from commands import run, succeeds

MAGIC = struct.pack("<I", 0xBA55ED50)
KINDS = {1: "ptx", 2: "sass"}


def device_code(
    binary: Path, objcopy: str = "objcopy", name: str = ".nv_fatb*"
) -> list[tuple[str, bytes]]:
    """Each image, under a name such as sass-90."""
    # Windows cuts section names to eight letters.
    succeeds(run(objcopy, "-O", "binary", "-j", name, binary, "section"))
    section = Path("section").read_bytes()
    images = []
    position = 0
    while (position := section.find(MAGIC, position)) >= 0:
        header_size, size = struct.unpack_from("<HQ", section, position + 6)
        position += header_size
        end = position + size
        while position < end:
            kind, header_size, size, architecture = struct.unpack_from(
                "<H2xIQ12xI", section, position
            )
            position += header_size
            images.append((f"{KINDS[kind]}-{architecture}", section[position : position + size]))
            position += size
    return images
