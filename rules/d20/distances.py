"""The distances that a map enforces. With no map they are the GM's call."""

from collections.abc import Sequence

from rules.actions.base import Offer
from rules.actions.combat import Move, Shouted
from rules.creature import Creature
from rules.grid import Grid, distance
from rules.scene import Scene
from rules.text import counted, when
from rules.tokens import shared_map, squares_apart

HEARING, SHOUTING, EXAMINING = 30, 60, 6


def out_of_reach(scene: Scene, actor: Creature, target: Creature, squares: int, what: str) -> str:
    """Why the target cannot be reached from here, or nothing if it can."""
    chart = shared_map(scene.table, actor, target)
    if chart is None:
        return ""
    here, there = chart.tokens[actor.id], chart.tokens[target.id]
    if distance(here, there) > squares:
        return f"{target.name} is {counted(distance(here, there), 'square')} away, and {what} reaches {squares}."
    return "" if Grid(chart.rows).clear_line(here, there) else f"A wall stands between {actor.name} and {target.name}."


def require_reach(
    scene: Scene, actor: Creature, target: Creature, squares: int, what: str, offers: Sequence[Offer] = ()
) -> None:
    if reason := out_of_reach(scene, actor, target, squares, what):
        approach = Offer(
            f"Move next to {target.name}", Move(who=actor.ref, to=target.ref, stamp=scene.action.stamp), "primary"
        )
        scene.forbid(reason, offers=[approach, *offers])


def require_earshot(scene: Scene, actor: Creature, target: Creature, action: Shouted) -> None:
    apart, carries = squares_apart(scene.table, actor, target) or 0, SHOUTING if action.shout else HEARING
    if apart > carries:
        offers = when(apart <= SHOUTING, Offer("Shout it", action.but(shout=True), "primary"))
        voice = "shout" if action.shout else "voice"
        scene.forbid(f"{target.name} is {apart} squares away, and a {voice} carries {carries}.", offers=offers)


def require_touch(scene: Scene, actor: Creature, target: Creature) -> None:
    require_reach(scene, actor, target, 1, "an arm")
