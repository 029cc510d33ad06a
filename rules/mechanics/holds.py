"""One creature holding another. Only the captor records it, so the two sides cannot disagree."""

from rules.core.errors import RuleError
from rules.engine.context import Context
from rules.model.creature import Creature


def require_free_hands(context: Context, actor: Creature, target: Creature) -> None:
    if captive := context.table.creatures.get(actor.holding):
        raise RuleError(f"{actor.name} is already holding {captive.name}.")
    if target.holding == actor.id:
        raise RuleError(f"{target.name} is holding {actor.name}. /escape comes first.")
    if target.status != "up":
        raise RuleError(f"{target.name} is down, and needs no holding.")


def require_captors(context: Context, actor: Creature) -> list[Creature]:
    if captors := context.table.captors(actor):
        return captors
    raise RuleError(f"Nobody is holding {actor.name}.")


def end_escape(context: Context, actor: Creature, escaped: bool) -> None:
    if escaped:
        for captor in context.table.captors(actor):
            captor.holding = None
    context.report.headline(
        f"{actor.name} {'breaks free' if escaped else 'is still held'}", "good" if escaped else "bad"
    )


def release(context: Context, actor: Creature) -> None:
    captive = context.table.creatures.get(actor.holding)
    if captive is None:
        raise RuleError(f"{actor.name} is holding nobody.")
    actor.holding = None
    context.report.headline(f"{actor.name} lets go of {context.mention(captive).name}")
