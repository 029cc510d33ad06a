"""Damage: off HP, then off STR, then a save against critical damage."""

from rules.actions.combat import Aid
from rules.conditions import after_guards, fall
from rules.creature import Creature
from rules.effect import Mod
from rules.gauntlet.saves import saves
from rules.gauntlet.settings import ARMOUR_VALUE
from rules.scene import Scene

_MOST_ARMOUR = 3


def armour_of(scene: Scene, creature: Creature) -> int:
    worn = sum(item.armour for item in creature.items) * int(scene.setting(ARMOUR_VALUE))
    return max(0, min(_MOST_ARMOUR, creature.armour + worn + creature.modifier(Mod.ARMOUR)))


def hurt(scene: Scene, victim: Creature, amount: int, kind: str, *, lethal: bool = False) -> None:
    """Deal damage that armour has already been taken from. A stat as its kind comes straight off that score."""
    scene.watch(victim)
    amount = after_guards(scene, victim, amount, kind)
    if kind in ("dex", "wil"):
        lose_score(scene, victim, kind, amount)
        return
    absorbed = min(amount, victim.hp) if victim.status == "up" and kind != "str" else 0
    scene.set_hp(victim, victim.hp - absorbed)
    if amount == absorbed:
        return
    scene.set_score(victim, "str", victim.current("str") - (amount - absorbed))
    if victim.current("str") == 0:
        fall(scene, victim, "dead")
    elif victim.status != "up":
        fall(scene, victim, "dying")
    elif not saves(scene, victim, "str"):
        critical_damage(scene, victim, lethal=lethal)


def critical_damage(scene: Scene, victim: Creature, *, lethal: bool) -> None:
    if victim.foe or lethal:
        fall(scene, victim, "dead")
    else:
        fall(scene, victim, "dying")
        scene.note(f"{victim.name} is unconscious and bleeding, and needs someone's /aid.")
        scene.offer(f"Aid {victim.name}", Aid(target=victim.ref))
    scene.explain("Critical damage")


def lose_score(scene: Scene, victim: Creature, stat: str, amount: int) -> None:
    scene.set_score(victim, stat, victim.current(stat) - amount)
    reckon(scene, victim)


def heal(scene: Scene, patient: Creature, amount: int) -> None:
    scene.set_hp(patient, patient.hp + amount)


def reckon(scene: Scene, creature: Creature) -> None:
    if creature.gone:
        return
    if creature.current("str") == 0:
        fall(scene, creature, "dead")
        scene.note(f"{creature.name} is dead.")
    elif creature.status == "up" and creature.helpless:
        scene.note(f"{creature.name} is {creature.helpless}.")
