"""Damage, knockouts, injuries and healing."""

from rules.actions.combat import Aid
from rules.conditions import after_guards, fall
from rules.creature import Creature
from rules.d20.checks import bonus, roll_d20
from rules.d20.settings import CAPTURE_DAMAGE, KO_BONUS
from rules.scene import Scene
from rules.text import listed

_INJURIES = (10, 20, 30, 50)  # by the number of failed KO saves
_KO_TARGET = 11
LAST_FAILURE = 3


def strike(scene: Scene, target: Creature, amount: int, kind: str) -> None:
    """Damage that is shared through a hold, then cut by each victim's own resistance."""
    hold = scene.table.hold(target)
    if len(hold) > 1 and amount:
        scene.note(f"The hold shares the damage: {listed(victim.name for victim in hold)}.")
        scene.explain("Capture")
    for victim in hold:
        whole = len(hold) == 1 or (victim is target and scene.setting(CAPTURE_DAMAGE) == "splash")
        scene.watch(scene.mention(victim))
        _wound(scene, victim, after_guards(scene, victim, amount if whole else amount // 2, kind))


def _wound(scene: Scene, victim: Creature, amount: int) -> None:
    if amount <= 0:
        return
    if victim.kind == "npc" and victim.status != "up":
        fall(scene, victim, "dead")
    scene.set_hp(victim, 0 if victim.gone else victim.hp - amount)
    reckon(scene, victim)


def reckon(scene: Scene, creature: Creature) -> None:
    if creature.gone:
        return
    if creature.hp > 0:
        if creature.status == "dying":
            creature.status = "stable"
            scene.note(f"{creature.name} is stable, and needs someone's /aid to wake.")
            scene.offer(f"Wake {creature.name}", Aid(target=creature.ref))
        return
    if creature.foe:
        fall(scene, creature, "dead" if creature.kind == "minion" else "stable")
    elif creature.status != "dying" and creature.ko_failures < LAST_FAILURE:
        fall(scene, creature, "dying")
        creature.ko_failures = 0
        scene.note(f"{creature.name} is knocked out.")
        scene.explain("Knockout")
        _injure(scene, creature)
    if creature.turn is None:
        finish_ko_saves(scene, creature)


def _injure(scene: Scene, creature: Creature) -> None:
    """The worse of the old injury and the new one stays."""
    set_injury(scene, creature, max(creature.injury, _INJURIES[creature.ko_failures]))


def set_injury(scene: Scene, creature: Creature, injury: int) -> None:
    before, creature.injury = (creature.injury, creature.max_hp), injury
    scene.change(creature, "injury", f"{before[0]}%", f"{injury}%")
    scene.change(creature, "max HP", before[1], creature.max_hp)


def ko_save(scene: Scene, creature: Creature) -> None:
    if creature.status != "dying":
        return
    added = bonus(creature, "con") if scene.setting(KO_BONUS) == "con" else 0
    rolled = roll_d20(scene, f"KO save of {creature.name}", added)
    passed = rolled.reaches(_KO_TARGET)
    scene.show_roll(
        f"{scene.mention(creature).name}, KO save", rolled.throw, f"vs {_KO_TARGET}", "PASS" if passed else "FAIL"
    )
    if passed:
        scene.set_hp(creature, 1)
        reckon(scene, creature)
        return
    creature.ko_failures += 1
    _injure(scene, creature)
    if creature.ko_failures == LAST_FAILURE:
        creature.status = "stable"
        if creature.turn:
            scene.note(f"{creature.name} cannot be woken until the fight ends.")


def finish_ko_saves(scene: Scene, creature: Creature) -> None:
    """Outside a fight there are no turns to wait for."""
    while creature.status == "dying":
        ko_save(scene, creature)
    if creature.ko_failures == LAST_FAILURE:
        creature.ko_failures = 0
        scene.set_hp(creature, max(1, creature.hp))
        scene.note(f"{creature.name} can now be woken with /aid.")


def heal(scene: Scene, patient: Creature, amount: int) -> None:
    if patient.status != "up":
        amount //= 2
        scene.note(f"{patient.name} is unconscious: half healing.")
    scene.set_hp(patient, patient.hp + amount)
    if patient.hp:
        reckon(scene, patient)
