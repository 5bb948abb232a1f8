"""Reads, compares and draws pictures, with none of the code that is under test."""

import base64
import io
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import xxhash
from PIL import Image, ImageChops

MARK = (255, 40, 110)
"""The colour of a pixel that differs."""
OUTPUT_FORMATS = ("PNG", "PPM", "BMP", "JPEG", "TIFF", "GIF", "WEBP", "TGA")


@dataclass(frozen=True)
class Difference:
    pixels: int
    total: int
    picture: Image.Image


def load(file: Path, formats: tuple[str, ...] | None = None) -> Image.Image:
    """Raises OSError if the file is missing or damaged."""
    try:
        with Image.open(file, formats=formats) as image:
            image.load()
            return image
    except (ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise OSError(str(error)) from error


def load_output(file: Path) -> Image.Image:
    """Any program's image, in a mode whose bands are its own bytes: none is scaled or clipped."""
    image = load(file, OUTPUT_FORMATS)
    if image.mode in ("1", "P", "PA"):
        return image.convert("RGBA")
    if image.mode[0] in "IF":
        words = image if image.mode in ("I", "F") else image.convert("I")
        return Image.frombytes("RGBA", image.size, words.tobytes())
    return image


def digest(image: Image.Image) -> str:
    return xxhash.xxh3_128_hexdigest(image.tobytes())


def load_counts(file: Path) -> Image.Image:
    """A 16-bit PGM of escape counts, as an RGB image in which each count has its own colour."""
    counts = load(file).convert("I").convert("I;16")
    low, high = (Image.frombytes("L", counts.size, counts.tobytes()[i::2]) for i in (0, 1))
    return Image.merge("RGB", (low, high, high))


def shade_counts(counts: Image.Image) -> Image.Image:
    """A grey picture of an image from load_counts: the slower the escape, the lighter."""
    low, high, _ = (band.tobytes() for band in counts.split())
    values = [256 * h + lo for lo, h in zip(low, high, strict=True)]
    ranked = sorted(values)
    grey = {value: 255 * rank // len(ranked) for rank, value in enumerate(ranked)}
    return Image.frombytes("L", counts.size, bytes(grey[value] for value in values))


def difference(a: Image.Image, b: Image.Image, backdrop: Image.Image | None = None) -> Difference:
    """Marks the pixels that differ on a dimmed picture. Of unequal sizes, all pixels differ."""
    if a.size == b.size and a.mode == b.mode:
        largest = reduce(ImageChops.lighter, ImageChops.difference(a, b).split())
        mask = largest.point(lambda value: 255 if value else 0)
    else:
        mask = Image.new("L", a.size, 255)
    # Few greys, so that the file is small.
    picture = (backdrop or a).convert("L").point(lambda value: value // 16 * 6).convert("RGB")
    picture.paste(MARK, mask=mask)
    picture = picture.convert("P", palette=Image.Palette.ADAPTIVE)
    return Difference(mask.histogram()[255], a.width * a.height, picture)


def data_url(image: Image.Image, largest_side: int | None = None) -> str:
    if largest_side:
        image = image.convert("RGB")
        image.thumbnail((largest_side, largest_side))
    stream = io.BytesIO()
    image.save(stream, "PNG", optimize=True)
    return "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()
