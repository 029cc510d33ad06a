"""Exact odds from the real rules: run an action once for each total that its rolls could give."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import accumulate
from typing import Any, Generic, TypeVar

from rules.actions.base import Action
from rules.creature import Creature
from rules.dice.counting import Weights
from rules.dice.exact import odds
from rules.dice.source import SystemDice
from rules.journal import Throw
from rules.ruleset import Ruleset
from rules.scene import Scene
from rules.seat import Caller
from rules.shelf import Source
from rules.table import Table

K = TypeVar("K", bound=Hashable)


class _Fork(Exception):
    def __init__(self, ways: Weights) -> None:
        self.ways = ways


@dataclass
class WhatIf(Generic[K]):
    """`judge` sums up a finished scene; `chances` says how likely each summary is."""

    source: Source
    game: Ruleset
    caller: Caller
    action: Action
    judge: Callable[[Scene], K]
    # Where a higher total never turns a result back, totals between two that end alike need not be run.
    monotonic: bool = False
    _ways: dict[str, Weights] = field(default_factory=dict)

    def chances(self, totals: tuple[int, ...] = ()) -> dict[K, Fraction]:
        scene = _Rehearsal(self, totals)
        try:
            scene.run(self.action)
        except _Fork as fork:
            return self._branch(totals, fork.ways)
        return {self.judge(scene): Fraction(1)}

    def _branch(self, totals: tuple[int, ...], ways: Weights) -> dict[K, Fraction]:
        values, below = list(ways), [0, *accumulate(ways.values())]
        after = cache(lambda index: self.chances((*totals, values[index])))
        merged: dict[K, Fraction] = defaultdict(Fraction)
        spans = [(0, len(values) - 1)]
        while spans:
            first, last = spans.pop()
            if first == last or (self.monotonic and after(first) == after(last)):
                for summary, chance in after(first).items():
                    merged[summary] += chance * Fraction(below[last + 1] - below[first], below[-1])
            else:
                spans += [(first, (first + last) // 2), ((first + last) // 2 + 1, last)]
        return dict(merged)

    def ways(self, dice: str, stats: Mapping[str, int]) -> Weights:
        key = f"{dice} {stats}"
        if key not in self._ways:
            self._ways[key] = odds(dice, stats).ways
        return self._ways[key]


class _Rehearsal(Scene):
    """Takes its totals from a list, and forks where the list runs out."""

    def __init__(self, what_if: WhatIf[Any], totals: Sequence[int]) -> None:
        super().__init__(Table(what_if.source), what_if.game, what_if.caller, SystemDice())
        self.granted = True
        self._what_if = what_if
        self._totals = totals

    def roll(self, dice: str, purpose: str, by: Creature | None = None) -> Throw:
        if len(self.rolls) == len(self._totals):
            raise _Fork(self._what_if.ways(dice, self.stats_of(by)))
        self.rolls.append(Throw(purpose=purpose, dice=dice, total=self._totals[len(self.rolls)], working=""))
        return self.rolls[-1]
