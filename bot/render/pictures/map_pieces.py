"""What a battle map is put together from. Each piece is drawn once and kept.

They share one palette, since compressing full colour would take longer than all the drawing.
"""

import math
from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from PIL import Image, ImageColor, ImageDraw

from bot.render.pictures.canvas import BLUE, FAINT, GOLD, GREY, INK, PAPER, RED, font
from rules.core.text import when
from rules.model.grid import Square

_SMOOTHING = 3
WALL, HEALTH, WHITE = "#3b3f4a", "#8fe39f", "#ffffff"
GROUND = {"#": WALL, "^": "#e2cf9f", "~": "#b9d9ee", "+": "#d3dcb8"}
_AREA = "#f9c48e"
_STROKES = {
    "^": [[(0.15, 0.45), (0.3, 0.2), (0.45, 0.45)], [(0.55, 0.8), (0.7, 0.55), (0.85, 0.8)]],
    "~": [[(0.15 + i / 20, y + 0.06 * math.sin(i * 0.9)) for i in range(15)] for y in (0.35, 0.65)],
    "+": [
        [(0.35, 0.15), (0.35, 0.85)],
        [(0.65, 0.15), (0.65, 0.85)],
        *([(0.35, y), (0.65, y)] for y in (0.3, 0.5, 0.7)),
    ],
}

# The palette is a run of shades for each pair of colours that meet at a smooth edge.
_SHADES = 12
_BLENDS = [
    *((PAPER, colour) for colour in (INK, BLUE, RED, FAINT)),
    *((ground, GREY) for ground in (PAPER, _AREA, *GROUND.values())),
    *((body, colour) for body in (BLUE, RED, GREY) for colour in (WHITE, GOLD)),
    (INK, GOLD),
    (INK, HEALTH),
]
_PALETTE = bytes(
    round(start + (end - start) * shade / (_SHADES - 1))
    for pair in _BLENDS
    for shade in range(_SHADES)
    for start, end in zip(*map(ImageColor.getrgb, pair), strict=True)
)
Sprite = tuple[Image.Image, Image.Image]  # the picture, and which of its pixels to paste


def sheet(width: int, height: int) -> Image.Image:
    """Blank paper, which is the palette's first colour."""
    image = Image.new("P", (width, height))
    image.putpalette(_PALETTE)
    return image


def _indexed(large: Image.Image) -> Image.Image:
    return large.reduce(_SMOOTHING).quantize(palette=sheet(1, 1), dither=Image.Dither.NONE)


@cache
def _tile_lines(mark: str, cell: int, in_area: bool) -> list[bytes]:
    size = cell * _SMOOTHING
    tile = Image.new("RGB", (size, size), _AREA if in_area else GROUND.get(mark, PAPER))
    pen = ImageDraw.Draw(tile)
    for stroke in _STROKES.get(mark, []):
        pen.line([(x * size, y * size) for x, y in stroke], GREY, max(4, size // 22), "curve")
    if mark != "#":
        pen.rectangle((0, 0, size, size), outline=FAINT, width=_SMOOTHING)
    if in_area:
        pen.rectangle((6, 6, size - 7, size - 7), outline=RED, width=2 * _SMOOTHING)
    pixels = _indexed(tile).tobytes()
    return [pixels[start : start + cell] for start in range(0, len(pixels), cell)]


def terrain(rows: Sequence[str], cell: int, area: Collection[Square] = ()) -> Image.Image:
    """Joined line by line, which is several times quicker than pasting each square."""
    lines: list[bytes] = []
    for y, row in enumerate(rows):
        tiles = [_tile_lines(mark, cell, (x, y) in area) for x, mark in enumerate(row)]
        lines += map(b"".join, zip(*tiles, strict=True))
    return Image.frombytes("P", (len(rows[0]) * cell, len(rows) * cell), b"".join(lines))


@lru_cache(maxsize=1_000)
def counter(label: str, size: int, *, foe: bool, down: bool, acting: bool) -> Sprite:
    body = GREY if down else RED if foe else BLUE
    blank, stencil = _blank_counter(size * 5 // 4 if acting else size, body, square=foe, ringed=acting)
    wanted, room = min(max(28, size * 3 // 5), size * 9 // 10), size - 1 if foe else size * 0.92
    letters = lettering(label, min(wanted, int(wanted * room / max(1, font(wanted).getlength(label)))), WHITE, body)
    face = blank.copy()
    stamp(face, letters, face.width // 2, face.height // 2 - size // 12)
    return face, stencil


@lru_cache(maxsize=200)
def _blank_counter(size: int, body: str, *, square: bool, ringed: bool) -> Sprite:
    """A grey one is down, and is struck through."""
    large = size * _SMOOTHING
    shape = Image.new("RGBA", (large, large), (*ImageColor.getrgb(PAPER), 0))
    pen, inset = ImageDraw.Draw(shape), large * 0.11 if ringed else 0
    for edge, colour in [*when(ringed, (0.0, INK), (large * 0.03, GOLD)), (inset, body)]:
        box = edge, edge, large - 1 - edge, large - 1 - edge
        pen.rounded_rectangle(box, large * 0.06 if square else large, colour)
    if body == GREY:
        pen.line((inset, large - inset, large - inset, inset), INK, large // 14)
    return _indexed(shape.convert("RGB")), _stencil(shape.getchannel("A").reduce(_SMOOTHING))


@lru_cache(maxsize=2_000)
def lettering(text: str, size: int, ink: str = INK, ground: str = PAPER) -> Sprite:
    """As high as a line of text, whatever its letters."""
    cover = Image.new("L", (math.ceil(font(size).getlength(text)) + 2, size * 3 // 2))
    ImageDraw.Draw(cover).text((1, cover.height // 2), text, 255, font(size), "lm")
    letters = cover.point(_shades_between(ground, ink))
    letters.putpalette(_PALETTE)
    return letters, _stencil(cover)


@cache
def _shades_between(ground: str, ink: str) -> list[int]:
    first = _BLENDS.index((ground, ink)) * _SHADES
    return [first + cover * _SHADES // 256 for cover in range(256)]


_COVERED = [0] * 24 + [255] * 232


def _stencil(cover: Image.Image) -> Image.Image:
    return cover.point(_COVERED, "1")


def stamp(image: Image.Image, sprite: Sprite, x: int, y: int, *, centred: bool = True) -> None:
    """Put its middle at a point, or else the middle of its left edge."""
    picture, stencil = sprite
    image.paste(picture, (x - picture.width // 2 if centred else x, y - picture.height // 2), stencil)
