"""Attacks, which always hit."""

from rules.actions.base import Offer
from rules.actions.combat import Attack
from rules.bags import part_with
from rules.conditions import apply_effect, taunter_of, trigger
from rules.creature import Creature
from rules.effect import Mod
from rules.errors import RuleError
from rules.formula import best_total, plus
from rules.gauntlet.harm import armour_of, hurt
from rules.gauntlet.settings import AMMO
from rules.gauntlet.spells import cast
from rules.item import Item
from rules.journal import Throw
from rules.scene import Scene
from rules.targets import attack_edge, attack_target, attack_verb, choose_weapon, offer_next_blow
from rules.text import when
from rules.turns import spend

UNARMED = Item(name="Unarmed", category="weapon", damage="d4", properties=["natural"])
_FATES = {"up": "", "dying": ": critical damage", "stable": "", "dead": ": it dies"}


def attack(scene: Scene, action: Attack) -> None:
    if action.part or action.ammo:
        raise RuleError("Gauntlet has no aimed attacks or kinds of ammo. The nearest thing is mode enhanced.")
    actor = scene.able_actor()
    target = attack_target(scene, actor, action)
    ready = [item for item in actor.items if item.attacks and not _empty(scene, item)]
    ready.sort(key=lambda item: (bool(item.used), not item.equipped))
    weapon = choose_weapon(scene, actor, action.weapon, UNARMED, ready)
    if _empty(scene, weapon):
        others = [Offer(f"Use {item.name}", action.but(weapon=item.name)) for item in (*ready, UNARMED)]
        raise RuleError(f"{weapon.name} is out of ammo. /roll luck with lockbox may find more.", others)
    edge = attack_edge(scene, actor, target, action.mode)
    edge.hinders += when(scene.table.captors(actor), "held")
    spend(scene, actor, "main")
    scene.action = action.but(who=actor.ref, target=target and target.ref, weapon=weapon.name)
    if weapon.has("spell") and not cast(scene, actor, weapon):
        return

    dice = {1: "2d6", 0: weapon.damage, -1: "d3"}[edge.sign]
    throw = scene.roll(plus(dice, actor.modifier(Mod.DAMAGE)), "damage", actor)
    armour = armour_of(scene, target) if target else 0
    amount = max(0, throw.total - armour)
    scene.show_roll(weapon.name, throw, f"− armour {armour} = {amount}" if armour else "", by=actor, at=target)
    edge.explain(scene)
    if taunter_of(scene.table, actor) is not target:
        trigger(scene, actor, "attack")
    striker = f"{actor.name}'s {weapon.name.lower()}" if weapon.has("companion") else actor.name
    if target:
        trigger(scene, target, "attacked")
        _land(scene, actor, weapon, target, amount)
        scene.announce(f"{striker} {attack_verb(weapon)} {target.name}{_fate(target)}", "good" if target.foe else "bad")
        offer_next_blow(scene, actor, target)
    else:
        scene.announce(f"{striker} rolls {amount} damage")
    _use_up(scene, actor, weapon, throw, plain=edge.sign == 0)


def _land(scene: Scene, actor: Creature, weapon: Item, target: Creature, amount: int) -> None:
    hurt(scene, target, amount, weapon.type, lethal=actor.lethal)
    if weapon.effect and not target.gone:
        apply_effect(scene, target, weapon.effect)


def _fate(target: Creature) -> str:
    return f": {target.name} dies" if target.status == "dead" and not target.foe else _FATES[target.status]


def _empty(scene: Scene, weapon: Item) -> bool:
    return weapon.ranged and bool(weapon.used) and scene.setting(AMMO) != "off"


def _use_up(scene: Scene, actor: Creature, weapon: Item, throw: Throw, *, plain: bool) -> None:
    if weapon.has("one use"):
        part_with(scene, actor, weapon)
        return
    counts = scene.setting(AMMO) == "on" or (plain and scene.setting(AMMO) == "plain")
    if counts and weapon.ranged and not weapon.innate and throw.total == best_total(throw.dice, scene.stats_of(actor)):
        weapon.used, scene.out_of_ammo = 1, True
        scene.note(f"Top roll: {weapon.name} is out of ammo.")
        scene.explain("Ammo")
