from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import d

from rules.dice import DiceError, distribution, roll
from rules.dice.exact import odds


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3d6", 3 @ d(6)),
        ("12d20-5", 12 @ d(20) - 5),
        ("4dF", 4 @ (d(3) - 2)),
        ("4d6kh3", d(6).highest(4, 3)),
        ("10d10kl4", d(10).lowest(10, 4)),
        ("7d8dh2dl2", d(8).pool(7)[2:5].sum()),
        ("d20+5 adv", d(20).highest(2) + 5),
        ("3d6!", 3 @ d(6).explode(depth=10)),
        ("2d10!>8", 2 @ d(10).explode([9, 10], depth=10)),
        ("2d6ro<3", 2 @ d(6).reroll([1, 2], depth=1)),
        ("4d6rr1kh3", (d(5) + 1).highest(4, 3)),
        ("8d6mi2ma5", 8 @ d(6).clip(2, 5)),
        ("9d10cs>=8", 9 @ d(10).map(lambda face: int(face >= 8))),
        ("(d6-d8)*d4/3", (d(6) - d(8)) * d(4) // 3),
        ("2d6!kh2", icepool.d6.explode_to_pool(2, depth=10).highest(2).sum()),
    ],
)
def test_distributions_equal_icepools(text, expected):
    assert distribution(text) == {total: Fraction(ways, expected.denominator()) for total, ways in expected.items()}


class NeedsAnotherDieError(Exception):
    pass


class Prefix:
    def __init__(self, faces):
        self.faces = iter(faces)

    def roll(self, sides):
        if (face := next(self.faces, None)) is None:
            raise NeedsAnotherDieError(sides)
        return face


def brute_force(text):
    chances, pending = Counter(), [((), Fraction(1))]
    while pending:
        faces, chance = pending.pop()
        try:
            chances[roll(text, Prefix(faces)).totals[0]] += chance
        except NeedsAnotherDieError as need:
            [sides] = need.args
            pending += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
    return chances


MODIFIERS = st.lists(st.sampled_from(["kh2", "kl1", "dl1", "dh1", "ro1", "mi2", "ma2"]), max_size=3)


@settings(max_examples=150)
@given(
    st.sampled_from(["2d4", "3d3", "2d2", "3dF"]),
    MODIFIERS.filter(lambda steps: steps.count("ro1") < 2).map("".join),
    st.sampled_from(["", "cs>=2"]),
    st.sampled_from(["", "+2", "-d3", "*d2", "/d2", "*-1"]),
)
def test_distributions_equal_brute_force(dice, modifiers, count, arithmetic):
    text = f"{dice} {modifiers}{count}{arithmetic}"
    assert distribution(text) == brute_force(text)


def test_a_comparison_gives_a_chance_and_leaves_the_totals_alone():
    assert odds("2d6+1 >= 9").passing == Fraction(5, 12)
    assert odds("d6 > d6").passing == Fraction(5, 12)
    assert distribution("2d6+1 >= 9") == distribution("2d6+1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1000d1000000", "too big"),
        ("1000d1000kh500", "too big"),
        ("500d100!kh3", "too big"),
        ("d100000*d100000", "too big"),
        ("2x d6", "one roll"),
        ("d6/(d2-1)", "zero"),
        ("d20+str", "needs a character"),
    ],
)
def test_what_cannot_be_worked_out_is_refused(text, cause):
    with pytest.raises(DiceError, match=cause):
        distribution(text)
