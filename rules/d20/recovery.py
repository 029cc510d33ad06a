"""Waking, using things, and rest."""

from collections.abc import Sequence

from rules.actions.combat import Aid, Attack, Rest, Use
from rules.bags import part_with
from rules.common.corrections import get_up, names_of
from rules.common.using import (
    is_consumed,
    item_to_use,
    recipient,
    request_long_rest,
    require_need,
    resters,
    take_effect,
)
from rules.conditions import apply_effect, break_holds, expire, expire_named
from rules.creature import Creature
from rules.d20.attacks import count_use
from rules.d20.distances import require_reach, require_touch
from rules.d20.harm import LAST_FAILURE, heal, set_injury, strike
from rules.d20.settings import RATIONS
from rules.effect import PRONE, Effect, Mod
from rules.errors import RuleError
from rules.formula import best_total, plus, read_formula
from rules.item import ALL_HP
from rules.requests import ask, choice
from rules.scene import Scene
from rules.seat import PARTY
from rules.targets import aim, friends
from rules.turns import spend

_GROGGY = Effect(name="groggy", modifiers={Mod.NO_MAIN: 1}, turns=1)
_INJURY_HEALED = 5
_NEEDS = {"food": "hungry", "drink": "thirsty"}


def needing_aid(scene: Scene, actor: Creature) -> list[Creature]:
    return [other for other in friends(scene, actor) if other.status == "stable" or other.because(Mod.CLUMSY)]


def aid(scene: Scene, action: Aid) -> None:
    actor = scene.able_actor()
    target = aim(scene, actor, action.target, needing_aid(scene, actor))
    if target.foe and target.status != "up":
        raise RuleError(f"{target.name} stays out until the GM says otherwise, with /gm set.")
    if target.ko_failures == LAST_FAILURE:
        raise RuleError(f"{target.name} failed three KO saves, and cannot be woken until the fight ends.")
    if target.hp == 0:
        raise RuleError(f"{target.name} needs at least 1 HP to wake: heal them, or wait for their KO save.")
    asleep = target.status != "up"
    if not expire_named(scene, target, PRONE.name) and not asleep:
        raise RuleError(f"{target.name} is neither unconscious nor prone. To heal them, /use something.")
    require_touch(scene, actor, target)
    spend(scene, actor, "bonus")
    if asleep:
        get_up(target)
        if target.turn:
            apply_effect(scene, target, _GROGGY, from_next_turn=True)
            scene.note(f"{target.name} has no main action next turn.")
    scene.announce(f"{actor.name} {'wakes' if asleep else 'helps up'} {target.name}", "good")


def use(scene: Scene, action: Use) -> None:
    actor = scene.able_actor()
    item = item_to_use(scene, actor, action)
    if item.attacks:
        scene.run(
            Attack(who=actor.ref, weapon=item.name, target=action.target, stamp=action.stamp, override=action.override)
        )
        return
    if item.exhausted:
        raise RuleError(f"{item.name} has no uses left until a long rest.")
    target = recipient(scene, actor, item, action)
    if target is not actor:
        require_reach(scene, actor, target, item.range, item.name)
    require_need(scene, item, target)
    spend(scene, actor, item.action or ("main" if item.innate else "bonus"))
    if item.heal:
        _heal_with(
            scene, actor, target, item.name, item.heal if item.heal == ALL_HP else plus(item.heal, item.rank - 1)
        )
    if item.damage:  # something harmful to swallow
        throw = scene.roll(item.damage, "damage", actor)
        scene.show_roll("Damage", throw, by=actor)
        strike(scene, target, max(0, throw.total), item.type)
    if item.category in _NEEDS:
        expire_named(scene, target, _NEEDS[item.category])
        target.fed = sorted({*target.fed, item.category})
    if item.uses and not is_consumed(item):
        count_use(scene, actor, item)
    take_effect(scene, actor, item, target)


def _heal_with(scene: Scene, actor: Creature, target: Creature, label: str, formula: str) -> None:
    """Healing is rolled in a fight, and at its best outside one."""
    formula = str(target.max_hp) if formula == ALL_HP else formula
    if actor.turn or target.turn:
        throw = scene.roll(formula, "healing", actor)
        scene.show_roll(label, throw, by=actor)
        amount = throw.total
    else:
        amount = best_total(formula, scene.stats_of(actor))
        scene.note(f"{label} outside a fight gives its most: {amount}.", actor, once=True)
    heal(scene, target, max(0, amount))


def rest(scene: Scene, action: Rest) -> None:
    resting = resters(scene, action)
    if action.kind == "short":
        _short_rest(scene, action, resting)
        return
    if action.amount is not None:
        raise RuleError("A long rest restores all HP. An amount goes with kind short.")
    if request_long_rest(scene, action, resting):
        return
    for creature in resting:
        set_injury(scene, creature, max(0, creature.injury - _INJURY_HEALED))
        expire(scene, creature, lambda effect: effect.passing)
        break_holds(scene, creature)
        scene.set_hp(creature, creature.max_hp)
        get_up(creature)
        for item in creature.items:
            if item.used and not item.ranged:
                scene.change(creature, f"{item.name} uses", item.uses - item.used, item.uses)
                item.used = 0
        if scene.setting(RATIONS) == "on" and creature.kind == "character":
            _eat_and_drink(scene, creature)
    scene.announce(f"A long rest for {names_of(resting)}", "good")


def _short_rest(scene: Scene, action: Rest, resting: Sequence[Creature]) -> None:
    amount = action.amount and read_formula(action.amount, "the amount", ())
    if not (scene.granted or scene.runs_table):
        wanted = Rest(kind="short", who=resting[0].ref if len(resting) == 1 else PARTY)
        grants = [choice(f"Grant {hp} HP", wanted.but(amount=hp)) for hp in ([amount] if amount else ["2", "5", "10"])]
        scene.announce(f"{names_of(resting)} would like a short rest")
        ask(scene, "A short rest is the GM's to grant.", [*grants, choice("Not now")], for_gm=True)
        return
    if not amount:
        raise RuleError("Say how many HP this short rest restores, as in amount:5.")
    for creature in resting:
        _heal_with(scene, creature, creature, "A short rest", amount)
    scene.announce(f"A short rest for {names_of(resting)}", "good")


def _eat_and_drink(scene: Scene, creature: Creature) -> None:
    for category, want in _NEEDS.items():
        # Nobody means to have their potions for supper.
        plain = [
            i for i in creature.items if i.category == category and not (i.heal or i.cures or i.effect or i.damage)
        ]
        if category in creature.fed:
            creature.fed.remove(category)
        elif plain:
            part_with(scene, creature, min(plain, key=lambda item: item.price))
            expire_named(scene, creature, want)
        else:
            apply_effect(scene, creature, Effect(name=want))
            scene.explain("Food and drink")
