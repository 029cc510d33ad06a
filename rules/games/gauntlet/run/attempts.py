"""One approach, as this party would take it: who rolls, what helps, and the exact chance."""

import math
from collections.abc import Iterable, Sequence
from functools import cache

from rules.core.text import counted, listed, signed, when
from rules.engine.context import Context
from rules.features.items.fields import item_from_text
from rules.features.rolls.odds import percent
from rules.games.gauntlet.characters import STATS
from rules.games.gauntlet.run.party import Tool, kin_of, surprise_for, tools
from rules.games.gauntlet.run.scenario import LOCK_BOX, Approach, Result
from rules.games.gauntlet.saves import roll_under, save_score
from rules.mechanics.conditions import trigger
from rules.model.creature import Creature
from rules.model.item import Item

_ON_A_D20, _ON_A_D6 = 5, 1  # what the right thing is worth, or the wrong one costs


class Attempt:
    def __init__(self, approach: Approach, party: Sequence[Creature]) -> None:
        self.approach = approach
        self.party = party
        self.stat = approach.each or approach.best
        self.tool = next(iter(tools(party, approach.needs)), None)
        tested, kin = "luck" if approach.luck else self.stat, kin_of(party)
        self._aids = tools(party, approach.eased_by) + [Tool(who, its.trait) for who, its in kin if tested in its.eases]
        self._snags = tools(party, approach.spoiled_by) + [
            Tool(who, its.trait) for who, its in kin if tested in its.spoils
        ]
        self.rollers = [max(party, key=self._target)] if approach.best else list(party)
        self.helps = [tool for tool in self._aids if tool.owner in self.rollers or not tool.is_personal]
        self.hinders = [tool for tool in self._snags if tool.owner in self.rollers]

    def _target(self, creature: Creature) -> int:
        """What it has to roll under."""
        eased = any(tool.owner is creature or not tool.is_personal for tool in self._aids)
        spoiled = any(tool.owner is creature for tool in self._snags)
        return save_score(creature, self.stat or "") + _ON_A_D20 * (eased - spoiled)

    @property
    def _luck_needed(self) -> int:
        return (self.approach.luck or 0) + _ON_A_D6 * (bool(self.hinders) - bool(self.helps))

    @property
    def passes_needed(self) -> int:
        """Harm finds whoever fails. Anything else, the better half of the party can make up for."""
        hurts = self.approach.bad and self.approach.bad.harm
        return len(self.rollers) if hurts else math.ceil(len(self.rollers) / 2)

    def chance_for(self, creature: Creature) -> float:
        if self.approach.luck:
            return max(0, min(6, 7 - self._luck_needed)) / 6
        return max(1, min(19, self._target(creature))) / 20 if self.stat else 1

    @property
    def chance(self) -> float:
        if not self.stat:
            return self.chance_for(self.party[0])
        by_passes = [1.0]
        for passing in map(self.chance_for, self.rollers):
            pairs = zip([*by_passes, 0.0], [0.0, *by_passes], strict=True)
            by_passes = [same * (1 - passing) + one_fewer * passing for same, one_fewer in pairs]
        return sum(by_passes[self.passes_needed :])

    def roll(self, context: Context) -> list[Creature]:
        """Gives those who failed, or nobody if it has gone well."""
        if self.approach.luck:
            throw = context.roll("d6", "luck")
            lucky = throw.total >= self._luck_needed
            context.report.show_roll("Luck", throw, f"vs {self._luck_needed}", "PASS" if lucky else "FAIL")
            return [] if lucky else self.rollers
        if not self.stat:
            return []
        failed = []
        for roller in map(context.mention, self.rollers):
            if not roll_under(context, self._target(roller), self.stat, roller, named=True):
                failed.append(roller)
            trigger(context, roller, "save")
        return failed if len(self.rollers) - len(failed) < self.passes_needed else []

    @property
    def _item_on_button(self) -> Tool | None:
        items = (tool for tool in (*self.helps, *self.hinders) if tool.item in tool.owner.items)
        return self.tool or next(items, None)

    def button(self) -> str:
        """With its chance, and whose item it takes or turns on."""
        parts = [self.approach.label, *when(self.approach.bad, percent(self.chance)), self._item_on_button]
        return " · ".join(str(part) for part in parts if part)

    def terms(self) -> str:
        """What is rolled, and what hangs on it."""
        approach, parts = self.approach, []
        if approach.luck:
            parts.append("Luck")
        elif self.stat and len(self.rollers) > 1:
            half = f", {self.passes_needed} must pass" if self.passes_needed < len(self.rollers) else ""
            parts.append(f"{self.stat.upper()} saves all round{half}")
        elif self.stat:
            parts.append(f"{self.rollers[0].name}'s {self.stat.upper()} save")
        elif self.tool:
            parts.append("No roll, but it is used up" if approach.spends else "No roll")
        for verb, things in (("Eased", self.helps), ("Spoiled", self.hinders)):
            parts += when(things, f"{verb} by {listed(dict.fromkeys(tool.item.name for tool in things))}")
        if gains := _stakes(approach.good, self.party):
            parts.append(f"Pass: {gains}" if approach.bad else gains[0].upper() + gains[1:])
        if approach.bad:
            parts.append(f"Fail: {_stakes(approach.bad, self.party)}")
        return ". ".join(parts or ["Safe"]) + "."


def attempts_at(approaches: Iterable[Approach], party: Sequence[Creature]) -> list[Attempt]:
    """Those that need a tool are left out if nobody has one."""
    return [Attempt(each, party) for each in approaches if not each.needs or tools(party, each.needs)]


_FIGHTS = {"even": "a fight", "ambush": "a fight, with a free round", "ambushed": "a fight, and they strike first"}
_FINDS = {"potion": "a potion", "gear": "arms or armour", "tool": "something useful", LOCK_BOX: "a lock-box"}


def _stakes(result: Result, party: Sequence[Creature]) -> str:
    harm = harm_of(result) if result.harm else None
    parts = [f"{harm.damage} {harm.type.upper() if harm.type in STATS else harm.type or 'damage'}"] if harm else []
    parts += [_FIGHTS[surprise_for(party, result.fight)]] if result.fight else []
    parts += when(result.find, _FINDS.get(result.find, result.find.partition(":")[0]))
    parts += when(result.rest, "a short rest")
    parts += when(result.tolls, f"{counted(result.tolls, 'toll')} gained")
    return ", ".join([*parts, *when(result.fire, f"🔥{signed(result.fire)}")])


def harm_of(result: Result) -> Item:
    return _hazard(result.harm)


@cache
def _hazard(details: str) -> Item:
    return item_from_text(STATS, f"Hazard: {details}, category ability")
