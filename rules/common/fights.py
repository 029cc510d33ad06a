"""Starting, running and ending fights."""

from collections.abc import Sequence

from rules import limits
from rules.actions.base import Offer, Right
from rules.actions.combat import Rest
from rules.actions.fights import Away, EndFight, JoinFight, LeaveFight, Pass, ShowFight, Skip, StartFight
from rules.conditions import withdraw
from rules.creature import Creature
from rules.errors import Question, RuleError
from rules.names import fold
from rules.records import Fight
from rules.scene import Scene
from rules.seat import PARTY
from rules.targets import reveal
from rules.text import counted, listed
from rules.turns import finish_turn, join, leave, open_next_block, sort_order


def current_fight(scene: Scene, fight_id: int | None = None) -> Fight:
    if scene.action.stamp is not None:
        return scene.stamped_fight(scene.action.stamp)
    if fight_id is not None:
        if fight := scene.table.fights.get(fight_id):
            return fight
        raise RuleError("That fight is over.")
    if fight := scene.fight_here():
        return fight
    # A fight whose thread has been deleted or locked can still be reached from here.
    elsewhere = [
        Offer(
            f"End the fight with {listed((c.name for c in scene.table.combatants(each)), most=2)}",
            EndFight(fight=each.id),
        )
        for each in scene.table.fights
        if isinstance(scene.action, EndFight)
    ]
    raise RuleError("There is no fight in this channel. /fight start begins one.", elsewhere)


def start_fight(scene: Scene, action: StartFight) -> None:
    table, caller = scene.table, scene.caller
    if table.fight_in(caller.place):
        raise RuleError("There is already a fight here.", [Offer("Show it", ShowFight())])
    if len(table.fights) >= limits.FIGHTS:
        raise RuleError(f"A campaign can have {limits.FIGHTS} fights at once. End one first.")
    style = scene.game.turn_order(table.campaign)
    if action.first and style != "sides":
        raise RuleError("Initiative decides who starts here. Leave out the first option.")
    creatures = _admit(scene, scene.find_all(action.who) if action.who else at_hand(scene), 0)
    fight = table.fights.add(Fight(place=caller.place, parent=caller.parent, private=caller.private, style=style))
    join(scene, fight, creatures)
    if action.first:
        fight.foes_first = action.first == "foes"
    elif scene.game.initiative and creatures:
        fight.foes_first = max(creatures, key=lambda c: (c.turn.initiative if c.turn else 0, not c.foe)).foe
    sort_order(scene, fight)
    scene.announce("The fight begins")


def at_hand(scene: Scene) -> list[Creature]:
    """Everyone free to fight. Foes made in this channel are preferred, and so are the open table's characters."""
    free = [creature for creature in scene.known() if not (creature.turn or creature.secret)]
    chosen = []
    for foes in (False, True):
        side = [creature for creature in free if creature.foe == foes]
        local = [creature for creature in side if creature.place == scene.caller.place]
        chosen += local if local and (foes or scene.table.campaign.open) else side
    return sorted(chosen, key=lambda creature: creature.id)


def _admit(scene: Scene, creatures: list[Creature], present: int) -> list[Creature]:
    if present + len(creatures) > limits.COMBATANTS:
        raise RuleError(f"A fight holds {limits.COMBATANTS} creatures. Name the ones you want in who.")
    for creature in creatures:
        if creature.turn:
            raise RuleError(f"{creature.name} is already in a fight.")
        if not scene.runs_table:
            scene.require_control(creature)
        reveal(scene, scene.mention(creature))
    return creatures


def join_fight(scene: Scene, action: JoinFight) -> None:
    fight = current_fight(scene, action.fight)
    if fight.private and fight.place != scene.caller.place and not scene.is_gm:
        raise RuleError("That fight is in a private thread, and can be joined only from there.")
    creatures = scene.find_all(action.who) if action.who else [scene.actor()]
    if fold(action.who or "") == PARTY:
        creatures = [creature for creature in creatures if not creature.turn] or creatures
    join(scene, fight, _admit(scene, creatures, len(fight.order)))
    scene.announce(f"Joining the fight: {listed(creature.name for creature in creatures)}")
    for creature in creatures:
        scene.note(f"{creature.name} acts {'now' if creature.acting else 'when their turn comes'}.")


def leave_fight(scene: Scene, action: LeaveFight) -> None:
    creatures = scene.find_all(action.who) if action.who else [scene.actor()]
    if absent := [creature.name for creature in creatures if not creature.turn]:
        raise RuleError(f"Not in a fight: {listed(absent)}.")
    for creature in creatures:
        withdraw(scene, creature)
        leave(scene, creature)
    scene.announce(f"Leaving the fight: {listed(creature.name for creature in creatures)}")


def end_fight(scene: Scene, action: EndFight) -> None:
    fight = current_fight(scene, action.fight)
    close_fight(scene, fight)
    scene.announce(f"The fight is over after {counted(fight.round, 'round')}")
    scene.offer("Rest", Rest())


def close_fight(scene: Scene, fight: Fight) -> None:
    for creature in scene.table.combatants(fight):
        leave(scene, scene.mention(creature))
    scene.table.fights.remove(fight)


def pass_turn(scene: Scene, action: Pass) -> None:
    if action.who:
        passing = [scene.actor()]
    else:
        passing = scene.waiting_on_caller(current_fight(scene), or_others=False)
        if len(passing) > 1 and passing[0].owner and not action.everyone:
            offers = [Offer(creature.name, action.but(who=creature.ref)) for creature in passing]
            raise Question("Who passes?", [*offers, Offer("All of them", action.but(everyone=True))])
    _end_turns(scene, passing, "Turn over")


def skip_turn(scene: Scene, action: Skip) -> None:
    if action.who:
        _end_turns(scene, scene.find_all(action.who), "Skipped")
        return
    fight = current_fight(scene)
    if not fight.stalled:
        _end_turns(scene, scene.table.awaited(fight), "Skipped")
    elif fight.order:
        open_next_block(scene, fight)
        scene.announce("Time moves on")
    else:
        raise RuleError("Nobody is in this fight. Use /fight add, or /fight end.")


def _end_turns(scene: Scene, creatures: Sequence[Creature], headline: str) -> None:
    for creature in creatures:
        if not creature.acting:
            raise RuleError(f"It is not {creature.name}'s turn.", [Offer("Show the fight", ShowFight())])
        finish_turn(scene.mention(creature))
    scene.announce(f"{headline}: {listed(creature.name for creature in creatures)}")


def set_away(scene: Scene, action: Away) -> None:
    if action.stamp is not None:
        owners = {c.owner for c in scene.table.awaited(scene.stamped_fight(action.stamp))}
    else:
        owners = {scene.subject(action.who).owner}
    users = sorted(owner for owner in owners if owner)
    if not users:
        raise RuleError("Only a player can be away. Use /fight skip for anyone else.")
    if users != [scene.caller.user]:
        scene.require(Right.TABLE)
    away = not scene.table.member(users[0]).away if action.away is None else action.away
    for user in users:
        if away:
            scene.table.member(user).away = True
        else:
            scene.come_back(user)
    names = listed(scene.mention(character).name for user in users for character in scene.table.characters(user))
    scene.announce(f"{'Away' if away else 'Back'}: {names}")
    if away:
        scene.note("Their turns pass by themselves, with no pings, until they act again or use /away.")
