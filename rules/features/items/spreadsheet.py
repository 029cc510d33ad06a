"""Items from a CSV file, however a spreadsheet chose to save it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import StringIO

import charset_normalizer

from rules.core import limits
from rules.core.errors import RuleError
from rules.core.names import fold
from rules.core.text import listed, when, within
from rules.engine.ruleset import Ruleset
from rules.features.items.fields import COLUMNS, build_item, standard
from rules.model.item import Item

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

MAX_BYTES = 500_000
_HEADER_WITHIN = 20
_ROWS_REPORTED = 8

_EXAMPLES = [
    "name Boar spear; category weapon; price 12; damage d8; type piercing; attack 2; range 2; durability 8; "
    "text A long spear with a crossbar",
    "name Fire arrows; category ammo; price 0.5; damage d4; ammo arrow; condition burning; rounds 2",
    "name Iron greaves; category armour; price 20; durability 10; armour 2; part legs",
    "name Willow tea; category medicine; price 4; heal d4; cures fever",
    "name Ember ring; category jewellery; price 90; effect cha +2, resist fire; note Stolen from the abbey",
]


def template() -> bytes:
    """With a byte-order mark, which is how a spreadsheet knows that it is UTF-8."""
    file = StringIO()
    writer = csv.DictWriter(file, COLUMNS)
    writer.writeheader()
    writer.writerows(dict(cell.split(" ", 1) for cell in row.split("; ")) for row in _EXAMPLES)
    return file.getvalue().encode("utf-8-sig")


def decode(data: bytes) -> str:
    text = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if text is None:
        raise RuleError("That file is not text that I can read. In a spreadsheet, choose Save As, then CSV in UTF-8.")
    return str(text)


def read_items(game: Ruleset, data: bytes) -> tuple[list[Item], list[str]]:
    """Every row as an item, and the columns that were not used. One bad row refuses the whole file."""
    if data.startswith(_WORKBOOKS):
        raise RuleError("That is a workbook or an archive, not text. In a spreadsheet, choose Save As, then CSV.")
    header, rows = _split(decode(data))
    columns = [standard(re.sub(r"\(.*\)", "", cell)) for cell in header]
    if twice := [name for name, count in Counter(columns).items() if count > 1 and name in COLUMNS]:
        raise RuleError(f"The header has more than one {listed(twice)} column.")
    if rows and fold(next(filter(str.strip, rows[-1][1]))).rstrip(":") in ("total", "totals", "sum", "grand total"):
        rows.pop()
    if not rows:
        raise RuleError("That file has a header, but no items under it.")
    within(len(rows), "The number of items in the file", 1, limits.CATALOGUE)
    items: dict[str, Item] = {}
    faults = []
    for number, row in rows:
        try:
            item = _read_row(game, columns, row)
            if items.setdefault(fold(item.name), item) != item:
                raise RuleError(f"{item.name} is in the file twice, with different details.")
        except RuleError as error:
            faults.append(f"Row {number}: {error}")
    if faults:
        more = when(len(faults) > _ROWS_REPORTED, f"…and {len(faults) - _ROWS_REPORTED} more.")
        raise RuleError("\n".join(["Nothing was imported.", *faults[:_ROWS_REPORTED], *more]))
    unused = [cell.strip() for cell, name in zip(header, columns, strict=True) if name and name not in COLUMNS]
    return list(items.values()), unused


def _read_row(game: Ruleset, columns: Sequence[str], row: Sequence[str]) -> Item:
    if any(cell.strip() for cell in row[len(columns) :]):
        raise RuleError("It has more cells than the header. Put quotation marks around text with commas in it.")
    # Spreadsheets put an apostrophe before a cell that would otherwise be read as a formula.
    cells = (re.sub(r"^\s*'(?=[+=@\d-])", "", cell) for cell in row)
    fields = {name: cell for name, cell in zip(columns, cells, strict=False) if name in COLUMNS}
    if not fields.get("name", "").strip():
        raise RuleError("It has no name.")
    return build_item(game.stats, Item(name=""), fields)


def _split(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header and the numbered rows under it. The right delimiter is the one that finds the most columns."""
    best: tuple[int, int, str] | None = None
    for delimiter in ",;\t|":
        with suppress(csv.Error):
            for index, row in zip(range(_HEADER_WITHIN), _reader(text, delimiter), strict=False):
                known = {standard(cell) for cell in row} & set(COLUMNS)
                if "name" in known and (best is None or len(known) > best[0]):
                    best = len(known), index, delimiter
    if best is None:
        raise RuleError("I found no header row with a name column. /item import with no file gives a template.")
    _, index, delimiter = best
    rows: list[list[str]] = []
    try:
        rows.extend(_reader(text, delimiter))
    except csv.Error as error:
        raise RuleError(f"Nothing was imported. Row {len(rows) + 1} has a quotation mark out of place.") from error
    below = enumerate(rows[index + 1 :], index + 2)
    return rows[index], [(number, row) for number, row in below if "".join(row).strip() and row != rows[index]]


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    text = re.sub(r'"[ ]+(?=[,;\t|\r\n])', '"', text)
    return csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
