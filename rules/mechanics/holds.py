"""One creature holding another. Only the captor records it, so the two sides cannot disagree."""

from rules.core.errors import RuleError
from rules.core.text import listed, when
from rules.engine.context import Context
from rules.mechanics.conditions import expire_named
from rules.mechanics.turns import spend
from rules.model.creature import Creature
from rules.model.effect import Effect
from rules.model.item import Cost


def require_free_hands(context: Context, actor: Creature, target: Creature) -> None:
    if captive := context.table.creatures.get(actor.holding):
        raise RuleError(f"{actor.name} is already holding {captive.name}.")
    if target.holding == actor.id:
        raise RuleError(f"{target.name} is holding {actor.name}. /escape comes first.")
    if target.status != "up":
        raise RuleError(f"{target.name} is down, and needs no holding.")


def release(context: Context, actor: Creature) -> None:
    captive = context.table.creatures.get(actor.holding)
    if captive is None:
        raise RuleError(f"{actor.name} is holding nobody.")
    actor.holding = None
    context.report.headline(f"{actor.name} lets go of {context.mention(captive).name}")


def snares(creature: Creature) -> list[Effect]:
    """The effects that /escape can end: by a save or, for flames, just by the action."""
    return [effect for effect in creature.effects if effect.escape or (effect.ongoing and "aid" in effect.ends)]


def escape_snare(context: Context, actor: Creature, cost: Cost) -> None:
    if not snares(actor):
        raise RuleError(f"Nobody is holding {actor.name}.")
    snare = snares(actor)[0]
    spend(context, actor, cost if snare.escape else "main")
    source = context.table.creatures.get(snare.source)
    if snare.escape and not context.game.combat.saves(context, actor, snare.escape, snare.escape_dc, source):
        context.report.headline(f"{actor.name} is still {snare.name}", "bad")
        return
    expire_named(context, actor, snare.name)
    if not snare.escape:
        context.report.headline(f"{actor.name} beats out the flames", "good")
    else:
        context.report.headline(_freed(context, actor), "good")


def end_escape(context: Context, actor: Creature, escaped: bool) -> None:
    if escaped:
        for captor in context.table.captors(actor):
            captor.holding = None
        context.report.headline(_freed(context, actor), "good")
    else:
        context.report.headline(f"{actor.name} is still held", "bad")


def _freed(context: Context, actor: Creature) -> str:
    still = [*(effect.name for effect in actor.effects if effect.escape), *when(context.table.captors(actor), "held")]
    return f"{actor.name} slips one hold, and is still {listed(still)}" if still else f"{actor.name} breaks free"
