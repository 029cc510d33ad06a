"""Dice and odds."""

import itertools
import random
import time
import timeit
from functools import partial

import d20
import icepool

from benchmarks.measure import medians, report
from rules.actions.rolls import AttackOdds
from rules.dice import DiceError, distribution, roll
from rules.dice.source import SystemDice
from rules.games import GAMES
from tests.dice import SeededDice
from tests.tabletop import ANN, Tabletop

COSTLY_ROLLS = [
    "1000d1000000" + "dl1" * 10,
    "1000d6" + "mi2ma5" * 5,
    "500d6ro<7",
    "30x 33d6" + "dl1" * 10,
    "30x " + "+".join(["d6kh1"] * 33) + "+1" * 140,
    "30x d6" + "*1" * 245,
    "(" * 20 + "+".join(["d6"] * 150) + ")" * 20,
    "d6 " + "word " * 99,
]
MODIFIERS = ["kh1", "kh3", "dl1", "kl20", "kh100", "!", "!>2", "ro1", "ro<50", "rr1", "mi2", "ma50", "mi9999", "cs>3"]


async def dice(folder):
    source, roller = SeededDice(), d20.Roller()
    random.seed(0)
    for text in ("1d20+5", "4d6kh3", "8d6"):

        def theirs(text=text):
            roller._parse_cache.clear()
            str(roller.roll(text))

        def ours(text=text):
            str(roll(text, source))

        mine, other = medians(60, *(partial(timeit.timeit, work, number=100) for work in (ours, theirs)))
        report(f"{text}: speed against d20", other / mine, "×", at_least=4, note=f"{mine * 1e4:.0f} µs")
    costs = medians(15, *(lambda text=text: str(roll(text, SystemDice())) for text in COSTLY_ROLLS))
    report(
        "Costliest accepted roll", max(costs) * 1e3, "ms", at_most=10, note=COSTLY_ROLLS[costs.index(max(costs))][:24]
    )


def _random_query(rng):
    def pool():
        count, sides = int(2 ** rng.uniform(0, 10)), int(2 ** rng.uniform(1, rng.choice([4, 8, 17])))
        return f"{count}d{sides}" + "".join(rng.choices(MODIFIERS, k=rng.randint(0, 3)))

    return rng.choice("+*/").join(pool() for _ in range(rng.choice([1, 1, 1, 2])))


async def exact_odds(folder):
    lowest_faces = itertools.count(1, 20)

    def theirs():  # with new faces each time, so that its cache is no help
        lowest = next(lowest_faces)
        icepool.Die(range(lowest, lowest + 20)).pool(20).highest(10).sum()

    ours, other = medians(7, lambda: distribution("20d20kh10"), theirs)
    report("20d20kh10: speed against icepool", other / ours, "×", at_least=5, note=f"{ours * 1e3:.1f} ms")
    report("100d100", medians(7, lambda: distribution("100d100"))[0] * 1e3, "ms", at_most=250)

    rng, accepted, refused = random.Random(0), [], []
    for text in (_random_query(rng) for _ in range(3_000)):
        start, outcomes = time.perf_counter(), accepted
        try:
            distribution(text)
        except DiceError:
            outcomes = refused
        outcomes.append((time.perf_counter() - start, text))
    for name, timings in (("accepted", accepted), ("refused", refused)):
        report(
            f"Slowest of {len(timings)} {name} random queries",
            max(timings)[0] * 1e3,
            "ms",
            at_most=1000,
            note=max(timings)[1],
        )

    for ruleset in GAMES:
        table = Tabletop(ruleset)
        table.add("Ada", owner=ANN, items=[f"Maul {n}: damage {100 - n}d100" for n in range(6)])
        table.add("Titan", hp=5_000, str=20)
        [cost] = medians(3, lambda table=table: table.look(ANN, AttackOdds(target="Titan")))
        report(f"/odds attack, six 100d100-size weapons, {ruleset}", cost * 1e3, "ms", at_most=1000)
