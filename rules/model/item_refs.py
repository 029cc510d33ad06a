"""Telling apart different items of one name.

Where a pile has such twins, a button or a suggestion names one as "Dirk #3fa2". The tag comes from what the item is,
so it holds however the pile is sorted or filtered, and a tag that no longer fits falls back to the name.
"""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from rules.core.errors import Ambiguous
from rules.core.names import fold, pick
from rules.model.item import Item, item_name
from rules.model.item_text import item_line

_TAG = re.compile(r" #[0-9a-f]{4}$")
_PASSING = {"quantity", "equipped", "used"}


def _tagged(item: Item) -> str:
    facts = item.model_dump_json(exclude=_PASSING, exclude_defaults=True)
    return f"{item.name} #{zlib.crc32(facts.encode()) & 0xFFFF:04x}"


def untagged(ref: str) -> str:
    return _TAG.sub("", ref)


def ref_of(item: Item, pile: Iterable[Item]) -> str:
    name = fold(item.name)
    for other in pile:
        if other is not item and fold(other.name) == name and _tagged(other) != _tagged(item):
            return _tagged(item)
    return item.name


def told_apart(items: Iterable[Item], pile: Sequence[Item], label: Callable[[Item], str]) -> list[tuple[str, str]]:
    """A label and a ref for each item. Twins are described in full."""
    counts = Counter(fold(item.name) for item in pile)
    refs = ((item, ref_of(item, pile) if counts[fold(item.name)] > 1 else item.name) for item in items)
    return [(label(item) if ref == item.name else item_line(item, full=True), ref) for item, ref in refs]


def matching(ref: str, items: Iterable[Item]) -> list[Item]:
    """The items with this tag, or else all with this name."""
    items = list(items)
    named = _called(ref, items) or _called(untagged(ref), items)
    if not _TAG.search(ref):
        return named
    return [item for item in named if _tagged(item) == ref] or named


def _called(name: str, items: Iterable[Item]) -> list[Item]:
    folded = fold(name)
    return [item for item in items if fold(item.name) == folded]


def pick_items(ref: str, items: Iterable[Item], missing: str) -> list[Item]:
    """Like `pick`, but gives every twin that fits, in the order that they came."""
    items = list(items)
    return matching(ref, items) or matching(pick(untagged(ref), items, missing, item_name).name, items)


def ask_which(ref: str, items: Iterable[Item], missing: str) -> Item:
    """The item meant. The first says whether an equipped one is wanted, and between different ones it asks."""
    twins = pick_items(ref, items, missing)
    likely = {_tagged(item): item for item in reversed(twins) if item.equipped == twins[0].equipped}
    if len(likely) > 1:
        answers = [(item_line(item, full=True), tag) for tag, item in reversed(likely.items())]
        raise Ambiguous(f"There is more than one {twins[0].name}. Which?", ref, answers)
    return twins[0]
