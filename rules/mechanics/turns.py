"""Turn order. Each combatant remembers the last round it had, so no one is skipped or repeated
however the order changes around them.
"""

from collections.abc import Sequence
from itertools import groupby

from rules.actions.fights import Away, Pass
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.core.text import listed
from rules.engine.context import Context
from rules.mechanics.conditions import expire
from rules.model.creature import Creature, Turn
from rules.model.effect import Mod
from rules.model.item import Cost
from rules.model.records import Fight

_COST_NAMES = {"main": "main action", "bonus": "bonus action", "swap": "free weapon swap"}


def spend(context: Context, actor: Creature, cost: Cost) -> None:
    """Pay for an action out of this turn. Outside a fight nothing is counted."""
    turn, fight = actor.turn, context.table.fight_of(actor)
    if turn is None or fight is None or cost not in context.game.costs:
        return
    if cost != "reaction" and not actor.acting:
        _out_of_turn(context, actor, fight)
    if cost == "main" and (causes := actor.because(Mod.NO_MAIN)):
        context.forbid(f"{actor.name} is {causes[0]} and has no main action this turn.", routine=True)
    if cost in turn.spent and (cost == "swap" or (cost == "main" and actor.modifier(Mod.QUICK))):
        cost = "bonus"
    if cost in turn.spent:
        context.forbid(
            f"{actor.name} has already used this round's {_COST_NAMES.get(cost, cost)}.",
            routine=True,
            offers=[Offer("End turn", Pass(who=actor.ref, stamp=fight.opened))] if actor.acting else [],
        )
    elif cost != "free":
        turn.spent.append(cost)
    if cost == "main" and context.game.main_ends_turn(context.table.campaign):
        finish_turn(actor)


def _out_of_turn(context: Context, actor: Creature, fight: Fight) -> None:
    awaited = listed(creature.name for creature in context.table.awaited(fight))
    member = context.table.members.as_stored(context.caller.user)
    if member and member.away and actor.owner == member.id:
        raise RuleError("You are marked away, so this turn was skipped.", [Offer("I am back", Away(away=False))])
    context.forbid(f"It is not {actor.name}'s turn. The table is waiting for {awaited}.", routine=True)


def finish_turn(creature: Creature) -> None:
    """End the turn once the rule in progress has run, so that its effects still hold until then."""
    if creature.turn and creature.acting:
        creature.turn.phase = "ending"


def join(context: Context, fight: Fight, creatures: Sequence[Creature]) -> None:
    """Slot creatures into the order. One whose place has gone by waits for the next round."""
    for creature in creatures:
        creature.turn = Turn(fight=fight.id, round=fight.round - 1)
        for effect in creature.effects:
            if effect.turns:  # there are turns to count now, so it needs no other end
                effect.ends = [end for end in effect.ends if end != "action"]
        if context.game.initiative:
            throw = context.roll(context.game.initiative, f"initiative of {creature.name}")
            context.report.show_roll(f"{creature.name}, initiative", throw)
            creature.turn.initiative = throw.total
    fight.order += [creature.id for creature in creatures]
    sort_order(context, fight)
    order = context.table.combatants(fight)
    for creature in creatures:
        turn, later = _turn(creature), order[order.index(creature) + 1 :]
        if any(_turn(other).phase != "waiting" for other in _allies_beside(fight, order, creature)):
            _begin_turn(context, fight, creature)
        elif any(_turn(other).round == fight.round for other in later):
            turn.round = fight.round


def sort_order(context: Context, fight: Fight) -> None:
    def rank(creature: Creature) -> tuple[bool, int, bool, int]:
        second_side = fight.style == "sides" and creature.foe != fight.foes_first
        return second_side, -_turn(creature).initiative, creature.kind != "character", creature.id

    fight.order = [creature.id for creature in sorted(context.table.combatants(fight), key=rank)]


def leave(context: Context, creature: Creature) -> None:
    if fight := context.table.fight_of(creature):
        fight.order.remove(creature.id)
    creature.turn = None
    if not creature.gone:
        expire(context, creature, lambda effect: effect.turns is not None or "fight" in effect.ends)
        context.game.leave_fight(context, creature)


def advance(context: Context, fight: Fight) -> None:
    """Hand the turn on until there is someone to wait for, or stop if there never will be."""
    while True:
        order = context.table.combatants(fight)
        for creature in order:
            if _turn(creature).phase == "ending" or (creature.acting and not _ready(context, creature)):
                _end_turn(context, creature)
        if any(creature.acting for creature in order):
            if fight.stalled:
                fight.stalled = False
                hand_over(context, fight)
            return
        if not any(_ready(context, creature) for creature in order):
            if not fight.stalled:
                fight.stalled = True
                hand_over(context, fight)
            return
        open_next_block(context, fight)


def open_next_block(context: Context, fight: Fight) -> None:
    order = context.table.combatants(fight)
    for creature in order:
        _turn(creature).phase = "waiting"
    if all(_turn(creature).round == fight.round for creature in order):
        fight.round += 1
    due = [creature for creature in order if _turn(creature).round < fight.round]
    for creature in [due[0], *(c for c in _allies_beside(fight, order, due[0]) if c in due)]:
        _begin_turn(context, fight, creature)
    hand_over(context, fight)


def hand_over(context: Context, fight: Fight) -> None:
    fight.opened = context.table.number
    if fight not in context.pending.handovers:
        context.pending.handovers.append(fight)


def _allies_beside(fight: Fight, order: list[Creature], creature: Creature) -> list[Creature]:
    """The unbroken run of allies around a creature, who may all post in any order."""
    if fight.style == "strict":
        return []
    runs = (list(run) for _, run in groupby(order, key=lambda other: other.foe))
    return [ally for ally in next(run for run in runs if creature in run) if ally is not creature]


def _turn(creature: Creature) -> Turn:
    assert creature.turn is not None
    return creature.turn


def _ready(context: Context, creature: Creature) -> bool:
    return not context.game.helpless(creature) and not context.table.is_away(creature)


def _begin_turn(context: Context, fight: Fight, creature: Creature) -> None:
    creature.turn = Turn(fight=fight.id, initiative=_turn(creature).initiative, round=fight.round, phase="acting")
    for effect in creature.effects:
        if effect.turns:
            effect.turns -= 1
    context.game.begin_turn(context, creature)


def _end_turn(context: Context, creature: Creature) -> None:
    _turn(creature).phase = "done"
    expire(context, creature, lambda effect: effect.turns == 0)
