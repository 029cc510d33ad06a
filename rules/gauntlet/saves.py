"""Saving throws and luck."""

from collections.abc import Iterable

from rules.actions.rolls import Luck, Refill, Save
from rules.common.rolls import announce_test, roll_luck, roller, saver
from rules.conditions import expire
from rules.creature import Creature
from rules.effect import Mod
from rules.errors import RuleError
from rules.item import Item
from rules.requests import ask, choice
from rules.scene import Scene

_LOCKBOXES = (
    "empty",
    *["locked, with one refill"] * 2,
    "locked, with enough for all",
    "open, with one refill",
    "open, with enough for all",
)


def roll_under(scene: Scene, score: int, stat: str, creature: Creature | None) -> bool:
    throw = scene.roll("d20", f"{stat} save of {creature.name if creature else 'nobody'}")
    passed = throw.total == 1 or (throw.total != 20 and throw.total <= score)
    scene.show_roll(
        f"{stat.upper()} save", throw, f"vs {score}", "PASS" if passed else "FAIL", by=creature, at=creature
    )
    return passed


def saves(scene: Scene, creature: Creature, stat: str) -> bool:
    passed = roll_under(scene, creature.score(stat) + creature.modifier(Mod.SAVES), stat, creature)
    if creature.turn is None:
        expire(scene, creature, lambda effect: "save" in effect.ends)
    return passed


def save(scene: Scene, action: Save) -> None:
    stat = scene.stat(action.stat)
    if action.dc is not None or action.mode is not None:
        raise RuleError("A Gauntlet save has no dc or mode: it is a d20 against your own score.")
    if action.score is None:
        actor: Creature | None = saver(scene, action)
    else:
        actor = roller(scene)
        scene.note(f"Declared score: {action.score}.", actor)
    passed = (
        saves(scene, actor, stat)
        if actor and action.score is None
        else roll_under(scene, action.score or 0, stat, actor)
    )
    announce_test(scene, action, actor, stat, passed)


def luck(scene: Scene, action: Luck) -> None:
    if action.lockbox and action.secret:
        raise RuleError("A lock-box is opened for all to see. Leave out secret.")
    total = roll_luck(scene, action)
    if not action.lockbox:
        return
    scene.announce(f"The lock-box is {_LOCKBOXES[total - 1]}", scene.outcome.tone)
    actor, everyone = roller(scene), total in (4, 6)
    if total == 6:
        refill_weapons(scene, scene.table.characters())
    elif total == 5 and actor and _empty_weapons(actor):
        refill_weapons(scene, [actor])
    elif total > 1:
        prompt = "The refill is there for whoever needs it." if total == 5 else "It has to be opened somehow."
        ask(
            scene,
            prompt,
            [choice("Take the refill" if total == 5 else "Got it open: refill", Refill(everyone=everyone))],
        )


def refill(scene: Scene, action: Refill) -> None:
    in_need = [character for character in scene.table.characters(scene.caller.user) if _empty_weapons(character)]
    if not refill_weapons(scene, scene.table.characters() if action.everyone else in_need[:1]):
        raise RuleError(f"{'Nobody is' if action.everyone else 'You are not'} out of ammo. The refill will keep.")
    scene.announce("Ammo is refilled", "good")


def _empty_weapons(creature: Creature) -> list[Item]:
    return [item for item in creature.items if item.ranged and item.used]


def refill_weapons(scene: Scene, creatures: Iterable[Creature]) -> bool:
    empty = [(creature, weapon) for creature in creatures for weapon in _empty_weapons(creature)]
    for creature, weapon in empty:
        weapon.used = 0
        scene.change(scene.mention(creature), weapon.name, "empty", "loaded")
    return bool(empty)
