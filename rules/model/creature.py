"""Characters, allies and foes. Derived numbers are computed here, never stored."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import Field

from rules.core.names import exactly
from rules.core.stored import Model, Record, Verbatim
from rules.core.text import listed, when
from rules.model.effect import Effect, Mod
from rules.model.item import Cost, Item, coins, item_name

Kind = Literal["character", "ally", "npc", "minion"]
Status = Literal["up", "dying", "stable", "dead"]


class Turn(Model):
    """A creature's place in a fight."""

    fight: int
    initiative: int = 0
    round: int = 0  # the last round in which its turn came up
    phase: Literal["waiting", "acting", "ending", "done"] = "waiting"
    spent: list[Cost] = Field(default_factory=list)
    moved: int = 0
    running: bool = False
    by_hand: bool = False  # a person ended it, or declared it
    attacked: list[int] = Field(default_factory=list)  # noted only for those who hunt as a pack


Plan = Literal["nearest", "weakest", "guard", "hold"]


class Orders(Model):
    """How a creature fights when nobody is there to play it."""

    plan: Plan = "nearest"
    ward: int | None = None  # whom it guards
    always: bool = False  # else only while its player is away, or has not answered a reminder
    may_spend: bool = False  # things that run out


class Declared(Model):
    """An action to be played as a creature's next turn opens."""

    action: Verbatim[str]  # packed
    by: int  # who wrote it, which for a stand-in or a GM is not the creature's owner


class Creature(Record):
    name: Verbatim[str]
    kind: Kind
    owner: int | None = None
    place: int = 0  # the channel it was made in
    group: int | None = None
    kin: Verbatim[str] = ""
    tactic: Verbatim[str] = ""
    notes: Verbatim[str] = ""
    portrait: Verbatim[str] = ""
    secret: bool = False
    private: bool = False  # made in a private thread, and so far known only there
    lethal: bool = False
    retired: bool = False
    summoned: bool = False  # an ally that leaves when its fight ends

    scores: Verbatim[dict[str, int]]
    # Points off each score until a long rest; below zero while it is boosted.
    lost: Verbatim[dict[str, int]] = Field(default_factory=dict)
    hp: int
    base_hp: int
    armour: int = 0
    ac: int = 10
    speed: int = 6
    slots: int | None = None  # None for the game's usual bag

    status: Status = "up"
    ko_failures: int = 0
    injury: int = 0  # percent off the maximum HP
    fed: Verbatim[list[str]] = Field(default_factory=list)  # food or drink, if had since the last long rest
    rested: int = 0  # the entry of its last long rest
    holding: int | None = None
    turn: Turn | None = None
    orders: Orders | None = None
    declared: Declared | None = None
    has_tactic_power: bool = False  # false for a monster from before tactics had powers
    items: Verbatim[list[Item]] = Field(default_factory=list)
    effects: list[Effect] = Field(default_factory=list)

    level: int = 1
    xp: int = 0
    points: int = 0
    rewards: Verbatim[list[list[str]]] = Field(
        default_factory=list
    )  # unspent level choices, each a list of alternatives

    @property
    def gone(self) -> bool:
        return self.retired or self.status == "dead"

    @property
    def ref(self) -> str:
        """Stands for the creature in a button, where a name might change or pass to another."""
        return f"#{self.id}"

    @property
    def foe(self) -> bool:
        return self.kind in ("npc", "minion")

    @property
    def acting(self) -> bool:
        return self.turn is not None and self.turn.phase == "acting"

    def active_effects(self) -> Iterator[Effect]:
        yield from (effect for effect in self.effects if not effect.delay)
        yield from (item.effect for item in self.items if item.effect and self._benefits_from(item))

    def _benefits_from(self, item: Item) -> bool:
        return item.passive and all(exactly(need, self.items, item_name) for need in item.requires)

    def _effects_on(self, key: str) -> list[Effect]:
        """The active effects with this modifier. An action asks dozens of times, so the quickest tests come first."""
        found = []
        for effect in self.effects:
            if key in effect.modifiers and not effect.delay:
                found.append(effect)
        for item in self.items:
            if item.effect and key in item.effect.modifiers and self._benefits_from(item):
                found.append(item.effect)
        return found

    def modifier(self, key: str) -> int:
        effects = self._effects_on(key)
        return sum(effect.modifiers[key] for effect in effects) if effects else 0

    def because(self, key: str) -> list[str]:
        """The names of the effects that switch on this modifier."""
        effects = self._effects_on(key)
        return [effect.name for effect in effects] if effects else []

    def has_condition(self, name: str) -> bool:
        return any(effect.name == name for effect in self.effects)

    def current(self, stat: str) -> int:
        return self.scores[stat] - self.lost.get(stat, 0)

    def set_current(self, stat: str, score: int) -> None:
        self.lost = {key: lost for key, lost in (self.lost | {stat: self.scores[stat] - score}).items() if lost}

    def score(self, stat: str) -> int:
        return max(0, self.current(stat) + self.modifier(stat))

    @property
    def max_hp(self) -> int:
        full = max(1, self.base_hp + self.modifier(Mod.HP))
        return full - full * self.injury // 100

    @property
    def pace(self) -> int:
        """Its speed, with whatever quickens or slows it."""
        return self.speed + self.modifier(Mod.SPEED)

    @property
    def coin(self) -> int:
        return sum(item.quantity for item in self.items if item.category == "coin")

    @coin.setter
    def coin(self, amount: int) -> None:
        self.items = [item for item in self.items if item.category != "coin"] + when(amount > 0, coins(amount))


def creature_name(creature: Creature) -> str:
    return creature.name


def names_of(creatures: Iterable[Creature]) -> str:
    return listed((creature.name for creature in creatures), most=4)


def stem_of(name: str) -> str:
    """Rat, for Rat 2."""
    return re.sub(r" [0-9]+$", "", name)


def tally_of(creatures: Iterable[Creature]) -> str:
    """Goblin ×4 and Ogre."""
    counts = Counter(stem_of(creature.name) for creature in creatures)
    return listed(name if count == 1 else f"{name} ×{count}" for name, count in counts.items())
