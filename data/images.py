"""A scanned drawing, made ready for a browser: upright, on white, and without the names that metadata can hold."""

import warnings
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from data.errors import InputError

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".bmp", ".webp")
LONGEST_SIDE = 4096
MOST_PIXELS = 150_000_000
_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP")
_LARGEST_PNG_BYTES = 3_000_000
_TOO_LARGE = f"it has more than {MOST_PIXELS // 1_000_000} million pixels. Save it at a lower resolution."


class Picture(NamedTuple):
    """PNG or JPEG bytes, and what was changed that a reader would notice."""

    content: bytes
    repairs: tuple[str, ...]


def _eight_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip deeper values to white, so their range is stretched over 0 to 255."""
    values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
    return Image.fromarray(np.rint((values - values.min()) * (255 / (np.ptp(values) or 1))).astype(np.uint8))


def _on_white(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    plain = image.convert("L" if image.mode in ("1", "L") else "RGB")
    plain.info = {}
    return plain


def _encoded(image: Image.Image, kind: str) -> bytes:
    file = BytesIO()
    image.save(file, kind, quality=92, subsampling=0)
    return file.getvalue()


def _prepare(opened: Image.Image) -> Picture:
    if opened.width * opened.height > MOST_PIXELS:
        raise InputError(_TOO_LARGE)
    repairs = []
    if (pages := getattr(opened, "n_frames", 1)) > 1:
        repairs.append(f"only the first of its {pages} pages is kept")
    image = ImageOps.exif_transpose(opened)
    if image.mode.startswith(("I", "F")):
        image = _eight_bits(image)
        repairs.append("its range of greys is stretched over 8 bits")
    image = _on_white(image)
    if max(image.size) > LONGEST_SIDE:
        repairs.append(f"scaled down from {image.width:,} × {image.height:,} pixels")
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    if opened.format not in ("JPEG", "MPO"):
        if len(lossless := _encoded(image, "PNG")) <= _LARGEST_PNG_BYTES:
            return Picture(lossless, tuple(repairs))
        repairs.append("stored as JPEG, to load quickly")
    return Picture(_encoded(image, "JPEG"), tuple(repairs))


def read_picture(content: bytes) -> Picture:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(content), formats=_FORMATS) as opened:
            return _prepare(opened)
    except Image.DecompressionBombError as error:
        raise InputError(_TOO_LARGE) from error
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders report damage in many ways.
        raise InputError("it is not a picture, or it is damaged. Save it again as PNG.") from error
