"""The part of a battle map that is shown, and the same in words."""

from bot.render.text import escape, fit
from rules.core.text import when
from rules.model.grid import column_name, square_name
from rules.model.page import MapPicture, Token

_UNCROPPED = 16  # squares a side, which a phone shows well enough whole
_LEAST_SHOWN, _BORDER = 12, 2


def shown_part(picture: MapPicture) -> tuple[range, range]:
    """The columns and rows to draw. A big map is cropped to the action, and no token is ever left out."""
    columns, rows = len(picture.rows[0]), len(picture.rows)
    if picture.whole or not picture.tokens:
        return range(columns), range(rows)
    action = [*(token.square for token in picture.tokens), *picture.last_move, *picture.area]
    return _around([x for x, _ in action], columns), _around([y for _, y in action], rows)


def _around(wanted: list[int], length: int) -> range:
    if length <= _UNCROPPED:
        return range(length)
    low, high = max(0, min(wanted) - _BORDER), min(length, max(wanted) + 1 + _BORDER)
    size = max(high - low, _LEAST_SHOWN)
    start = max(0, min((low + high - size) // 2, length - size))
    return range(start, start + size)


def extent(picture: MapPicture) -> str:
    """Which part is drawn, or nothing if all of it is."""
    (xs, ys), columns, rows = shown_part(picture), len(picture.rows[0]), len(picture.rows)
    if (len(xs), len(ys)) == (columns, rows):
        return ""
    return f"Showing {square_name((xs[0], ys[0]))} to {square_name((xs[-1], ys[-1]))}. /map show has it all."


def describe(picture: MapPicture) -> str:
    size = f"A battle map of {len(picture.rows[0])} by {len(picture.rows)} squares."
    return " ".join([size, *(f"{_whereabouts(token)}." for token in picture.tokens)])


def _whereabouts(token: Token) -> str:
    notes = [token.side, *when(token.down, "down"), *when(token.acting, "to act")]
    return f"{token.name} on {square_name(token.square)} ({', '.join(notes)})"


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
