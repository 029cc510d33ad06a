"""The dice of one entry."""

from collections.abc import Mapping

from rules.dice import Dice, Roll, roll
from rules.engine.report import Report
from rules.model.journal import Throw


class Roller:
    """Rolls for the rules, and keeps every throw and every d20 face in the report."""

    def __init__(self, dice: Dice, report: Report) -> None:
        self.kept: list[Throw] = []  # from an attack that is being corrected
        self._dice = dice
        self._report = report

    def roll(self, sides: int) -> int:
        face = self._dice.roll(sides)
        if sides == 20:
            self._report.d20s.append(face)
        return face

    def throw(self, dice: str, purpose: str, stats: Mapping[str, int]) -> Throw:
        throw = next((kept for kept in self.kept if (kept.purpose, kept.dice) == (purpose, dice)), None)
        if throw:
            self.kept.remove(throw)
        else:
            [result] = roll(dice, self, stats=stats).results
            throw = Throw(purpose=purpose, dice=dice, total=result.total, working=result.working)
        self._report.rolls.append(throw)
        return throw

    def notation(self, text: str, purpose: str, stats: Mapping[str, int]) -> Roll:
        """A member's own dice, which may give several results. No rule acts on them."""
        result = roll(text, self, stats=stats)
        self._report.rolls += [Throw(purpose=purpose, dice="", total=total, working="") for total in result.totals]
        return result
