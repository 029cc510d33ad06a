"""The battle map. Sides differ in shape and terrain in pattern, so nothing depends on colour."""

import math
import re
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw

from bot.render.message import Upload
from bot.render.pictures.canvas import ALT_LENGTH, BLUE, FAINT, GOLD, GREY, INK, PAPER, RED, font, png, shortened
from bot.render.text import clip, escape, fit
from rules.core.text import when
from rules.model.grid import TERRAIN, Square, column_name, square_name
from rules.model.page import MapPicture, Token

_WIDTH = 900  # what the squares share; a phone shows it at about a third
_SMALLEST, _LARGEST = 26, 110
_SMOOTHING = 3
_KEY_TEXT, _KEY_ROW = 28, 40
_GROUND = {"#": "#3b3f4a", "^": "#e2cf9f", "~": "#b9d9ee", "+": "#d3dcb8"}
_AREA = (255, 140, 40, 110)


def draw_map(picture: MapPicture) -> Upload:
    columns, rows = len(picture.rows[0]), len(picture.rows)
    cell = max(_SMALLEST, min(_LARGEST, _WIDTH // max(columns, rows)))
    text_size = max(17, min(32, cell * 3 // 5))
    margin, labels = text_size * 3 // 2 + 4, token_labels(picture.tokens)
    marks = [mark for mark in _GROUND if any(mark in row for row in picture.rows)]
    width = max(720, margin + columns * cell + 12)
    key_columns = 2 if len(picture.tokens) <= 12 or width < 900 else 3
    key_rows = math.ceil(len(picture.tokens) / key_columns) + bool(marks)
    image = Image.new("RGB", (width, margin + rows * cell + 20 + key_rows * _KEY_ROW), PAPER)
    pen = ImageDraw.Draw(image)

    def centre(square: Square) -> tuple[int, int]:
        return margin + square[0] * cell + cell // 2, margin + square[1] * cell + cell // 2

    for y, row in enumerate(picture.rows):
        pen.text((margin // 2, centre((0, y))[1]), str(y + 1), INK, font(text_size), "mm")
        for x, mark in enumerate(row):
            image.paste(_tile(mark, cell), (margin + x * cell, margin + y * cell))
    for x in range(columns):
        pen.text((centre((x, 0))[0], margin // 2), column_name(x), INK, font(text_size), "mm")
    pen.rectangle((margin, margin, margin + columns * cell, margin + rows * cell), outline=_GROUND["#"], width=3)
    for square in picture.area:
        (x, y), half = centre(square), cell // 2 - 2
        ImageDraw.Draw(image, "RGBA").rectangle((x - half, y - half, x + half, y + half), _AREA, RED, 2)
    if picture.last_move:
        (x, y), radius = centre(picture.last_move[0]), cell // 6
        pen.line([centre(square) for square in picture.last_move], INK, max(3, cell // 14), "curve")
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), PAPER, INK, 3)
    for token, label in zip(picture.tokens, labels, strict=True):
        _place(image, pen, token, label, centre(token.square), cell)

    top = margin + rows * cell + 12
    for index, (token, label) in enumerate(zip(picture.tokens, labels, strict=True)):
        x, y = (
            12 + index % key_columns * (width // key_columns),
            top + index // key_columns * _KEY_ROW + _KEY_ROW // 2,
        )
        _place(image, pen, token, label, (x + 18, y), 36)
        where = f" {square_name(token.square)}{' · turn' if token.acting else ''}{' · down' if token.down else ''}"
        room = width // key_columns - 60 - font(_KEY_TEXT).getlength(where)
        pen.text((x + 44, y), shortened(token.name, _KEY_TEXT, room) + where, INK, font(_KEY_TEXT), "lm")
    for index, mark in enumerate(marks):
        x, y = 14 + index * 175, image.height - _KEY_ROW - 4
        image.paste(_tile(mark, 32), (x, y))
        pen.text((x + 42, y + 16), TERRAIN[mark], INK, font(_KEY_TEXT), "lm")
    return Upload("map.png", png(image), clip(_describe(picture), ALT_LENGTH), map_text(picture))


def token_labels(tokens: Sequence[Token]) -> list[str]:
    """Si for Sigrid and R2 for Rat 2, with no two alike."""
    labels: list[str] = []
    for token in tokens:
        letters = [letter for letter in token.name.removesuffix(" (secret)") if letter.isalnum()] or ["?"]
        number = re.search(r" ([0-9]{1,2})(?: \(secret\))?$", token.name)
        endings = [number[1], *(letter + number[1] for letter in letters[1:])] if number else letters[1:] or [""]
        options = (letters[0].upper() + ending for ending in [*endings, *map(str, range(2, len(tokens) + 3))])
        labels.append(next(label for label in options if label not in labels))
    return labels


@cache
def _tile(mark: str, cell: int) -> Image.Image:
    size = cell * _SMOOTHING
    tile = Image.new("RGB", (size, size), _GROUND.get(mark, PAPER))
    pen = ImageDraw.Draw(tile)
    strokes = {
        "^": [[(0.15, 0.45), (0.3, 0.2), (0.45, 0.45)], [(0.55, 0.8), (0.7, 0.55), (0.85, 0.8)]],
        "~": [[(0.15 + i / 20, y + 0.06 * math.sin(i * 0.9)) for i in range(15)] for y in (0.35, 0.65)],
        "+": [
            [(0.35, 0.15), (0.35, 0.85)],
            [(0.65, 0.15), (0.65, 0.85)],
            *([(0.35, y), (0.65, y)] for y in (0.3, 0.5, 0.7)),
        ],
    }
    for stroke in strokes.get(mark, []):
        pen.line([(x * size, y * size) for x, y in stroke], GREY, max(4, size // 22), "curve")
    if mark != "#":
        pen.rectangle((0, 0, size, size), outline=FAINT, width=_SMOOTHING)
    return tile.reduce(_SMOOTHING)


@cache
def _counter(side: str, cell: int, *, down: bool, acting: bool) -> Image.Image:
    size = cell * _SMOOTHING
    counter = Image.new("RGBA", (size, size))
    pen, inset = ImageDraw.Draw(counter), size * (0.15 if acting else 0.07)
    body = GREY if down else RED if side == "foe" else BLUE
    for edge, colour in [*when(acting, (0.0, INK), (size * 0.04, GOLD)), (inset, body)]:
        box = edge, edge, size - 1 - edge, size - 1 - edge
        pen.rounded_rectangle(box, size * 0.06 if side == "foe" else size, colour)
    if down:
        pen.line((inset, size - inset, size - inset, inset), INK, size // 14)
    return counter.convert("RGBa").reduce(_SMOOTHING).convert("RGBA")


def _place(
    image: Image.Image, pen: ImageDraw.ImageDraw, token: Token, label: str, centre: tuple[int, int], cell: int
) -> None:
    counter, (x, y) = _counter(token.side, cell, down=token.down, acting=token.acting), centre
    image.paste(counter, (x - cell // 2, y - cell // 2), counter)
    pen.text((x, y - cell // 16), label, "white", font(cell * (5 if len(label) < 3 else 4) // 10), "mm")
    left, top, length, height = x - cell * 0.36, y + cell * 0.27, cell * 0.72, max(4, cell // 8)
    pen.rectangle((left, top, left + length, top + height), INK)
    if token.health > 0:
        pen.rectangle((left + 1, top + 1, left + 1 + (length - 2) * token.health, top + height - 1), "#8fe39f")


def _whereabouts(token: Token) -> str:
    notes = [token.side, *when(token.down, "down"), *when(token.acting, "to act")]
    return f"{token.name} on {square_name(token.square)} ({', '.join(notes)})"


def _describe(picture: MapPicture) -> str:
    size = f"A battle map of {len(picture.rows[0])} by {len(picture.rows)} squares."
    return " ".join([size, *(f"{_whereabouts(token)}." for token in picture.tokens)])


def map_text(picture: MapPicture) -> str:
    """For a channel where files are not allowed. A map too big for one message shows the part with the tokens."""
    marks = dict(zip((token.square for token in picture.tokens), "123456789abcdefghijklmnopqrstuvwxyz", strict=False))
    left = max(0, min(min((x for x, _ in marks), default=0) - 2, len(picture.rows[0]) - 32))
    top = max(0, min(min((y for _, y in marks), default=0) - 2, len(picture.rows) - 28))
    xs, ys = range(len(picture.rows[0]))[left : left + 32], range(len(picture.rows))[top : top + 28]
    lines = ["   " + "".join(column_name(x)[-1] for x in xs)]
    lines += [f"{y + 1:>2} " + "".join(marks.get((x, y), picture.rows[y][x]) for x in xs) for y in ys]
    grid = "```\n" + "\n".join(lines) + "\n```\n"
    key = [f"`{marks.get(token.square, ' ')}` {escape(_whereabouts(token))}" for token in picture.tokens]
    return grid + fit(key, 1_700 - len(grid))
