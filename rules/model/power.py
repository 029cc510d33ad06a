"""What using an item does, as a short tree of steps. Items store fields, and the steps are compiled from those."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rules.core.names import fold
from rules.core.text import counted, listed, when
from rules.model.conditions import CONDITIONS, completed, condition, describe_effect
from rules.model.effect import Effect
from rules.model.formula import plus
from rules.model.item import ALL_HP, CONSUMED, Item

ITSELF, ANOTHER = "itself", "another"  # what a summons can name besides a foe: its own like, or a newly rolled one


@dataclass(frozen=True)
class Hit:
    """The game's attack, with the item's damage."""

    then: Steps

    def __str__(self) -> str:
        return f"on a hit {_joined(self.then)}" if self.then else ""


@dataclass(frozen=True)
class SavingThrow:
    stat: str
    dc: int | None
    failed: Steps
    passed: Steps

    def __str__(self) -> str:
        dc = f" DC {self.dc}" if self.dc else ""
        half = ", half damage on a pass" if self.passed else ""
        return f"{self.stat.upper()} save{dc} or {_joined(self.failed) or 'the worst'}{half}"


@dataclass(frozen=True)
class Harm:
    dice: str
    type: str
    halved: bool = False
    past_armour: bool = False

    def __str__(self) -> str:
        return f"{self.dice} {self.type or 'damage'}"


@dataclass(frozen=True)
class Mend:
    dice: str

    def __str__(self) -> str:
        return f"heals {self.dice}"


@dataclass(frozen=True)
class Boost:
    stat: str

    def __str__(self) -> str:
        return f"boosts {self.stat.upper()}"


@dataclass(frozen=True)
class Cure:
    names: Sequence[str]

    def __str__(self) -> str:
        return f"cures {listed(self.names)}"


@dataclass(frozen=True)
class Inflict:
    effect: Effect
    named: bool = True  # False when it only has its item's name

    def __str__(self) -> str:
        effect = self.effect
        text = ": ".join(filter(None, [effect.name * self.named, describe_effect(effect)]))
        return f"{text} for {counted(effect.turns, 'round')}" if effect.turns else text


@dataclass(frozen=True)
class ByLuck:
    """A d6 picks one."""

    low: Inflict
    high: Inflict

    def __str__(self) -> str:
        return f"{self.low.effect.name} or {self.high}"


@dataclass(frozen=True)
class Shove:
    squares: int

    def __str__(self) -> str:
        return f"pushed {counted(self.squares, 'square')}"


@dataclass(frozen=True)
class Summon:
    name: str
    count: str

    def __str__(self) -> str:
        name = {ITSELF: "more of its kind", ANOTHER: "another monster"}.get(self.name, self.name)
        return " ".join(filter(None, ["summons", self.count, name]))


@dataclass(frozen=True)
class Revive:
    def __str__(self) -> str:
        return "gets up someone who is down"


@dataclass(frozen=True)
class Bind:
    def __str__(self) -> str:
        return "takes a held, entangled or helpless foe captive"


Step = Hit | SavingThrow | Harm | Mend | Boost | Cure | Inflict | ByLuck | Shove | Summon | Revive | Bind
Steps = tuple[Step, ...]


def _joined(steps: Steps) -> str:
    return " and ".join(filter(None, map(str, steps)))


def steps_of(item: Item, ammo: Item | None = None, *, aimed: bool = True) -> Steps:
    """What happens to each target. A power that is not `aimed` belongs to nobody, so it rolls no attack."""
    rest = _lesser_steps(item) + (steps_of(ammo.model_copy(update={"damage": ""})) if ammo else ())
    if item.attacks and aimed and not item.save:
        return (Hit(rest),)
    harm = when(item.damage, Harm(plus(item.damage, item.rank - 1), item.type, past_armour=item.category in CONSUMED))
    if item.save:
        halved = tuple(replace(step, halved=True) for step in harm if item.half)
        return (SavingThrow(item.save, item.dc, (*harm, *rest), halved),)
    return (*harm, *rest)


def summons_of(item: Item) -> Summon | None:
    """Kept apart from the steps, since it happens once however many targets there are."""
    return Summon(item.summon, item.summon_count) if item.summon else None


def _lesser_steps(item: Item) -> Steps:
    steps: list[Step] = []
    if item.heal:
        steps.append(Mend(item.heal if item.heal == ALL_HP else plus(item.heal, item.rank - 1)))
    if item.has("revives"):
        steps.append(Revive())
    if item.boost:
        steps.append(Boost(item.boost))
    if item.cures:
        steps.append(Cure(item.cures))
    if item.effect or item.ongoing:
        steps += _effects(item)
    if item.push:
        steps.append(Shove(item.push))
    if item.has("binds"):
        steps.append(Bind())
    return tuple(steps)


def _effects(item: Item) -> Iterator[Step]:
    effect = item.effect or Effect(name=item.name)
    named = effect.name != item.name or fold(effect.name) in CONDITIONS
    burns = named and bool(condition(effect.name).ongoing)
    if item.ongoing:
        name = effect.name if burns else _LASTING_HARM.get(item.type, f"{item.type or 'lasting'} damage")
        lasting = condition(name).model_copy(update={"ongoing": item.ongoing, "turns": effect.turns or 1})
        lasting.type = item.type or lasting.type
        yield Inflict(lasting, named=False)
        if burns or not (named or effect.modifiers or effect.escape):
            return
    low, _, high = effect.name.partition(" or ")
    if high:
        yield ByLuck(*(Inflict(completed(effect.model_copy(update={"name": name}))) for name in (low, high)))
    elif named or effect.passing:
        yield Inflict(completed(effect), named)
    else:  # a bonus with no duration of its own
        yield Inflict(effect.model_copy(update={"ends": ["rest"]}), named=False)


_LASTING_HARM = {"fire": "burning"}
