"""The one reading of a stat and of a damage type, wherever they are typed."""

import re
from collections.abc import Mapping

from rules.core.errors import RuleError
from rules.core.names import fold, split_names
from rules.core.text import clean_name, quoted
from rules.dice.syntax import FAMILIAR_STATS

FAMILIAR_TYPES = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison", "psychic",
    "radiant", "slashing", "thunder",
)  # fmt: skip
_PUNCTUATION = " .,;:!?'\"()。"
_TYPE_SPELLINGS = {"firey": "fire", "fiery": "fire", "will": "wil"}
_TYPE_SPELLINGS |= {long: short for short, long in FAMILIAR_STATS.items()}


def find_stat(text: str, stats: Mapping[str, str]) -> str | None:
    """The short name of the stat that is spelt out, or begun with two letters or more."""
    word = re.sub(r" (?:save|saving throw|check|score|mod|modifier|bonus)$", "", fold(text).strip(_PUNCTUATION))
    if word in stats:
        return word
    begun = (stat for stat, name in stats.items() if len(word) > 1 and (stat.startswith(word) or name.startswith(word)))
    return min(begun, default=None)


def damage_type(text: str) -> str:
    """Any word can be a type. A stat is one too, under its short name."""
    word = fold(clean_name(text)).strip(_PUNCTUATION).removesuffix(" damage")
    if len(_listed_types(word)) > 1 or re.search(r" (?:from|that|except|unless) ", word):
        raise RuleError(f"A damage type is one plain word, such as fire or slashing, not {quoted(text)}.")
    return _TYPE_SPELLINGS.get(word, word)


def damage_types(text: str) -> list[str]:
    return [damage_type(piece) for piece in _listed_types(text)]


def _listed_types(text: str) -> list[str]:
    return split_names(text.replace("/", ","))
