"""Times work in whichever checkout is on the path: today's, or the first release's. It is run as a script.

Each line of input names a piece of work, and the answer is the CPU seconds that it took.
"""

import random
import sys
import time
from functools import cache, partial

from rules.actions.combat import Attack
from rules.actions.fights import StartFight
from tests.dice import SeededDice
from tests.tabletop import GM, Tabletop

try:
    from bot.render.pictures import draw
    from rules.model.page import MapPicture, Token
except ImportError:
    from bot.pictures import draw
    from rules.page import MapPicture, Token

ATTACKS = 20
_random = random.Random(0)


def prepare_map(side, count):
    """New terrain and new squares each time, with tokens from corner to corner, so that little is cropped."""
    side = int(side)
    rows = ["".join(_random.choices(".#^~+", [12, 2, 1, 1, 1], k=side)) for _ in range(side)]
    inner = [(x, y) for x in range(1, side - 1) for y in range(1, side - 1) if rows[y][x] != "#"]
    squares = [*_random.sample(inner, int(count) - 2), (0, 0), (side - 1, side - 1)]
    tokens = [
        Token(f"Thug {n}", square, "foe" if n > 4 else "party", _random.random(), n == 9, n < 2)
        for n, square in enumerate(squares)
    ]
    return partial(draw, MapPicture(rows, tokens, squares[:2]))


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


def prepare_attacks(ruleset, creatures, setting):
    """From the stored table to the stored entry, in memory. The GM types them, so none waits for a turn."""
    table = _table(ruleset, int(creatures), setting == "fight")
    return lambda: [table.play(GM, Attack(who="Hero 1", target="Troll 1", weapon="Sword")) for _ in range(ATTACKS)]


if __name__ == "__main__":
    for line in sys.stdin:
        name, *options = line.split()
        work = {"map": prepare_map, "attacks": prepare_attacks}[name](*options)
        start = time.process_time()
        work()
        print(time.process_time() - start, flush=True)
