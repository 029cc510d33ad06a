"""The fonts and colours that all the pictures share."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO

from anyascii import anyascii
from PIL import Image, ImageFont

PAPER, INK, FAINT = "#f6f1e5", "#1f2430", "#cfc7b4"
BLUE, RED, GREEN, GOLD, GREY = "#1f5fae", "#b3261e", "#2e7d43", "#e39b00", "#6d7078"
ALT_LENGTH = 1_024


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    path = files("font_source_sans_pro").joinpath("files", "SourceSansPro-Semibold.ttf")
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)


def drawable(name: str) -> str:
    """A name with whatever the font lacks spelt in Latin letters: Kaki, for カキ. Alt text has the name itself."""
    letters = unicodedata.normalize("NFC", name)
    spelt = "".join(letter if _has_glyph(letter) else anyascii(letter).replace(":", "") for letter in letters).strip()
    return name if spelt == name else spelt[:1].upper() + spelt[1:] or "?"


@lru_cache(maxsize=4_096)
def _has_glyph(letter: str) -> bool:
    return bytes(font(20).getmask(letter)) != bytes(font(20).getmask("\uffff"))


def shortened(text: str, size: int, width: float) -> str:
    while len(text) > 1 and font(size).getlength(text) > width:
        text = text[:-2] + "…"
    return text


def png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()
