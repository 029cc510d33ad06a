"""How to count one set of dice, and what that will cost before any counting starts."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from math import comb, log2

from rules.dice import counting
from rules.dice.counting import Weights
from rules.dice.errors import DiceError
from rules.dice.syntax import Clamp, Modifier, OnFaces, Pool, Select

EXPLOSION_DEPTH = 10
BUDGET = 2_000_000  # in steps of about one dictionary update

Hand = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Plan:
    """Upper bounds on a distribution, and the work that would give it."""

    low: int
    high: int
    size: int
    bits: float
    cost: float
    run: Callable[[], Weights]


def afford(cost: float) -> None:
    if cost > BUDGET:
        raise DiceError("That is too big to work out exactly. Try fewer or smaller dice.")


def plan_pool(pool: Pool) -> Plan:
    sides = len(pool.faces)
    if not pool.modifiers:
        size, bits = pool.count * (sides - 1) + 1, pool.count * log2(sides)
        run = partial(counting.sum_fair, pool.count, pool.faces)
        return Plan(pool.count * pool.faces[0], pool.count * pool.faces[-1], size, bits, size * 4, run)
    split = next((at for at, step in enumerate(pool.modifiers) if isinstance(step, Select)), None)
    if split is None:
        return _plan_sum(pool)
    before, after = pool.modifiers[:split], pool.modifiers[split:]
    if _matching(before, "!") or _matching(after, "!", "ro", "rr"):
        return _plan_hands(pool)
    return _plan_ranked(pool, before, after)


def _matching(steps: Sequence[Modifier], *kinds: str) -> list[OnFaces]:
    return [step for step in steps if isinstance(step, OnFaces) and step.kind in kinds]


def _overlap(faces: range, other: range) -> int:
    return max(0, min(faces.stop, other.stop) - max(faces.start, other.start))


def _score(steps: Sequence[Modifier], face: int) -> int:
    """What a face adds to the total, after the steps that roll nothing."""
    for step in steps:
        if isinstance(step, Clamp):
            face = step.apply(face)
        elif isinstance(step, OnFaces) and step.kind == "cs":
            return int(face in step.faces)
    return face


def _die_bounds(pool: Pool) -> tuple[int, int, float]:
    """The least and most that one die can add, explosions included, and the bits in its weights."""
    ends = [pool.faces[0], pool.faces[-1], *(step.limit for step in pool.modifiers if isinstance(step, Clamp))]
    low, high = (0, 1) if _matching(pool.modifiers, "cs") else (min(ends), max(ends))
    dice = EXPLOSION_DEPTH + 1 if _matching(pool.modifiers, "!") else 1
    draws = dice * (1 + len(_matching(pool.modifiers, "ro", "rr")))
    return min(low, low * dice), high * dice, draws * log2(len(pool.faces) + 1)


def _setup_cost(pool: Pool) -> int:
    sides = len(pool.faces)
    rerolled = sum(_overlap(pool.faces, step.faces) + 1 for step in _matching(pool.modifiers, "ro", "rr"))
    return sides * (8 * len(pool.modifiers) + 2 * rerolled)


def _becomes(face: int, step: Modifier, faces: range) -> Weights:
    """What one die may show after a step that neither adds nor drops dice."""
    if isinstance(step, OnFaces) and step.kind != "cs" and face in step.faces:
        return {new: 1 for new in faces if step.kind == "ro" or new not in step.faces}
    return {_score([step], face): 1}


def _through(die: Weights, steps: Sequence[Modifier], faces: range) -> Weights:
    for step in steps:
        die = counting.branch(die, partial(_becomes, step=step, faces=faces))
    return die


def _exploded(
    die: Weights,
    step: OnFaces,
    faces: range,
    alone: Callable[[int], dict[counting.A, int]],
    join: Callable[[counting.A, counting.A], counting.A],
) -> dict[counting.A, int]:
    """One die together with every die that it sets off, each turned into a result by `alone`."""
    fair = dict.fromkeys(faces, 1)
    later = counting.branch(fair, alone)

    def with_later(face: int) -> dict[counting.A, int]:
        return counting.combine(alone(face), later, join) if face in step.faces else alone(face)

    for _ in range(EXPLOSION_DEPTH - 1):
        later = counting.branch(fair, with_later)
    return counting.branch(die, with_later)


def _plan_sum(pool: Pool) -> Plan:
    """Dice that never look at each other: work out one, then add them up."""
    low, high, bits = _die_bounds(pool)
    size, bits = pool.count * (high - low) + 1, pool.count * bits
    cost: float = _setup_cost(pool)
    explosions = _matching(pool.modifiers, "!")
    for step in explosions:
        cost += _overlap(pool.faces, step.faces) * (high - low + 1) * 2 * (1 + cost / 8 / len(pool.faces))
        cost *= EXPLOSION_DEPTH
    if pool.count > 1:
        cost += (size * (bits + 8) / 30) ** 1.585 / 45 + (high - low) * size * bits / 3000 + 2 * size

    def run() -> Weights:
        at = pool.modifiers.index(explosions[0]) if explosions else len(pool.modifiers)
        die = _through(dict.fromkeys(pool.faces, 1), pool.modifiers[:at], pool.faces)
        if explosions:
            rest = pool.modifiers[at + 1 :]
            die = _exploded(
                die, explosions[0], pool.faces, lambda face: _through({face: 1}, rest, pool.faces), operator.add
            )
        return counting.sum_weighted(pool.count, die) if pool.count > 1 else die

    return Plan(pool.count * low, pool.count * high, size, bits, cost, run)


def _plan_ranked(pool: Pool, before: Sequence[Modifier], after: Sequence[Modifier]) -> Plan:
    """Keeps and drops leave a run of neighbouring ranks, and clamps never reorder dice."""
    ranks = range(pool.count)
    for step in after:
        if isinstance(step, Select):
            ranks = ranks[step.survivors(len(ranks))]
    if not ranks:
        return Plan(0, 0, 1, 0, 1, lambda: {0: 1})
    low, high, bits = _die_bounds(pool)
    size, bits = len(ranks) * (high - low) + 1, pool.count * bits
    reach = min(ranks.stop, pool.count - ranks.start)
    each = 6 + size * (bits + 8) * (1 + bits / 500) / 2500 + bits**1.5 / 2500
    cost = _setup_cost(pool) + len(pool.faces) * reach * (reach + 1) / 2 * each + 2 * size

    def run() -> Weights:
        die = _through(dict.fromkeys(pool.faces, 1), before, pool.faces)
        return counting.sum_ranked(pool.count, die, ranks, partial(_score, after))

    return Plan(len(ranks) * low, len(ranks) * high, size, bits, cost, run)


def _plan_hands(pool: Pool) -> Plan:
    """Any other order of modifiers: follow every sorted hand of faces through each step."""
    low, high, bits = _die_bounds(pool)
    sides = len(pool.faces) + sum(isinstance(step, Clamp) for step in pool.modifiers)
    afford(sides * pool.count)
    dice, hands = pool.count, comb(pool.count + sides - 1, pool.count)
    cost: float = hands * sides * (8 + dice)
    for step in pool.modifiers:
        afford(cost)
        growth = 1
        if isinstance(step, Select):
            cost += hands * 4
            dice = min(dice, step.count) if step.keep else dice
            hands = min(hands, comb(dice + sides, dice)) if step.keep else hands
        elif isinstance(step, OnFaces) and step.kind == "!":
            bursting = max(1, _overlap(pool.faces, step.faces))
            growth = comb(dice * EXPLOSION_DEPTH + bursting, bursting)
            cost += hands * growth * (sides + EXPLOSION_DEPTH) * (4 + dice**2 / 4)
            dice *= EXPLOSION_DEPTH + 1
        else:
            rerolls = isinstance(step, OnFaces) and step.kind != "cs"
            cost += hands * (dice + 1) * (min(hands, sides**dice) * 8 if rerolls else 30)
        hands *= growth
    low, high = min(0, pool.count * low), pool.count * high
    return Plan(low, high, min(hands, high - low + 1), pool.count * bits, cost, partial(_count_hands, pool))


def _merge(left: Hand, right: Hand) -> Hand:
    return tuple(sorted(left + right))


def _count_hands(pool: Pool) -> Weights:
    def single(face: int) -> dict[Hand, int]:
        return {(face,): 1}

    def together(parts: list[dict[Hand, int]]) -> dict[Hand, int]:
        return reduce(partial(counting.combine, join=_merge), parts, {(): 1})

    def after(step: Modifier, becomes: dict[int, dict[Hand, int]], hand: Hand) -> dict[Hand, int]:
        if isinstance(step, Select):
            return {hand[step.survivors(len(hand))]: 1}
        for face in set(hand) - set(becomes):
            if isinstance(step, OnFaces) and step.kind == "!":
                becomes[face] = _exploded({face: 1}, step, pool.faces, single, _merge)
            else:
                becomes[face] = counting.branch(_becomes(face, step, pool.faces), single)
        return together([becomes[face] for face in hand])

    hands = together([{(face,): 1 for face in pool.faces}] * pool.count)
    for step in pool.modifiers:
        hands = counting.branch(hands, partial(after, step, {}))
    return counting.relabel(hands, sum)
