"""Saving throws and luck."""

from collections.abc import Iterable

from rules.actions.rolls import Luck, Refill, Save
from rules.core.errors import RuleError
from rules.engine.context import Context
from rules.features.rolls.plain import announce_test, roll_luck, roller, saver
from rules.mechanics.conditions import expire
from rules.mechanics.requests import ask, choice
from rules.model.creature import Creature
from rules.model.effect import Mod
from rules.model.item import Item

_LOCKBOXES = (
    "empty",
    *["locked, with one refill"] * 2,
    "locked, with enough for all",
    "open, with one refill",
    "open, with enough for all",
)


def roll_under(context: Context, score: int, stat: str, creature: Creature | None) -> bool:
    throw = context.roll("d20", f"{stat} save of {creature.name if creature else 'nobody'}")
    passed = throw.total == 1 or (throw.total != 20 and throw.total <= score)
    context.report.show_roll(
        f"{stat.upper()} save", throw, f"vs {score}", "PASS" if passed else "FAIL", by=creature, at=creature
    )
    return passed


def saves(context: Context, creature: Creature, stat: str) -> bool:
    passed = roll_under(context, creature.score(stat) + creature.modifier(Mod.SAVES), stat, creature)
    if creature.turn is None:
        expire(context, creature, lambda effect: "save" in effect.ends)
    return passed


def check_save_options(context: Context, dc: int | None, mode: str | None) -> None:
    if dc is not None or mode is not None:
        raise RuleError("A Gauntlet save has no dc or mode: it is a d20 against your own score.")


def save(context: Context, action: Save) -> None:
    stat = context.stat(action.stat)
    check_save_options(context, action.dc, action.mode)
    if action.score is None:
        actor: Creature | None = saver(context, action)
    else:
        actor = roller(context)
        context.report.note(f"Declared score: {action.score}.", actor)
    passed = (
        saves(context, actor, stat)
        if actor and action.score is None
        else roll_under(context, action.score or 0, stat, actor)
    )
    announce_test(context, action, actor, stat, passed)


def luck(context: Context, action: Luck) -> None:
    if action.lockbox and action.secret:
        raise RuleError("A lock-box is opened for all to see. Leave out secret.")
    total = roll_luck(context, action)
    if not action.lockbox:
        return
    context.report.headline(f"The lock-box is {_LOCKBOXES[total - 1]}", context.report.outcome.tone)
    actor, everyone = roller(context), total in (4, 6)
    if total == 6:
        refill_weapons(context, context.table.characters())
    elif total == 5 and actor and _empty_weapons(actor):
        refill_weapons(context, [actor])
    elif total > 1:
        prompt = "The refill is there for whoever needs it." if total == 5 else "It has to be opened somehow."
        ask(
            context,
            prompt,
            [choice("Take the refill" if total == 5 else "Got it open: refill", Refill(everyone=everyone))],
        )


def refill(context: Context, action: Refill) -> None:
    in_need = [character for character in context.table.characters(context.caller.user) if _empty_weapons(character)]
    if not refill_weapons(context, context.table.characters() if action.everyone else in_need[:1]):
        raise RuleError(f"{'Nobody is' if action.everyone else 'You are not'} out of ammo. The refill will keep.")
    context.report.headline("Ammo is refilled", "good")


def _empty_weapons(creature: Creature) -> list[Item]:
    return [item for item in creature.items if item.ranged and item.used]


def refill_weapons(context: Context, creatures: Iterable[Creature]) -> bool:
    empty = [(creature, weapon) for creature in creatures for weapon in _empty_weapons(creature)]
    for creature, weapon in empty:
        weapon.used = 0
        context.report.change(context.mention(creature), weapon.name, "empty", "loaded")
    return bool(empty)
