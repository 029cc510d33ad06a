"""Reading what follows the dice: keep, drop, explode, reroll, clamp and count."""

import re

from rules.dice.errors import MAX_DIGITS, MAX_MODIFIERS, DiceError
from rules.dice.syntax import Clamp, Modifier, OnFaces, Pool, Select

_FAR = 10**MAX_DIGITS + 1

# Dice Maiden's spellings, each of which takes in every face from its number up or down.
_BORROWED = {"t": ("cs", ">="), "tl": ("cs", "<="), "ie": ("!", ">="), "ir": ("rr", "<=")}


def symbol_of(comparison: str) -> str:
    return {"==": "=", "≥": ">=", "≤": "<="}.get(comparison, comparison)


def read_modifiers(found: re.Match[str], pool: Pool) -> list[Modifier]:
    if pool.modifiers:
        if len(pool.modifiers) >= MAX_MODIFIERS:
            raise DiceError(f"One set of dice can take {MAX_MODIFIERS} modifiers at most.")
        if _has(pool, "cs"):
            raise DiceError("Successes are counted on the finished dice, so cs or t comes last.")
    if word := found["select"]:
        return [_select(word, _number(found["count"] or "1"), pool)]
    if word := found["clamp"]:
        return [Clamp("mi" if word.startswith("mi") else "ma", _number(found["limit"]))]
    if found["bang"]:
        return [_on_faces("!", found["bang_test"], found["bang_face"], pool)]
    if word := found["borrowed"]:
        return [_on_faces(*_BORROWED[word], found["threshold"], pool)]
    if found["middle"]:
        return _keep_middle(_number(found["kept"]), pool)
    return [_on_faces(found["kind"].removeprefix("i").replace("e", "!"), found["test"], found["face"], pool)]


def foreign_advice(name: str) -> str:
    """Why a modifier of another bot's was not read."""
    if name in ("f", "cf", "b"):
        return "Failures are not taken from successes here. Count one or the other, as in 6d10cs>=7 or 6d10cs1."
    return (
        "I cannot read this as a modifier. Mine go straight after the dice: kh3, dl1, !, ro1, mi2 or cs>=7. "
        "If it is a comment, put # before it."
    )


def _keep_middle(count: int, pool: Pool) -> list[Modifier]:
    spare = pool.count - count
    if count == 0 or spare < 0 or spare % 2 or pool.modifiers:
        raise DiceError("Say how many dice to drop from each end, as in 6d10dl1dh2.")
    return [Select(keep=False, highest=highest, count=spare // 2) for highest in (False, True)]


def _number(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise DiceError(f"Numbers can have {MAX_DIGITS} digits at most.")
    return int(digits)


def _has(pool: Pool, kind: str) -> bool:
    return any(isinstance(modifier, OnFaces) and modifier.kind == kind for modifier in pool.modifiers)


def _select(word: str, count: int, pool: Pool) -> Select:
    keep = word[0] == "k"
    if count == 0 if keep else count >= pool.count and not _has(pool, "!"):
        raise DiceError("That would drop every die. To add more dice, put + between them.")
    return Select(keep, word[-1] in "kh", count)


def _on_faces(kind: str, test: str | None, face: str | None, pool: Pool) -> OnFaces:
    if kind == "r":
        raise DiceError("Dice bots disagree on r. Use ro to reroll once, or rr to keep rerolling.")
    if kind == "!" and _has(pool, "!"):
        raise DiceError("One ! is enough: dice already explode again and again.")
    if face is None and kind != "!":
        raise DiceError(f"Say which faces {kind} is for, as in {kind}1 or {kind}>=5.")
    symbol = symbol_of(test or "=")
    value = pool.faces[-1] if face is None else _number(face)
    faces = {
        "=": range(value, value + 1),
        ">=": range(value, _FAR),
        ">": range(value + 1, _FAR),
        "<=": range(-_FAR, value + 1),
        "<": range(-_FAR, value),
    }[symbol]
    if kind in ("!", "rr") and pool.faces[0] in faces and pool.faces[-1] in faces:
        raise DiceError("Every face matches, so that roll would never end.")
    if kind == "!" and (faces.start > pool.faces[-1] or faces.stop <= pool.faces[0]):
        raise DiceError("No face matches, so nothing would explode. To compare the total, write 3d6! >= 10.")
    return OnFaces(kind, faces, "" if face is None else f"{symbol.removeprefix('=')}{value}")
