"""Syntax tree to results, with the working."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.dice.errors import MAX_DICE, TOO_MANY_DICE, DiceError
from rules.dice.parser import parse
from rules.dice.source import Dice
from rules.dice.syntax import COMPARISONS, Clamp, Constant, Line, Node, Pool, Script, Select, Wrapped, calculate

_FACES_SHOWN = 40
_WORKING_LENGTH = 900  # shared by all the results of one roll


@dataclass(slots=True)
class Result:
    total: int
    working: str
    against: str = ""
    passed: bool | None = None
    label: str = ""

    def __str__(self) -> str:
        text = f"{self.label}: {self.working} = {self.total}" if self.label else f"{self.working} = {self.total}"
        return text if self.passed is None else f"{text} {self.against} {'PASS' if self.passed else 'FAIL'}"


@dataclass(slots=True)
class Roll:
    """What a piece of notation came to. `str()` shows the working, with dropped dice as ~~1~~."""

    results: list[Result]
    comment: str
    notes: Sequence[str] = ()

    @property
    def totals(self) -> list[int]:
        return [result.total for result in self.results]

    def __str__(self) -> str:
        working = "\n".join(map(str, self.results))
        return "\n".join([f"{working}  # {self.comment}" if self.comment else working, *self.notes])


def roll(text: str, dice: Dice, *, stats: Mapping[str, int] | None = None) -> Roll:
    """Roll `text`, drawing one face at a time from `dice`. Raises only `DiceError`."""
    return roll_script(parse(text, stats), dice)


def roll_script(script: Script, dice: Dice) -> Roll:
    """The script is left as it is, so it can be rolled again."""
    roller = _Roller(dice)
    results = [roller.line(line) for line in script.lines for _ in range(line.repeats)]
    room = _WORKING_LENGTH // len(results)
    for result in results:
        if len(result.working) > room:
            result.working = result.working[:room].rsplit(" ", 1)[0] + " …"
    return Roll(results, script.comment, script.notes)


class _Roller:
    __slots__ = ("dice", "left")

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.left = MAX_DICE

    def line(self, line: Line) -> Result:
        total, working = self.evaluate(line.expression)
        if line.comparison is None:
            return Result(total, working, label=line.label)
        symbol, other = line.comparison
        target, shown = self.evaluate(other)
        if shown != str(target):
            working += f" (against {shown})"
        return Result(total, working, f"{symbol} {target}", COMPARISONS[symbol](total, target), line.label)

    def evaluate(self, node: Node) -> tuple[int, str]:
        if isinstance(node, Pool):
            return self.pool(node)
        if isinstance(node, Constant):
            return node.value, node.text
        if isinstance(node, Wrapped):
            total, working = self.evaluate(node.inner)
            return node.sign * total, node.before + working + node.after
        total, working = self.evaluate(node.first)
        for symbol, term in node.rest:
            value, shown = self.evaluate(term)
            total = calculate(total, symbol, value)
            working += f" {symbol} {shown}"
        return total, working

    def draw(self, faces: range, count: int = 1) -> list[int]:
        self.left -= count
        if self.left < 0:
            raise DiceError(TOO_MANY_DICE)
        throw, sides, offset = self.dice.roll, len(faces), faces.start - 1
        return [throw(sides) + offset] if count == 1 else [throw(sides) + offset for _ in range(count)]

    def pool(self, pool: Pool) -> tuple[int, str]:
        values = self.draw(pool.faces, pool.count)
        shown = list(map(str, values))
        total = self.modify(pool, values, shown) if pool.modifiers else sum(values)
        if len(shown) > _FACES_SHOWN:
            shown[_FACES_SHOWN:] = "…"
        return total, f"{pool.notation()} ({', '.join(shown)})"

    def modify(self, pool: Pool, values: list[int], shown: list[str]) -> int:
        """Apply the modifiers left to right, marking `shown` to match, and give the total."""
        kept = list(range(len(values)))
        for modifier in pool.modifiers:
            if isinstance(modifier, Select):
                kept.sort(key=values.__getitem__)
                stay = modifier.survivors(len(kept))
                for die in kept[: stay.start] + kept[stay.stop :]:
                    shown[die] = f"~~{shown[die]}~~"
                kept = sorted(kept[stay])
            elif isinstance(modifier, Clamp):
                for die in kept:
                    if (face := modifier.apply(values[die])) != values[die]:
                        values[die] = face
                        shown[die] += f"→{face}"
            elif modifier.kind == "cs":
                return sum(values[die] in modifier.faces for die in kept)
            elif modifier.kind == "!":
                for die in kept:  # grows as it goes, so the new dice can explode too
                    if values[die] in modifier.faces:
                        shown[die] += "!"
                        kept.append(len(values))
                        values += self.draw(pool.faces)
                        shown.append(str(values[-1]))
            else:
                for die in kept:
                    while values[die] in modifier.faces:
                        [values[die]] = self.draw(pool.faces)
                        shown[die] += f"→{values[die]}"
                        if modifier.kind == "ro":
                            break
        return sum(map(values.__getitem__, kept))
