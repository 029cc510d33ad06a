"""Counting the ways that dice can fall. Weights are whole numbers, so nothing is ever rounded."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from math import comb, lcm
from typing import TypeVar

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)
Weights = dict[int, int]


def combine(left: Mapping[A, int], right: Mapping[A, int], join: Callable[[A, A], A]) -> dict[A, int]:
    """Two independent results, joined into one."""
    joined: dict[A, int] = defaultdict(int)
    for a, ways_a in left.items():
        for b, ways_b in right.items():
            joined[join(a, b)] += ways_a * ways_b
    return joined


def relabel(weights: Mapping[A, int], change: Callable[[A], B]) -> dict[B, int]:
    changed: dict[B, int] = defaultdict(int)
    for value, ways in weights.items():
        changed[change(value)] += ways
    return changed


def branch(weights: Mapping[A, int], then: Callable[[A], Mapping[B, int]]) -> dict[B, int]:
    """Each result leads on to a roll of its own."""
    branches = [(ways, after := then(value), sum(after.values())) for value, ways in weights.items()]
    common = lcm(*{total for _, _, total in branches})
    merged: dict[B, int] = defaultdict(int)
    for ways, after, total in branches:
        scale = ways * (common // total)
        for value, further in after.items():
            merged[value] += scale * further
    return merged


def sum_fair(count: int, faces: range) -> Weights:
    """The coefficients of ((1 − x^sides) / (1 − x))^count, each from three earlier ones."""
    sides = len(faces)
    span = count * (sides - 1)
    ways = [0] * sides + [1]  # padded, so that the look-backs need no bounds check
    for k in range(1, span + 1):
        ways.append(
            (
                (count + k - 1) * ways[-1]
                - (count * sides + sides - k) * ways[-sides]
                + (span + sides + 1 - k) * ways[-sides - 1]
            )
            // k
        )
    return dict(enumerate(ways[sides:], count * faces.start))


def sum_weighted(count: int, die: Weights) -> Weights:
    low, width = min(die), _slot_bytes(count, die)
    packed = sum(ways << 8 * width * (value - low) for value, ways in die.items())
    return _unpack(packed**count, width, count * low)


def sum_ranked(count: int, die: Weights, ranks: range, score: Callable[[int], int]) -> Weights:
    """Sum the scores of the dice at `ranks`, counted from the lowest die up.

    Deals the faces out from the nearer end; a deal is finished once it has passed the last rank.
    """
    from_top = count - ranks.start < ranks.stop
    first, last = (count - ranks.stop, count - ranks.start) if from_top else (ranks.start, ranks.stop)
    low, width = min(map(score, die)), _slot_bytes(count, die)
    undealt, finished = sum(die.values()), 0
    deals = [1] + [0] * (last - 1)
    for face in sorted(die, reverse=from_top):
        ways, step = die[face], 8 * width * (score(face) - low)
        undealt -= ways
        for dealt in reversed(range(last)):
            if not (sums := deals[dealt]):
                continue
            left, start = count - dealt, max(dealt, first)
            enough = (ways + undealt) ** left - undealt**left
            for showing in range(1, last - dealt):
                arrangements = comb(left, showing) * ways**showing
                deals[dealt + showing] += sums * arrangements << step * max(0, dealt + showing - start)
                enough -= arrangements * undealt ** (left - showing)
            finished += sums * enough << step * (last - start)
    return _unpack(finished, width, len(ranks) * low)


# A distribution packed into one big integer, a slot per total, is added and multiplied at C speed.
def _slot_bytes(count: int, die: Weights) -> int:
    return count * sum(die.values()).bit_length() // 8 + 1


def _unpack(packed: int, width: int, low: int) -> Weights:
    data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    slots = (int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width))
    return {total: ways for total, ways in enumerate(slots, low) if ways}
