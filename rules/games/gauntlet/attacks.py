"""Attacks, which always hit."""

from rules.actions.combat import Attack
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.core.text import when
from rules.engine.context import Context
from rules.games.gauntlet.harm import armour_of, hurt
from rules.games.gauntlet.settings import AMMO
from rules.games.gauntlet.spells import cast
from rules.mechanics.bags import part_with
from rules.mechanics.conditions import apply_effect, taunter_of, trigger
from rules.mechanics.targets import attack_edge, attack_target, attack_verb, choose_weapon, offer_next_blow
from rules.mechanics.turns import spend
from rules.model.creature import Creature
from rules.model.effect import Mod
from rules.model.formula import best_total, plus
from rules.model.item import Item
from rules.model.journal import Throw

UNARMED = Item(name="Unarmed", category="weapon", damage="d4", properties=["natural"])
_FATES = {"up": "", "dying": ": critical damage", "stable": "", "dead": ": it dies"}


def attack(context: Context, action: Attack) -> None:
    if action.part or action.ammo:
        raise RuleError("Gauntlet has no aimed attacks or kinds of ammo. The nearest thing is mode enhanced.")
    actor = context.able_actor()
    target = attack_target(context, actor, action)
    ready = [item for item in actor.items if item.attacks and not lacks_ammo(context, actor, item)]
    ready.sort(key=lambda item: (bool(item.used), not item.equipped))
    weapon = choose_weapon(context, actor, action.weapon, UNARMED, ready)
    if lacks_ammo(context, actor, weapon):
        others = [Offer(f"Use {item.name}", action.but(weapon=item.name)) for item in (*ready, UNARMED)]
        raise RuleError(f"{weapon.name} is out of ammo. /roll luck with lockbox may find more.", others)
    edge = attack_edge(context, actor, target, action.mode)
    edge.hinders += when(context.table.captors(actor), "held")
    spend(context, actor, "main")
    context.report.action = action.but(who=actor.ref, target=target and target.ref, weapon=weapon.name)
    if weapon.has("spell") and not cast(context, actor, weapon):
        return

    dice = {1: "2d6", 0: weapon.damage, -1: "d3"}[edge.sign]
    throw = context.roll(plus(dice, actor.modifier(Mod.DAMAGE)), "damage", actor)
    armour = armour_of(context, target) if target else 0
    amount = max(0, throw.total - armour)
    context.report.show_roll(weapon.name, throw, f"− armour {armour} = {amount}" if armour else "", by=actor, at=target)
    edge.explain(context)
    if taunter_of(context.table, actor) is not target:
        trigger(context, actor, "attack")
    striker = f"{actor.name}'s {weapon.name.lower()}" if weapon.has("companion") else actor.name
    if target:
        trigger(context, target, "attacked")
        _land(context, actor, weapon, target, amount)
        context.report.headline(
            f"{striker} {attack_verb(weapon)} {target.name}{_fate(target)}", "good" if target.foe else "bad"
        )
        offer_next_blow(context, actor, target)
    else:
        context.report.headline(f"{striker} rolls {amount} damage")
    _use_up(context, actor, weapon, throw, plain=edge.sign == 0)


def _land(context: Context, actor: Creature, weapon: Item, target: Creature, amount: int) -> None:
    hurt(context, target, amount, weapon.type, lethal=actor.lethal)
    if weapon.effect and not target.gone:
        apply_effect(context, target, weapon.effect)


def _fate(target: Creature) -> str:
    return f": {target.name} dies" if target.status == "dead" and not target.foe else _FATES[target.status]


def lacks_ammo(context: Context, owner: Creature, weapon: Item) -> bool:
    return weapon.ranged and bool(weapon.used) and context.setting(AMMO) != "off"


def _use_up(context: Context, actor: Creature, weapon: Item, throw: Throw, *, plain: bool) -> None:
    if weapon.has("one use"):
        part_with(context, actor, weapon)
        return
    counts = context.setting(AMMO) == "on" or (plain and context.setting(AMMO) == "plain")
    if (
        counts
        and weapon.ranged
        and not weapon.innate
        and throw.total == best_total(throw.dice, context.stats_of(actor))
    ):
        weapon.used = 1
        context.report.note(f"Top roll: {weapon.name} is out of ammo.")
        context.report.explain("Ammo")
