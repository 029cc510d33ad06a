"""The dice of one entry."""

import re
from collections.abc import Mapping
from functools import lru_cache

from rules.dice import Dice, Roll, roll
from rules.dice.parser import parse
from rules.dice.roller import roll_script
from rules.dice.syntax import Script
from rules.engine.report import Report
from rules.model.journal import Throw

_D20_ROLLS = ("2d20kh1", "2d20kl1", "d20")


@lru_cache(maxsize=1_000)  # the rules roll the same few things again and again
def _parsed(dice: str, stats: tuple[tuple[str, int], ...]) -> Script:
    return parse(dice, dict(stats))


class Roller:
    """Rolls for the rules, and keeps every throw and every d20 face in the report."""

    def __init__(self, dice: Dice, report: Report) -> None:
        self.kept: list[Throw] = []  # from an attack that is being corrected
        self._kept_faces: list[int] = []
        self._dice = dice
        self._report = report

    def roll(self, sides: int) -> int:
        if self._kept_faces:
            return self._kept_faces.pop(0)
        face = self._dice.roll(sides)
        if sides == 20:
            self._report.d20s.append(face)
        return face

    def throw(self, dice: str, purpose: str, stats: Mapping[str, int]) -> Throw:
        throw = next((kept for kept in self.kept if (kept.purpose, kept.dice) == (purpose, dice)), None)
        if throw:
            self.kept.remove(throw)
        else:
            self._kept_faces = self._d20s_already_rolled(purpose) if self.kept and dice in _D20_ROLLS else []
            [result] = roll_script(_parsed(dice, tuple(stats.items())), self).results
            self._kept_faces = []
            throw = Throw(purpose=purpose, dice=dice, total=result.total, working=result.working)
        self._report.rolls.append(throw)
        return throw

    def _d20s_already_rolled(self, purpose: str) -> list[int]:
        """A correction that changes the mode keeps the dice on the table, and rolls only what is missing."""
        earlier = [kept for kept in self.kept if kept.purpose == purpose and kept.dice in _D20_ROLLS]
        if not earlier:
            return []
        fullest = min(earlier, key=lambda kept: kept.dice == "d20")
        self.kept.remove(fullest)
        return [int(face) for face in re.findall(r"[0-9]+", fullest.working.partition("(")[2])]

    def notation(self, text: str, purpose: str, stats: Mapping[str, int]) -> Roll:
        """A member's own dice, which may give several results. No rule acts on them."""
        result = roll(text, self, stats=stats)
        self._report.rolls += [Throw(purpose=purpose, dice="", total=total, working="") for total in result.totals]
        return result
