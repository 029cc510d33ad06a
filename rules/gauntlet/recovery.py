"""Rests, first aid and potions."""

from rules.actions.combat import Aid, Attack, Rest, Use
from rules.common.corrections import names_of
from rules.common.using import item_to_use, recipient, request_long_rest, require_need, resters, take_effect
from rules.conditions import apply_effect, break_holds, expire
from rules.creature import Creature
from rules.effect import Effect
from rules.errors import RuleError
from rules.gauntlet.harm import heal
from rules.gauntlet.saves import refill_weapons
from rules.gauntlet.spells import cast
from rules.item import ALL_HP
from rules.scene import Scene
from rules.targets import aim, friends
from rules.turns import spend

_POTION_ROUNDS = 6


def rest(scene: Scene, action: Rest) -> None:
    if action.amount is not None:
        raise RuleError("A Gauntlet rest restores all HP, so it takes no amount.")
    resting = resters(scene, action)
    if action.kind == "long":
        if request_long_rest(scene, action, resting):
            return
    elif bleeding := [creature for creature in resting if creature.status == "dying"]:
        if bleeding == resting:
            raise RuleError(f"{names_of(bleeding)} cannot rest while bleeding. Someone must /aid them first.")
        scene.note(f"Still bleeding, and in need of /aid: {names_of(bleeding)}.")
        resting = [creature for creature in resting if creature not in bleeding]
    for creature in resting:
        (_long_rest if action.kind == "long" else _short_rest)(scene, creature)
    if not scene.outcome.events:
        scene.note("There was nothing to recover.")
    scene.announce(f"A {action.kind or 'short'} rest for {names_of(resting)}", "good")


def _short_rest(scene: Scene, creature: Creature) -> None:
    scene.set_hp(creature, creature.max_hp)
    scene.change(creature, "", scene.game.statuses[creature.status], "up")
    creature.status = "up"
    expire(scene, creature, lambda effect: effect.passing and not effect.boosted)
    for spell in creature.items:
        if spell.has("spell") and spell.used:
            spell.used = 0
            scene.change(creature, spell.name, "cast", "ready")


def _long_rest(scene: Scene, creature: Creature) -> None:
    expire(scene, creature, lambda effect: not effect.permanent)
    break_holds(scene, creature)
    _short_rest(scene, creature)
    for stat, full in creature.scores.items():
        scene.set_score(creature, stat, full)
    refill_weapons(scene, [creature])


def aid(scene: Scene, action: Aid) -> None:
    actor = scene.able_actor()
    target = aim(scene, actor, action.target, [other for other in friends(scene, actor) if other.status == "dying"])
    if target.status != "dying":
        advice = "A short rest gets them up." if target.status == "stable" else "To restore HP, /rest or /use a potion."
        raise RuleError(f"{target.name} is not bleeding. {advice}")
    spend(scene, actor, "main")
    target.status = "stable"
    scene.announce(f"{actor.name} stops {target.name}'s bleeding", "good")
    scene.note(f"{target.name} is stable, and gets up after a short rest.")
    if target.turn is None:
        scene.offer(f"{target.name} rests", Rest(who=target.ref))


def use(scene: Scene, action: Use) -> None:
    actor = scene.able_actor()
    item = item_to_use(scene, actor, action)
    if item.attacks:
        scene.run(Attack(who=actor.ref, weapon=item.name, target=action.target, stamp=action.stamp))
        return
    target = recipient(scene, actor, item, action)
    require_need(scene, item, target)
    if item.category != "drink" or target is not actor:
        spend(scene, actor, "main")
    if item.has("spell") and not cast(scene, actor, item):
        return
    if item.heal == ALL_HP:
        heal(scene, target, target.max_hp)
    elif item.heal:
        throw = scene.roll(item.heal, "healing", actor)
        scene.show_roll(item.name, throw, by=actor)
        heal(scene, target, max(0, throw.total))
    if item.boost:
        _boost(scene, target, item.boost)
    take_effect(scene, actor, item, target)


def _boost(scene: Scene, drinker: Creature, stat: str) -> None:
    name = f"{stat.upper()} boosted"
    expire(scene, drinker, lambda effect: effect.name == name, quietly=True)
    before = drinker.current(stat)
    effect = Effect(name=name, boosted=(stat, before))
    if drinker.turn:
        effect.turns = _POTION_ROUNDS
    else:
        effect.ends = ["save", "fight"]
    apply_effect(scene, drinker, effect)
    scene.set_score(drinker, stat, max(before, min(20, before + 10)))
    scene.explain("Potions")
