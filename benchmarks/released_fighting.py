"""The same fight in the first release, whose checkout this and `fighting.py` are copied into.

An attack there does not close in, so a `/move` comes first, and counts as a single tap.
"""

import asyncio
from contextlib import closing
from itertools import product
from pathlib import Path

from benchmarks.fighting import CHARACTERS, Fight, play_and_report
from storage.campaigns import load_table
from storage.schema import connect
from tests.harness import Seen

SPEED = 6


def _apart(here, there):
    return max(abs(here[0] - there[0]), abs(here[1] - there[1]))


class ReleasedFight(Fight):
    async def start(self):
        await self.server.gm.do("fight start")

    def squares(self):
        with closing(connect(self.server.settings.database, read_only=True)) as db:
            [battle_map] = load_table(db, 1).maps
        return battle_map.tokens

    async def close_in(self, person, actor):
        """Gives the nearest enemy, if it is then in reach."""
        squares = self.squares()
        here = squares[actor.id]
        enemies = [each for each in self.combatants() if each.foe != actor.foe]
        target = min(enemies, key=lambda each: _apart(here, squares[each.id]))
        there = squares[target.id]
        if self.ruleset == "gauntlet" or _apart(here, there) == 1:  # Gauntlet counts no squares
            return target
        free = [each for each in product(range(12), range(6)) if each not in squares.values()]
        near = [each for each in free if _apart(here, each) <= SPEED]
        column, row = min(near, key=lambda each: (_apart(each, there), _apart(here, each)))
        self.count(person, await person.do("move", who=actor.name, to=f"{chr(ord('A') + column)}{row + 1}"))
        return target if _apart(self.squares()[actor.id], there) == 1 else None

    async def strike(self, person, screen, actor, target):
        """Gives what came of it. The foes' screen moves on to the next foe, and so is opened only once."""
        if screen is None or "Other" not in screen.labels:
            screen = await self.tap(person, self.board(), "Attack")
        while "Other" in screen.labels and any(label.startswith("Pass ") for label in screen.labels):
            if f"Pass {actor.name}" in screen.labels:
                break
            screen = await self.tap(person, screen, "Pass ")  # one that could not get into reach
        asked = any(label.startswith(target.name) for label in screen.labels)
        result = await self.tap(person, screen, target.name) if asked else screen
        return Seen([message for message in result.messages if message.flags.ephemeral], None, [])

    async def end_turns(self, person, screen, actors):
        now = {each.id: each.turn.round for each in self.combatants() if each.acting}
        left = [each for each in actors if now.get(each.id) == each.turn.round]
        if len(left) > 1 and (screen is None or "End all their turns" not in screen.labels):
            screen = await self.tap(person, self.board(), "Attack")
        if len(left) > 1:
            await self.tap(person, screen, "End all their turns")
        elif left:
            await self.tap(person, self.board(), "Pass")

    async def visit(self, person, owner):
        while actors := [each for each in self.combatants() if each.acting and each.owner == owner]:
            screen = None
            for actor in actors:
                if self.combatants() and (target := await self.close_in(person, actor)):
                    screen = await self.strike(person, screen, actor, target)
            await self.end_turns(person, screen, actors)

    async def visit_as_player(self, player):
        await self.visit(player, player.id)

    async def visit_as_gm(self):
        await self.visit(self.server.gm, None)


if __name__ == "__main__":
    for name in CHARACTERS:
        asyncio.run(play_and_report(Path.cwd(), ReleasedFight, name, "the first release"))
