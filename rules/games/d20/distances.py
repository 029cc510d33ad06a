"""The distances that a map enforces. With no map they are the GM's call."""

from collections.abc import Sequence

from rules.actions.combat import Move, Shouted
from rules.core.action import Offer
from rules.core.text import counted, when
from rules.engine.context import Context
from rules.mechanics.tokens import shared_map, squares_apart
from rules.model.creature import Creature
from rules.model.grid import Grid, distance

HEARING, SHOUTING, EXAMINING = 30, 60, 6


def out_of_reach(context: Context, actor: Creature, target: Creature, squares: int, what: str) -> str:
    """Why the target cannot be reached from here, or nothing if it can."""
    battle_map = shared_map(context.table, actor, target)
    if battle_map is None:
        return ""
    here, there = battle_map.tokens[actor.id], battle_map.tokens[target.id]
    if distance(here, there) > squares:
        return f"{target.name} is {counted(distance(here, there), 'square')} away, and {what} reaches {squares}."
    return (
        ""
        if Grid(battle_map.rows).clear_line(here, there)
        else f"A wall stands between {actor.name} and {target.name}."
    )


def require_reach(
    context: Context, actor: Creature, target: Creature, squares: int, what: str, offers: Sequence[Offer] = ()
) -> None:
    if reason := out_of_reach(context, actor, target, squares, what):
        approach = Offer(
            f"Move next to {target.name}", Move(who=actor.ref, to=target.ref, stamp=context.action.stamp), "primary"
        )
        context.forbid(reason, offers=[approach, *offers])


def require_earshot(context: Context, actor: Creature, target: Creature, action: Shouted) -> None:
    apart, carries = squares_apart(context.table, actor, target) or 0, SHOUTING if action.shout else HEARING
    if apart > carries:
        offers = when(apart <= SHOUTING, Offer("Shout it", action.but(shout=True), "primary"))
        voice = "shout" if action.shout else "voice"
        context.forbid(f"{target.name} is {apart} squares away, and a {voice} carries {carries}.", offers=offers)


def require_touch(context: Context, actor: Creature, target: Creature) -> None:
    require_reach(context, actor, target, 1, "an arm")
