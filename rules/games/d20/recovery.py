"""Waking, using things, and rest."""

from collections.abc import Sequence

from rules.actions.combat import Aid, Attack, Rest, Use
from rules.core.errors import RuleError
from rules.engine.context import Context
from rules.engine.seat import PARTY
from rules.features.creatures.resting import request_long_rest, resters
from rules.features.items.using import is_consumed, item_to_use, recipient, require_need, take_effect
from rules.games.d20.attacks import count_use
from rules.games.d20.distances import require_reach, require_touch
from rules.games.d20.harm import LAST_FAILURE, heal, hurt, set_injury
from rules.games.d20.settings import RATIONS
from rules.mechanics.bags import part_with
from rules.mechanics.conditions import apply_effect, break_holds, expire, expire_named, get_up
from rules.mechanics.requests import ask, choice
from rules.mechanics.targets import aim, friends
from rules.mechanics.turns import spend
from rules.model.creature import Creature, names_of
from rules.model.effect import PRONE, Effect, Mod
from rules.model.formula import best_total, plus, read_formula
from rules.model.item import ALL_HP

_GROGGY = Effect(name="groggy", modifiers={Mod.NO_MAIN: 1}, turns=1)
_INJURY_HEALED = 5
_NEEDS = {"food": "hungry", "drink": "thirsty"}


def needing_aid(context: Context, actor: Creature) -> list[Creature]:
    return [other for other in friends(context, actor) if other.status == "stable" or other.has_condition(PRONE.name)]


def aid(context: Context, action: Aid) -> None:
    actor = context.able_actor()
    target = aim(context, actor, action.target, needing_aid(context, actor))
    if target.foe and target.status != "up":
        raise RuleError(f"{target.name} stays out until the GM says otherwise, with /gm set.")
    if target.ko_failures == LAST_FAILURE:
        raise RuleError(f"{target.name} failed three KO saves, and cannot be woken until the fight ends.")
    if target.hp == 0:
        raise RuleError(f"{target.name} needs at least 1 HP to wake: heal them, or wait for their KO save.")
    asleep = target.status != "up"
    if not expire_named(context, target, PRONE.name) and not asleep:
        raise RuleError(f"{target.name} is neither unconscious nor prone. To heal them, /use something.")
    require_touch(context, actor, target)
    spend(context, actor, "bonus")
    if asleep:
        get_up(target)
        if target.turn:
            apply_effect(context, target, _GROGGY, from_next_turn=True)
            context.report.note(f"{target.name} has no main action next turn.")
    context.report.headline(f"{actor.name} {'wakes' if asleep else 'helps up'} {target.name}", "good")


def use(context: Context, action: Use) -> None:
    actor = context.able_actor()
    item = item_to_use(context, actor, action)
    if item.attacks:
        context.run(
            Attack(who=actor.ref, weapon=item.name, target=action.target, stamp=action.stamp, override=action.override)
        )
        return
    if item.exhausted:
        raise RuleError(f"{item.name} has no uses left until a long rest.")
    target = recipient(context, actor, item, action)
    if target is not actor:
        require_reach(context, actor, target, item.range, item.name)
    require_need(context, item, target)
    spend(context, actor, item.action or ("main" if item.innate else "bonus"))
    if item.heal:
        _heal_with(
            context, actor, target, item.name, item.heal if item.heal == ALL_HP else plus(item.heal, item.rank - 1)
        )
    if item.damage:  # something harmful to swallow
        throw = context.roll(item.damage, "damage", actor)
        context.report.show_roll("Damage", throw, by=actor)
        hurt(context, target, max(0, throw.total), item.type)
    if item.category in _NEEDS:
        expire_named(context, target, _NEEDS[item.category])
        target.fed = sorted({*target.fed, item.category})
    if item.uses and not is_consumed(item):
        count_use(context, actor, item)
    take_effect(context, actor, item, target)


def _heal_with(context: Context, actor: Creature, target: Creature, label: str, formula: str) -> None:
    """Healing is rolled in a fight, and at its best outside one."""
    formula = str(target.max_hp) if formula == ALL_HP else formula
    if actor.turn or target.turn:
        throw = context.roll(formula, "healing", actor)
        context.report.show_roll(label, throw, by=actor)
        amount = throw.total
    else:
        amount = best_total(formula, context.stats_of(actor))
        context.report.note(f"{label} outside a fight gives its most: {amount}.", actor, once=True)
    heal(context, target, max(0, amount))


def rest(context: Context, action: Rest) -> None:
    resting = resters(context, action)
    if action.kind == "short":
        _short_rest(context, action, resting)
        return
    if action.amount is not None:
        raise RuleError("A long rest restores all HP. An amount goes with kind short.")
    if request_long_rest(context, action, resting):
        return
    for creature in resting:
        set_injury(context, creature, max(0, creature.injury - _INJURY_HEALED))
        expire(context, creature, lambda effect: effect.passing)
        break_holds(context, creature)
        context.set_hp(creature, creature.max_hp)
        get_up(creature)
        for item in creature.items:
            if item.used and not item.ranged:
                context.report.change(creature, f"{item.name} uses", item.uses - item.used, item.uses)
                item.used = 0
        if context.setting(RATIONS) == "on" and creature.kind == "character":
            _eat_and_drink(context, creature)
    context.report.headline(f"A long rest for {names_of(resting)}", "good")


def _short_rest(context: Context, action: Rest, resting: Sequence[Creature]) -> None:
    amount = action.amount and read_formula(action.amount, "the amount", ())
    if not (context.caller.delegated or context.runs_table):
        wanted = Rest(kind="short", who=resting[0].ref if len(resting) == 1 else PARTY)
        grants = [choice(f"Grant {hp} HP", wanted.but(amount=hp)) for hp in ([amount] if amount else ["2", "5", "10"])]
        context.report.headline(f"{names_of(resting)} would like a short rest")
        ask(context, "A short rest is the GM's to grant.", [*grants, choice("Not now")], for_gm=True)
        return
    if not amount:
        raise RuleError("Say how many HP this short rest restores, as in amount:5.")
    for creature in resting:
        _heal_with(context, creature, creature, "A short rest", amount)
    context.report.headline(f"A short rest for {names_of(resting)}", "good")


def _eat_and_drink(context: Context, creature: Creature) -> None:
    for category, want in _NEEDS.items():
        # Nobody means to have their potions for supper.
        plain = [
            i for i in creature.items if i.category == category and not (i.heal or i.cures or i.effect or i.damage)
        ]
        if category in creature.fed:
            creature.fed.remove(category)
        elif plain:
            part_with(context, creature, min(plain, key=lambda item: item.price))
            expire_named(context, creature, want)
        else:
            apply_effect(context, creature, Effect(name=want))
            context.report.explain("Food and drink")
