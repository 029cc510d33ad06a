"""An item's fields by name. Commands, the form and spreadsheets all come through here."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import get_args

from rules import limits
from rules.effect import Effect, condition, damage_type, read_modifiers
from rules.errors import RuleError
from rules.formula import read_formula
from rules.item import ALL_HP, Category, Item, Part, Property
from rules.names import fold, pick
from rules.text import clean_name, clean_text, pieces, quoted, whole_number, within

COLUMNS = (
    "name", "category", "price", "damage", "type", "attack", "range", "ammo", "uses", "durability", "armour",
    "part", "heal", "cures", "effect", "condition", "rounds", "action", "properties", "requires", "boost", "text",
    "note",
)  # fmt: skip
_SPELLINGS = {
    "item": "name", "item name": "name", "kind": "category", "cost": "price", "value": "price",
    "damage type": "type", "attack value": "attack", "to hit": "attack", "ammo type": "ammo", "shots": "uses",
    "armor": "armour", "ac": "armour", "body part": "part", "heals": "heal", "healing": "heal",
    "effects": "effect", "modifiers": "effect", "description": "text", "notes": "text", "needs": "requires",
    "jewelry": "jewellery", "jewel": "jewellery", "ammunition": "ammo", "potion": "drink", "misc": "other",
    "chest": "body", "torso": "body", "hands": "arms", "one-use": "one use",
}  # fmt: skip
_NUMBERS = {"attack": -limits.SCORE, "range": 1, "uses": 0, "durability": 0, "armour": 0}
_BLANK = ("", "-", "–", "—", "none", "n/a", "na", "null")


def standard(word: str) -> str:
    word = fold(word.replace("_", " "))
    return _SPELLINGS.get(word, word)


def read_part(text: str) -> Part:
    parts: tuple[Part, ...] = get_args(Part)
    return pick(standard(text), parts, "There is no body part {}.")


def build_item(stats: Sequence[str], base: Item, fields: Mapping[str, str]) -> Item:
    """A copy of `base` with these fields. Blank ones are left as they are."""
    item = base.model_copy(deep=True)
    given = {name: text for name, text in fields.items() if text.strip()}
    given = _read_details(given.pop("details", "")) | given
    for name in COLUMNS:
        if name in given:
            write_item_field(stats, item, name, given[name])
    if item.category == "other" and "category" not in given:
        item.category = _likely_category(item)
    if item.effect and not item.effect.name:
        item.effect.name = item.name
    item.used, item.wear = min(item.used, item.uses or 1), min(item.wear, max(0, item.durability - 1))
    return item


def _likely_category(item: Item) -> Category:
    clues: list[tuple[object, Category]] = [
        (item.damage, "weapon"),
        (item.armour, "armour"),
        (item.cures, "medicine"),
        (item.heal or item.boost, "drink"),
    ]
    return next((category for clue, category in clues if clue), "other")


def _read_details(text: str) -> dict[str, str]:
    """Read "damage d8, range 6, one use" as fields."""
    fields: dict[str, str] = {}
    for piece in pieces(text):
        key, _, value = piece.replace(":", " ", 1).partition(" ")
        if standard(piece) in get_args(Property):
            fields["properties"] = f"{fields.get('properties', '')},{piece}"
        elif standard(key) in COLUMNS and value.strip():
            fields[standard(key)] = value.strip()
        else:
            raise RuleError(
                f"I cannot read the detail {quoted(piece)}. Write them like this: damage d8, type fire, "
                "price 15. /rules item fields lists them all."
            )
    return fields


def write_item_field(stats: Sequence[str], item: Item, name: str, text: str) -> None:
    text = text.strip()
    if fold(text) in _BLANK and name != "name":
        if name in Item.model_fields:
            setattr(item, name, Item.model_fields[name].get_default(call_default_factory=True))
    elif name in _NUMBERS:
        setattr(item, name, whole_number(text, name.capitalize(), _NUMBERS[name], 999))
    elif name in ("damage", "heal"):
        whole = name == "heal" and fold(text) in (ALL_HP, "full")
        setattr(item, name, ALL_HP if whole else read_formula(text, name, stats))
    elif name in ("effect", "condition", "rounds"):
        _write_effect(item, name, text)
    elif name in ("cures", "requires", "properties"):
        words = [clean_name(word) for word in pieces(text.replace("/", ",").replace("+", ","))]
        within(len(words), f"The number of things in {name}", 0, limits.MODIFIERS)
        setattr(item, name, [standard(word) for word in words] if name == "properties" else words)
    elif name in ("text", "note"):
        setattr(item, name, clean_text(" ".join(text.split()), f"an item's {name}", limits.LINE))
    elif name == "boost":
        item.boost = pick(text[:3], stats, "There is no stat {}.")
    else:
        setattr(item, name, _READERS[name](text))


def _write_effect(item: Item, name: str, text: str) -> None:
    effect = item.effect = item.effect or Effect(name="")
    if name == "effect":
        effect.modifiers = read_modifiers(text)
    elif name == "rounds":
        effect.turns = whole_number(text, "Rounds", 1, limits.SCORE)
    else:
        known = condition(clean_name(text))
        effect.name, effect.modifiers = known.name, known.modifiers | effect.modifiers


def _read_category(text: str) -> str:
    categories = [category for category in get_args(Category) if category != "coin"]
    singular = standard(fold(text).removesuffix(" goods").replace("abilities", "ability").removesuffix("s"))
    return str(pick(singular, categories, "There is no category {}."))


def read_price(text: str) -> float:
    """Takes a decimal point or a decimal comma. 1,200 could be either, so it is refused."""
    number = re.sub(r"^[$€£]|(coins?|gp|[$€£])$|[\s'’]", "", fold(text))
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", number):
        raise RuleError(f"The price {quoted(text)} is unclear: write it with no thousands separator.")
    found = re.fullmatch(r"([0-9]{0,7}|[0-9]{1,3}(?:[.,][0-9]{3}){1,2})(?:[.,]([0-9]{1,2}))?", number)
    if not found or not number:
        raise RuleError(f"A price is a number such as 15 or 0.5, not {quoted(text)}.")
    price = float(f"{re.sub('[.,]', '', found[1]) or 0}.{found[2] or 0}")
    within(math.ceil(price), "A price", 0, limits.QUANTITY)
    return price


_READERS: dict[str, Callable[[str], object]] = {
    "name": clean_name,
    "category": _read_category,
    "price": read_price,
    "type": damage_type,
    "ammo": lambda text: fold(clean_name(text)),
    "part": read_part,
    "action": lambda text: pick(
        fold(text).removesuffix(" action"), ("main", "bonus", "free"), "There is no action {}."
    ),
}


def item_from_text(stats: Sequence[str], text: str) -> Item:
    """An item as the games' data files give it: "Bow: damage d6, ranged"."""
    name, _, details = text.partition(": ")
    return build_item(stats, Item(name=name), {"details": details})
