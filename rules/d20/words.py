"""Charisma at a distance: taunting, demotivating, intimidating and encouraging."""

from collections.abc import Sequence

from rules.actions.combat import Act, Demotivate, Encourage, Shouted, Taunt
from rules.conditions import apply_effect
from rules.creature import Creature
from rules.d20.checks import attempt, bonus, roll_d20
from rules.d20.distances import require_earshot
from rules.effect import INTIMIDATED, Effect, Mod
from rules.errors import RuleError
from rules.scene import Scene
from rules.targets import aim, friends
from rules.turns import spend

ENCOURAGED = Effect(name="encouraged", modifiers={Mod.ADVANTAGE: 1}, ends=["action"])
DEMOTIVATED = Effect(name="demotivated", modifiers={Mod.DISADVANTAGE: 1}, ends=["action"])


def _address(scene: Scene, actor: Creature, action: Shouted, likely: Sequence[Creature] | None = None) -> Creature:
    target = aim(scene, actor, action.target, likely)
    if target.status != "up":
        raise RuleError(f"{target.name} is unconscious and cannot hear.")
    require_earshot(scene, actor, target, action)
    spend(scene, actor, "bonus")
    return target


def _sway(scene: Scene, actor: Creature, action: Shouted, verb: str) -> Creature | None:
    """Charisma against Charisma; the target, if it loses. A tie resists, and its own 1 or 20 is just a number."""
    target = _address(scene, actor, action)
    rolled, edge = attempt(scene, actor, "cha", action.mode)
    resisted = roll_d20(scene, f"resistance of {target.name}", bonus(target, "cha") + target.modifier(Mod.SAVES))
    won = rolled.reaches(resisted.throw.total + 1)
    scene.show_roll(f"{actor.name}, CHA", rolled.throw, verdict=rolled.verdict("PASS" if won else "FAIL"), by=actor)
    scene.show_roll(f"{target.name}, CHA", resisted.throw, verdict="gives way" if won else "holds firm", by=target)
    edge.explain(scene)
    if won:
        scene.announce(f"{actor.name} {verb}s {target.name}", "good")
        return target
    scene.announce(
        f"{actor.name} fails to {verb} {target.name}{': it backfires' if rolled.natural == 1 else ''}", "bad"
    )
    if rolled.natural == 1:
        apply_effect(scene, target, ENCOURAGED)
        apply_effect(scene, actor, DEMOTIVATED)
    return None


def _through_next_turn(scene: Scene, target: Creature, effect: Effect) -> None:
    """Outside a fight there are no turns, so it lasts for one roll."""
    in_fight = target.turn or any(creature is target for creature, _ in scene.joining)
    expiry = {"turns": 1, "ends": [] if in_fight else ["action"]}
    apply_effect(scene, target, effect.model_copy(update=expiry), from_next_turn=True)


def taunt(scene: Scene, action: Taunt) -> None:
    actor = scene.able_actor()
    if target := _sway(scene, actor, action, "taunt"):
        _through_next_turn(scene, target, Effect(name="taunted", taunter=actor.id))
        scene.explain("Taunt")


def demotivate(scene: Scene, action: Demotivate) -> None:
    if target := _sway(scene, scene.able_actor(), action, "demotivate"):
        apply_effect(scene, target, DEMOTIVATED)


def intimidate(scene: Scene, actor: Creature, action: Act) -> None:
    if target := _sway(scene, actor, action, "intimidate"):
        _through_next_turn(scene, target, INTIMIDATED)


def encourage(scene: Scene, action: Encourage) -> None:
    actor = scene.able_actor()
    target = _address(scene, actor, action, [friend for friend in friends(scene, actor) if friend.status == "up"])
    apply_effect(scene, target, ENCOURAGED)
    scene.announce(f"{actor.name} encourages {target.name}", "good")
