"""The hated foe: rolling its monsters, fighting them, and the fire that a long fight feeds."""

import math

from rules.core import limits
from rules.core.text import when
from rules.engine.context import Context
from rules.features.creatures.characters import take_out_of_play
from rules.features.creatures.tactics import IMMUNITIES, TACTICS, tactic_for
from rules.features.fights.running import begin_fight
from rules.games.gauntlet.bestiary import hated_foe
from rules.games.gauntlet.characters import STATS, TACTICS_TABLE
from rules.games.gauntlet.run.party import feed_fire, runners, surprise_for
from rules.games.gauntlet.run.scenario import Surprise, heat_of
from rules.mechanics.spawning import blank_monster, room_for_foes, spawn
from rules.mechanics.turns import close_fight, leave
from rules.model.creature import tally_of
from rules.model.effect import Effect, Mod
from rules.model.power import ITSELF
from rules.model.records import Fight
from rules.model.run import Phase, Run

_ROUNDS_FOR_A_STEP_OF_FIRE = 3
_CLIMBING_ROUNDS = 2

SURPRISED, CLIMBING = "surprised", "on the stairs"


def roll_foes(context: Context, run: Run) -> None:
    """One monster from the book's table, in numbers that go by the party's size and the fire."""
    monster = blank_monster(STATS, "")
    TACTICS_TABLE.roll(context, monster, strength=True, hp=True)
    tactic = tactic_for(monster.scores["str"], monster.base_hp)
    hated_foe(run.foe).dress(monster, tactic)
    party = len(runners(context.table, run))
    count = party + party * heat_of(run) // 3
    if party == 1:  # one person meets only stragglers
        monster.hp = monster.base_hp = math.ceil(monster.base_hp / 2)
    if horde := [item for item in monster.items if item.summon == ITSELF]:  # nobody is there to call it in
        monster.items.remove(horde[0])
        count += 1 + party // 2
    if tactic is TACTICS[-1]:  # as a condition, so that the players are warned
        kind = IMMUNITIES[context.roll(f"d{len(IMMUNITIES)}", "immunity").total - 1]
        monster.effects.append(Effect(name=f"proof against {kind}", modifiers={f"immune {kind}": 1}, permanent=True))
    run.lurking = [monster] * max(1, min(count, room_for_foes(context.table), limits.GROUP))
    context.report.note(describe_foes(run))


def describe_foes(run: Run) -> str:
    monster = run.lurking[0]
    proof = "".join(f" It is {effect.name}." for effect in monster.effects if effect.permanent)
    return f"⚔ {tally_of(run.lurking)}. {monster.notes or monster.tactic.partition('. ')[2]}{proof}"


def open_fight(context: Context, run: Run, surprise: Surprise | None) -> None:
    """With no `surprise`, it is a fresh wave in the belfry, which has the stairs to climb first."""
    table, party = context.table, runners(context.table, run)
    if other := table.fight_in(run.place):  # one that a GM has started meanwhile
        close_fight(context, other)
    if not run.lurking:
        roll_foes(context, run)
    surprise = surprise and surprise_for(party, surprise)
    foes, run.lurking = spawn(context, run.lurking), []
    for foe in foes:
        foe.private = True  # nobody outside the run can reach it, or read its sheet
        foe.effects += when(surprise == "ambush", _idle(SURPRISED, 1))
        foe.effects += when(surprise is None, _idle(CLIMBING, _CLIMBING_ROUNDS))
    for runner in party:
        if runner.turn:
            leave(context, runner)
    begin_fight(context, [*party, *foes], "foes" if surprise == "ambushed" else "players").auto = True
    run.first_foe, run.rounds_burnt = foes[0].id, 0
    open_step(context, run, "belfry" if run.tolls_left else "fight")


def _idle(name: str, turns: int) -> Effect:
    return Effect(name=name, modifiers={Mod.NO_ACTIONS: 1}, turns=turns, ends=["fight"])


def open_step(context: Context, run: Run, phase: Phase) -> None:
    run.phase, run.step, run.votes, run.overdue = phase, context.table.number, {}, False


def burn_while_fighting(context: Context, run: Run, fight: Fight) -> None:
    while fight.round - run.rounds_burnt > _ROUNDS_FOR_A_STEP_OF_FIRE:
        run.rounds_burnt += _ROUNDS_FOR_A_STEP_OF_FIRE
        context.report.note("The fight drags on, and the fire does not wait.", once=True)
        feed_fire(context, run, 1)


def leave_foes_behind(context: Context, run: Run) -> None:
    if fight := context.table.fight_in(run.place):
        close_fight(context, fight)
    for creature in context.table.creatures if run.is_fighting else ():
        if creature.foe and creature.place == run.place and creature.id >= run.first_foe and not creature.secret:
            take_out_of_play(context, creature)
    run.lurking = []
