"""Checking what people type, and putting words together."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TypeVar

from rules.core import limits
from rules.core.errors import RuleError

T = TypeVar("T")


def when(condition: object, *things: T) -> list[T]:
    """The things or nothing, for the optional parts of a list."""
    return list(things) if condition else []


def quoted(text: str) -> str:
    """Typed text, made short enough to repeat in a message."""
    return f"“{text if len(text) <= limits.NAME else text[: limits.NAME] + '…'}”"


def listed(words: Iterable[str], joiner: str = "and", most: int = 12) -> str:
    *others, last = list(words) or ["nobody"]
    if len(others) >= most:
        others, last = others[:most], f"{len(others) + 1 - most} more"
    return f"{', '.join(others)} {joiner} {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def clean_text(text: str, what: str, most: int) -> str:
    if len(text) > most:
        raise RuleError(f"{what.capitalize()} can be {most:,} characters at most; that is {len(text):,}.")
    return "".join(c for c in text if c == "\n" or unicodedata.category(c) not in ("Cc", "Cs")).strip()


def clean_name(text: str) -> str:
    name = unicodedata.normalize("NFC", clean_text(" ".join(text.split()), "a name", limits.NAME))
    if not any(c.isalnum() or unicodedata.category(c) == "So" for c in name):
        raise RuleError("A name needs at least one letter.")
    if re.fullmatch(r"#\d+", name):
        raise RuleError(f"{quoted(name)} looks like an entry number. Choose another name.")
    return name


def within(number: int, what: str, low: int, high: int) -> int:
    if not low <= number <= high:
        raise RuleError(f"{what} must be from {low:,} to {high:,}, not {number:,}.")
    return number


def whole_number(text: str, what: str, low: int, high: int) -> int:
    """Also reads 3.0 and 3,00, which is how spreadsheets save a 3."""
    found = re.fullmatch(r"([+-]?)\s*([0-9]{1,12})(?:[.,]0{1,2})?", text.strip().replace("−", "-"))
    if not found:
        raise RuleError(f"{what} must be a whole number, not {quoted(text)}.")
    return within(int(found[1] + found[2]), what, low, high)


def yes_or_no(text: str, what: str) -> bool:
    word = text.strip().lower()
    if word not in ("yes", "true", "on", "1", "no", "false", "off", "0"):
        raise RuleError(f"{what} is yes or no, not {quoted(text)}.")
    return word in ("yes", "true", "on", "1")


def split_list(text: str) -> list[str]:
    """A typed list, split at commas, semicolons and new lines."""
    return [" ".join(piece.split()) for piece in re.split(r"[,;\n]", text) if piece.strip()]
