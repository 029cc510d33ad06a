"""What follows from any action, whichever rule it was: the dead leave, bags spill, and turns move on."""

from collections.abc import Sequence

from rules.actions.combat import Defeat
from rules.actions.fights import EndFight
from rules.core import limits
from rules.engine.context import Context
from rules.engine.seat import NEW_CHARACTER
from rules.engine.table import Table
from rules.mechanics.bags import drop_loot, spill
from rules.mechanics.requests import ask, choice, excuse
from rules.mechanics.tokens import place_newcomers
from rules.mechanics.turns import advance, join, leave
from rules.model.creature import Creature
from rules.model.outcome import Noted
from rules.model.records import Fight


def settle(context: Context) -> None:
    table = context.table
    for creature in context.pending.fallen:
        if creature.gone:
            _clear_away(context, creature)
    for creature, fight in context.pending.joining:
        if not (creature.turn or creature.gone) and len(fight.order) < limits.COMBATANTS:
            context.report.note(f"{creature.name} joins the fight.")
            join(context, fight, [creature])
    touched = _touched_fights(table)
    for fight in touched:
        advance(context, fight)
    for battle_map in table.maps:
        fought_there = table.fight_in(battle_map.place)
        if fought_there is None or fought_there in touched or battle_map.place == context.caller.place:
            place_newcomers(context, battle_map)
    for creature in table.creatures.loaded():
        if creature.hp > creature.max_hp:
            context.set_hp(creature, creature.max_hp)
        del creature.effects[: -limits.EFFECTS]
        spill(context, creature)
    _offer_what_comes_next(context)


def _touched_fights(table: Table) -> list[Fight]:
    """Those that this action can have moved on. The others' combatants need not even be read."""
    fights = list(table.fights)
    if not fights or any(map(table.members.has_changed, table.members.loaded())):  # someone is away, or back
        return fights
    involved = {creature.turn.fight for creature in table.creatures.loaded() if creature.turn}
    return [fight for fight in fights if fight.id in involved or table.fights.has_changed(fight)]


def _clear_away(context: Context, creature: Creature) -> None:
    fight = context.table.fight_of(creature)
    leave(context, creature)
    excuse(context.table, creature)
    if battle_map := context.table.map_of(creature):
        del battle_map.tokens[creature.id]
    if creature.status == "dead" and creature.kind != "character" and not creature.secret:
        drop_loot(context, creature)
    if fight:
        _offer_to_end(context, fight, foes=creature.foe)
        _offer_defeat(context, [other for other in context.table.combatants(fight) if not (other.foe or creature.foe)])


def _offer_what_comes_next(context: Context) -> None:
    for creature in context.pending.fallen:
        if creature.status == "dead" and creature.kind == "character" and NEW_CHARACTER not in context.report.offers:
            context.report.offers.append(NEW_CHARACTER)
        if creature.gone or creature.status == "up":
            continue
        if not creature.foe:
            _offer_defeat(context, context.table.companions(creature))
        elif fight := context.table.fight_of(creature):
            _offer_to_end(context, fight, foes=True)


def _offer_to_end(context: Context, fight: Fight, *, foes: bool) -> None:
    """A party that is only down gets the choice of defeat instead."""
    side = [other for other in context.table.combatants(fight) if other.foe == foes]
    if not any(other.status == "up" or not foes for other in side):
        context.report.note("No foe is left standing." if foes else "Nobody is left to face the foes.", once=True)
        context.report.offer("End fight", EndFight(fight=fight.id), primary=True)


def _offer_defeat(context: Context, side: Sequence[Creature]) -> None:
    prompt = "Nobody is left standing. What becomes of them?"
    fallen = [creature.id for creature in side if not creature.gone]
    if (
        fallen
        and all(creature.status != "up" for creature in side)
        and Noted(text=prompt) not in context.report.outcome.events
    ):
        choices = [
            choice("They come round later", Defeat(fallen=fallen, dead=False)),
            choice("Left for dead", Defeat(fallen=fallen, dead=True)),
        ]
        ask(context, prompt, choices, for_gm=True)
