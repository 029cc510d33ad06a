"""The syntax tree of a roll. `str()` of a modifier is its standard spelling."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from rules.dice.errors import MAX_TOTAL, DiceError

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}

# Read as stats in any roll, so that one with no character behind it is refused instead of taken for a comment.
# A caller's other stats are read as well.
FAMILIAR_STATS = {
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
    "wil": "willpower",
}


@dataclass(slots=True)
class OnFaces:
    """Explode (!), reroll once (ro), reroll until clear (rr) or count (cs) the dice that show `faces`."""

    kind: str
    faces: range
    spelling: str

    def __str__(self) -> str:
        return self.kind + self.spelling


@dataclass(slots=True)
class Select:
    keep: bool
    highest: bool
    count: int

    def survivors(self, size: int) -> slice:
        """Which of `size` dice stay, when they are sorted from the lowest up."""
        count = min(self.count, size)
        if self.keep:
            return slice(size - count, size) if self.highest else slice(0, count)
        return slice(0, size - count) if self.highest else slice(count, size)

    def __str__(self) -> str:
        return f"{'k' if self.keep else 'd'}{'h' if self.highest else 'l'}{self.count}"


@dataclass(slots=True)
class Clamp:
    kind: Literal["mi", "ma"]
    limit: int

    def apply(self, face: int) -> int:
        return max(face, self.limit) if self.kind == "mi" else min(face, self.limit)

    def __str__(self) -> str:
        return f"{self.kind}{self.limit}"


Modifier = OnFaces | Select | Clamp


@dataclass(slots=True)
class Pool:
    count: int
    faces: range
    die: str
    modifiers: list[Modifier]

    def notation(self) -> str:
        dice = f"d{self.die}" if self.count == 1 else f"{self.count}d{self.die}"
        return dice + "".join(map(str, self.modifiers)) if self.modifiers else dice


@dataclass(slots=True)
class Constant:
    """A number, or arithmetic with no dice in it, worked out while parsing."""

    value: int
    text: str


@dataclass(slots=True)
class Wrapped:
    """Brackets, a sign or a label around another node."""

    inner: "Node"
    before: str = ""
    after: str = ""
    sign: int = 1


@dataclass(slots=True)
class Chain:
    """Operators of one precedence, applied left to right. Flat, so long sums need no recursion."""

    first: "Node"
    rest: list[tuple[str, "Node"]]


Node = Pool | Constant | Wrapped | Chain


@dataclass(slots=True)
class Line:
    """One roll, perhaps repeated and perhaps compared with something."""

    expression: Node
    repeats: int = 1
    comparison: tuple[str, Node] | None = None
    label: str = ""


@dataclass(slots=True)
class Script:
    lines: list[Line]
    comment: str
    notes: list[str]  # how a spelling was read, where other bots read it differently


def calculate(left: int, symbol: str, right: int) -> int:
    if symbol == "+":
        return left + right
    if symbol == "−":
        return left - right
    if symbol == "/":
        if right == 0:
            raise DiceError("That divides by zero.")
        return left // right
    if abs(product := left * right) >= MAX_TOTAL:
        raise DiceError("That total is too large to show.")
    return product
