"""Charisma at a distance: taunting, demotivating, intimidating and encouraging."""

from collections.abc import Sequence

from rules.actions.combat import Act, Demotivate, Encourage, Shouted, Taunt
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.core.text import when
from rules.engine.context import Context
from rules.games.d20.checks import attempt, bonus, roll_d20
from rules.mechanics.conditions import apply_effect
from rules.mechanics.orders.moves import upright
from rules.mechanics.targets import aim, friends, opponents
from rules.mechanics.tokens import squares_apart
from rules.mechanics.turns import spend
from rules.model.conditions import INTIMIDATED
from rules.model.creature import Creature
from rules.model.effect import Effect, Mod

ENCOURAGED = Effect(name="encouraged", modifiers={Mod.ADVANTAGE: 1}, ends=["action"])
DEMOTIVATED = Effect(name="demotivated", modifiers={Mod.DISADVANTAGE: 1}, ends=["action"])


HEARING, SHOUTING = 30, 60


def require_earshot(context: Context, actor: Creature, target: Creature, action: Shouted) -> None:
    apart, carries = squares_apart(context.table, actor, target) or 0, SHOUTING if action.shout else HEARING
    if apart > carries:
        offers = when(apart <= SHOUTING, Offer("Shout it", action.but(shout=True), "primary"))
        voice = "shout" if action.shout else "voice"
        context.forbid(f"{target.name} is {apart} squares away, and a {voice} carries {carries}.", offers=offers)


def _address(context: Context, actor: Creature, action: Shouted, likely: Sequence[Creature] | None = None) -> Creature:
    target = aim(context, actor, action.target, upright(opponents(context, actor)) if likely is None else likely)
    if target.status != "up":
        raise RuleError(f"{target.name} is unconscious and cannot hear.")
    require_earshot(context, actor, target, action)
    spend(context, actor, "bonus")
    return target


def _sway(context: Context, actor: Creature, action: Shouted, verb: str) -> Creature | None:
    """Charisma against Charisma; the target, if it loses. A tie resists, and its own 1 or 20 is just a number."""
    target = _address(context, actor, action)
    rolled, edge = attempt(context, actor, "cha", action.mode)
    resisted = roll_d20(context, f"resistance of {target.name}", bonus(target, "cha") + target.modifier(Mod.SAVES))
    won = rolled.reaches(resisted.throw.total + 1)
    context.report.show_roll(
        f"{actor.name}, CHA", rolled.throw, verdict=rolled.verdict("PASS" if won else "FAIL"), by=actor
    )
    context.report.show_roll(
        f"{target.name}, CHA to resist", resisted.throw, verdict="FAIL" if won else "PASS", by=target
    )
    edge.explain(context)
    if won:
        context.report.headline(f"{actor.name} {verb}s {target.name}", "good")
        return target
    context.report.headline(
        f"{actor.name} fails to {verb} {target.name}{': it backfires' if rolled.natural == 1 else ''}", "bad"
    )
    if rolled.natural == 1:
        apply_effect(context, target, ENCOURAGED)
        apply_effect(context, actor, DEMOTIVATED)
    return None


def _through_next_turn(context: Context, target: Creature, effect: Effect) -> None:
    """Outside a fight there are no turns, so it lasts for one roll."""
    in_fight = target.turn or any(creature is target for creature, _ in context.pending.joining)
    expiry = {"turns": 1, "ends": [] if in_fight else ["action"]}
    apply_effect(context, target, effect.model_copy(update=expiry), from_next_turn=True)


def taunt(context: Context, action: Taunt) -> None:
    actor = context.able_actor()
    if target := _sway(context, actor, action, "taunt"):
        _through_next_turn(context, target, Effect(name="taunted", taunter=actor.id))
        context.report.explain("Taunt")


def demotivate(context: Context, action: Demotivate) -> None:
    if target := _sway(context, context.able_actor(), action, "demotivate"):
        apply_effect(context, target, DEMOTIVATED)


def intimidate(context: Context, actor: Creature, action: Act) -> None:
    if target := _sway(context, actor, action, "intimidate"):
        _through_next_turn(context, target, INTIMIDATED)


def encourage(context: Context, action: Encourage) -> None:
    actor = context.able_actor()
    target = _address(context, actor, action, [friend for friend in friends(context, actor) if friend.status == "up"])
    apply_effect(context, target, ENCOURAGED)
    context.report.headline(f"{actor.name} encourages {target.name}", "good")
