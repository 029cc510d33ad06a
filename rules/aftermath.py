"""What follows from any action, whichever rule it was: the dead leave, bags spill, and turns move on."""

from collections.abc import Sequence

from rules import limits
from rules.actions.combat import Defeat
from rules.actions.fights import EndFight
from rules.bags import drop_loot, spill
from rules.creature import Creature
from rules.outcome import Noted
from rules.records import Fight
from rules.requests import ask, choice, excuse
from rules.scene import Scene
from rules.seat import NEW_CHARACTER
from rules.tokens import place_newcomers
from rules.turns import advance, join, leave


def settle(scene: Scene) -> None:
    table = scene.table
    for creature in scene.fallen:
        if creature.gone:
            _clear_away(scene, creature)
    for creature, fight in scene.joining:
        if not (creature.turn or creature.gone) and len(fight.order) < limits.COMBATANTS:
            scene.note(f"{creature.name} joins the fight.")
            join(scene, fight, [creature])
    for fight in table.fights:
        advance(scene, fight)
    for chart in table.maps:
        place_newcomers(scene, chart)
    for creature in table.creatures:
        if creature.hp > creature.max_hp:
            scene.set_hp(creature, creature.max_hp)
        del creature.effects[: -limits.EFFECTS]
        spill(scene, creature)
    _offer_what_comes_next(scene)


def _clear_away(scene: Scene, creature: Creature) -> None:
    fight = scene.table.fight_of(creature)
    leave(scene, creature)
    excuse(scene.table, creature)
    if chart := scene.table.map_of(creature):
        del chart.tokens[creature.id]
    if creature.status == "dead" and creature.kind != "character" and not creature.secret:
        drop_loot(scene, creature)
    if fight:
        _offer_to_end(scene, fight, foes=creature.foe)
        _offer_defeat(scene, [other for other in scene.table.combatants(fight) if not (other.foe or creature.foe)])


def _offer_what_comes_next(scene: Scene) -> None:
    for creature in scene.fallen:
        if creature.status == "dead" and creature.kind == "character" and NEW_CHARACTER not in scene.offers:
            scene.offers.append(NEW_CHARACTER)
        if creature.gone or creature.status == "up":
            continue
        if not creature.foe:
            _offer_defeat(scene, scene.table.companions(creature))
        elif fight := scene.table.fight_of(creature):
            _offer_to_end(scene, fight, foes=True)


def _offer_to_end(scene: Scene, fight: Fight, *, foes: bool) -> None:
    """A party that is only down gets the choice of defeat instead."""
    side = [other for other in scene.table.combatants(fight) if other.foe == foes]
    if not any(other.status == "up" or not foes for other in side):
        scene.note("No foe is left standing." if foes else "Nobody is left to face the foes.", once=True)
        scene.offer("End fight", EndFight(fight=fight.id), primary=True)


def _offer_defeat(scene: Scene, side: Sequence[Creature]) -> None:
    prompt = "Nobody is left standing. What becomes of them?"
    fallen = [creature.id for creature in side if not creature.gone]
    if fallen and all(creature.status != "up" for creature in side) and Noted(text=prompt) not in scene.outcome.events:
        choices = [
            choice("They come round later", Defeat(fallen=fallen, dead=False)),
            choice("Left for dead", Defeat(fallen=fallen, dead=True)),
        ]
        ask(scene, prompt, choices, for_gm=True)
