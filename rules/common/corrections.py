"""The GM's hand: damage, healing, numbers and conditions, set directly."""

from collections.abc import Iterable, Sequence

from rules import limits
from rules.actions.base import Right
from rules.actions.combat import Defeat
from rules.actions.creatures import Damage, Heal, SetCondition, SetField
from rules.common.characters import claim_name
from rules.common.fields import field_names, read_field, write_field
from rules.common.fights import close_fight
from rules.common.foes import group_of
from rules.conditions import apply_effect, expire_named, fall
from rules.creature import Creature
from rules.dice.syntax import STATS
from rules.effect import CONDITIONS, condition, damage_type, describe_modifiers
from rules.errors import RuleError
from rules.formula import read_formula
from rules.item import ALL_HP
from rules.names import fold, pick, ranked
from rules.outcome import Rolled
from rules.scene import Scene
from rules.seat import PARTY
from rules.text import counted, listed


def subjects(scene: Scene, who: str | None) -> list[Creature]:
    return _permitted(scene, scene.find_all(who or ""))


def _permitted(scene: Scene, creatures: list[Creature]) -> list[Creature]:
    scene.require(Right.TABLE)
    if len({creature.secret for creature in creatures}) > 1:
        raise RuleError("The table must not hear of a secret foe. Name it in a command of its own.")
    for creature in creatures:
        if not (scene.controls(creature) or scene.caller.manages_server):
            raise RuleError(f"With no GM, only {creature.name}'s player or someone with Manage Server can do that.")
    return creatures


def names_of(creatures: Iterable[Creature]) -> str:
    return listed((creature.name for creature in creatures), most=4)


def roll_amount(scene: Scene, text: str, label: str, creatures: Sequence[Creature]) -> int:
    throw = scene.roll(read_formula(text, label, ()), label)
    foe = next((creature for creature in creatures if creature.foe), None)
    scene.tell(Rolled(label=label.capitalize(), working=throw.working, total=throw.total), foe)
    return max(0, throw.total)


def damage(scene: Scene, action: Damage) -> None:
    victims, kind = subjects(scene, action.who), damage_type(action.type) if action.type else ""
    amount = roll_amount(scene, action.amount, "damage", victims)
    for victim in victims:
        if not victim.gone:
            scene.game.hurt(scene, victim, amount, kind)
    scene.announce(f"{f'{kind} damage'.strip().capitalize()} to {names_of(victims)}", "bad")
    for victim in victims:
        if victim.status != "up":
            scene.note(f"{victim.name} is {scene.game.statuses[victim.status]}.", once=True)


def heal(scene: Scene, action: Heal) -> None:
    patients = subjects(scene, action.who)
    whole = fold(action.amount) in (ALL_HP, "full")
    amount = limits.NUMBER * 2 if whole else roll_amount(scene, action.amount, "healing", patients)
    for patient in patients:
        scene.game.heal(scene, patient, amount)
    scene.announce(f"Healing for {names_of(patients)}", "good")


def set_field(scene: Scene, action: SetField) -> None:
    spelling = fold(action.field).replace(" ", "_").replace("armor", "armour")
    spelling = {long: short for short, long in STATS.items()}.get(spelling, spelling)
    name = pick(spelling, field_names(scene.game), f"{scene.game.title} has no field {{}}.")
    if action.group:
        creatures = _permitted(scene, group_of(scene, scene.subject(action.who)))
    elif name == "status" and fold(action.who or "") != PARTY:  # the one field that the dead have
        creatures = _permitted(scene, [scene.subject(action.who)])
    else:
        creatures = subjects(scene, action.who)
    for creature in creatures:
        scene.watch(creature)
        before = read_field(scene.game, creature, name)
        if name == "status":
            _set_status(scene, creature, action.value)
        else:
            write_field(scene.game, creature, name, action.value)
        label = name.replace("_", " ")
        scene.change(
            creature, label.upper() if len(name) <= 3 else label, before, read_field(scene.game, creature, name)
        )
        scene.game.reckon(scene, creature)
    scene.announce(f"Correction to {names_of(creatures)}")


def _set_status(scene: Scene, creature: Creature, text: str) -> None:
    statuses = {word: status for status, word in scene.game.statuses.items()}
    status = statuses[pick(text, statuses, "There is no status {}.")]
    if creature.gone and status != "dead":
        claim_name(scene, creature.name)
        creature.retired = False
        creature.set_current("str", max(1, creature.current("str")))
    if status == "up":
        get_up(creature)
    else:
        fall(scene, creature, status)


def get_up(creature: Creature) -> None:
    creature.status, creature.ko_failures, creature.hp = "up", 0, max(1, creature.hp)


def set_condition(scene: Scene, action: SetCondition) -> None:
    creatures = subjects(scene, action.who)
    effect = condition(action.name, action.modifiers, action.rounds)
    if action.permanent:
        effect.permanent, effect.turns, effect.ends = True, None, []
    if action.remove:
        present = [old.name for creature in creatures for old in creature.effects]
        name = pick(action.name, present, "There is no condition {} to remove.")
        for creature in creatures:
            expire_named(scene, creature, name)
        scene.announce(f"No longer {name}: {names_of(creatures)}", "good")
        return
    for creature in creatures:
        if len(creature.effects) >= limits.EFFECTS:
            raise RuleError(f"{creature.name} has {limits.EFFECTS} conditions, which is the limit. Remove one first.")
        apply_effect(scene, creature, effect)
        if effect.modifiers:
            scene.note(f"Effect: {describe_modifiers(effect.modifiers)}.", creature, once=True)
    if not effect.modifiers and (near := ranked(action.name, CONDITIONS)):
        scene.note(f"This is a label with no effect. The rules know one called {near[0]}.")
    if action.rounds and not action.permanent:
        scene.note(f"It lasts {counted(action.rounds, 'round')} of a fight, or until a rest.")
    scene.announce(f"{names_of(creatures)}: {effect.name}")


def defeat(scene: Scene, action: Defeat) -> None:
    found = map(scene.table.creatures.get, action.fallen)
    fallen = [scene.mention(c) for c in found if c and not c.gone and c.status != "up"]
    if not fallen:
        raise RuleError("None of them is down any more.")
    fight = scene.table.fight_of(fallen[0])
    for creature in fallen:
        if action.dead:
            fall(scene, creature, "dead")
        else:
            scene.set_hp(creature, max(1, creature.hp))
            get_up(creature)
    if fight:
        close_fight(scene, fight)
        scene.note("The fight is over.")
    fate = "Left for dead" if action.dead else "Coming round, much later"
    scene.announce(f"{fate}: {names_of(fallen)}", "bad" if action.dead else "good")
