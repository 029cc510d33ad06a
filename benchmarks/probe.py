"""Times work in whichever checkout is on the path: today's, or the first release's. It is run as a script.

Each line of input names a piece of work, and the answer is the CPU seconds that it took.
"""

import random
import sys
import time
from functools import cache, partial

from rules.actions.combat import Attack
from rules.actions.fights import Pass, StartFight
from tests.dice import SeededDice
from tests.tabletop import GM, Tabletop

try:
    from bot.render.pictures import draw
    from rules.model.page import MapPicture, Token
except ImportError:
    from bot.pictures import draw
    from rules.page import MapPicture, Token

ATTACKS = 20
_ENEMY = {"H": "Troll 1", "T": "Hero 1"}
_random = random.Random(0)


def _timed(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def map_cost(side, count):
    """New terrain and new squares each time, with tokens from corner to corner, so that little is cropped."""
    side = int(side)
    rows = ["".join(_random.choices(".#^~+", [12, 2, 1, 1, 1], k=side)) for _ in range(side)]
    inner = [(x, y) for x in range(1, side - 1) for y in range(1, side - 1) if rows[y][x] != "#"]
    squares = [*_random.sample(inner, int(count) - 2), (0, 0), (side - 1, side - 1)]
    tokens = [
        Token(f"Thug {n}", square, "foe" if n > 4 else "party", _random.random(), n == 9, n < 2)
        for n, square in enumerate(squares)
    ]
    return _timed(partial(draw, MapPicture(rows, tokens, squares[:2])))


@cache
def _table(ruleset, creatures, fighting):
    table = Tabletop(ruleset, dice=SeededDice())
    for n in range(creatures // 2):
        kit = ["Sword: damage d6", "Dagger: damage d4", "Rope: price 1"]
        table.add(f"Hero {n}", owner=100 + n, hp=100_000, items=kit)
        table.add(f"Troll {n}", hp=100_000, items=kit[:1])
    if fighting:
        table.play(GM, StartFight(who=", ".join(f"Hero {n}, Troll {n}" for n in range(4))))
    return table


def attacks_cost(ruleset, creatures, setting):
    """From the stored table to the stored entry, in memory. In a fight, each attacks on their own turn."""
    table = _table(ruleset, int(creatures), setting == "fight")

    def attack():
        who = table.awaited()[0] if setting == "fight" else "Hero 1"
        cost = _timed(partial(table.play, GM, Attack(who=who, target=_ENEMY[who[0]], weapon="Sword")))
        if who in table.awaited():
            table.play(GM, Pass(who=who))
        return cost

    return sum(attack() for _ in range(ATTACKS))


if __name__ == "__main__":
    for line in sys.stdin:
        name, *options = line.split()
        print({"map": map_cost, "attacks": attacks_cost}[name](*options), flush=True)
