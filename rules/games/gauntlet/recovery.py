"""Rests, first aid and potions."""

from rules.actions.combat import Aid, Attack, Rest, Use
from rules.core.errors import RuleError
from rules.engine.context import Context
from rules.features.creatures.resting import request_long_rest, resters
from rules.features.items.using import item_to_use, recipient, require_need, take_effect
from rules.games.gauntlet.harm import heal
from rules.games.gauntlet.saves import refill_weapons
from rules.games.gauntlet.spells import cast
from rules.mechanics.conditions import apply_effect, break_holds, expire
from rules.mechanics.targets import aim, friends
from rules.mechanics.turns import spend
from rules.model.creature import Creature, names_of
from rules.model.effect import Effect
from rules.model.item import ALL_HP

_POTION_ROUNDS = 6


def rest(context: Context, action: Rest) -> None:
    if action.amount is not None:
        raise RuleError("A Gauntlet rest restores all HP, so it takes no amount.")
    resting = resters(context, action)
    if action.kind == "long":
        if request_long_rest(context, action, resting):
            return
    elif bleeding := [creature for creature in resting if creature.status == "dying"]:
        if bleeding == resting:
            raise RuleError(f"{names_of(bleeding)} cannot rest while bleeding. Someone must /aid them first.")
        context.report.note(f"Still bleeding, and in need of /aid: {names_of(bleeding)}.")
        resting = [creature for creature in resting if creature not in bleeding]
    for creature in resting:
        (_long_rest if action.kind == "long" else _short_rest)(context, creature)
    if not context.report.outcome.events:
        context.report.note("There was nothing to recover.")
    context.report.headline(f"A {action.kind or 'short'} rest for {names_of(resting)}", "good")


def _short_rest(context: Context, creature: Creature) -> None:
    context.set_hp(creature, creature.max_hp)
    context.report.change(creature, "", context.game.statuses[creature.status], "up")
    creature.status = "up"
    expire(context, creature, lambda effect: effect.passing and not effect.boosted)
    for spell in creature.items:
        if spell.has("spell") and spell.used:
            spell.used = 0
            context.report.change(creature, spell.name, "cast", "ready")


def _long_rest(context: Context, creature: Creature) -> None:
    expire(context, creature, lambda effect: not effect.permanent)
    break_holds(context, creature)
    _short_rest(context, creature)
    for stat, full in creature.scores.items():
        context.set_score(creature, stat, full)
    refill_weapons(context, [creature])


def aid(context: Context, action: Aid) -> None:
    actor = context.able_actor()
    target = aim(context, actor, action.target, [other for other in friends(context, actor) if other.status == "dying"])
    if target.status != "dying":
        advice = "A short rest gets them up." if target.status == "stable" else "To restore HP, /rest or /use a potion."
        raise RuleError(f"{target.name} is not bleeding. {advice}")
    spend(context, actor, "main")
    target.status = "stable"
    context.report.headline(f"{actor.name} stops {target.name}'s bleeding", "good")
    context.report.note(f"{target.name} is stable, and gets up after a short rest.")
    if target.turn is None:
        context.report.offer(f"{target.name} rests", Rest(who=target.ref))


def use(context: Context, action: Use) -> None:
    actor = context.able_actor()
    item = item_to_use(context, actor, action)
    if item.attacks:
        context.run(Attack(who=actor.ref, weapon=item.name, target=action.target, stamp=action.stamp))
        return
    target = recipient(context, actor, item, action)
    require_need(context, item, target)
    if item.category != "drink" or target is not actor:
        spend(context, actor, "main")
    if item.has("spell") and not cast(context, actor, item):
        return
    if item.heal == ALL_HP:
        heal(context, target, target.max_hp)
    elif item.heal:
        throw = context.roll(item.heal, "healing", actor)
        context.report.show_roll(item.name, throw, by=actor)
        heal(context, target, max(0, throw.total))
    if item.boost:
        _boost(context, target, item.boost)
    take_effect(context, actor, item, target)


def _boost(context: Context, drinker: Creature, stat: str) -> None:
    name = f"{stat.upper()} boosted"
    expire(context, drinker, lambda effect: effect.name == name, quietly=True)
    before = drinker.current(stat)
    effect = Effect(name=name, boosted=(stat, before))
    if drinker.turn:
        effect.turns = _POTION_ROUNDS
    else:
        effect.ends = ["save", "fight"]
    apply_effect(context, drinker, effect)
    context.set_score(drinker, stat, max(before, min(20, before + 10)))
    context.report.explain("Potions")
