"""Who is in a run, what they carry, and getting them back on their feet."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from rules.actions.runs import RunAction, StartRun
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.engine.context import Context
from rules.engine.seat import Seat
from rules.engine.table import Table
from rules.features.story.attendance import players_of
from rules.games.gauntlet.harm import disabled_by
from rules.games.gauntlet.recovery import short_rest
from rules.games.gauntlet.run.scenario import Kin, Surprise, city, heat_of
from rules.mechanics.conditions import fall
from rules.model.creature import Creature, Orders, names_of
from rules.model.item import Item
from rules.model.outcome import Changed
from rules.model.run import Run

_COMES_ROUND_ON = 3  # on a d6, and one more for each third of the fire

RUN_ORDERS = Orders(may_spend=True)  # for those with none, so that no fight waits for ever


def runners(table: Table, run: Run) -> list[Creature]:
    """Those who can go on: not the dead, nor anyone paralysed or catatonic, who has to be left behind."""
    return [each for each in table.creatures.get_all(run.party) if not (each.gone or disabled_by(each))]


def run_at_hand(seat: Seat) -> Run | None:
    """The one in this channel, or else the one that a character of the caller's is in."""
    theirs = (seat.table.run_of(each) for each in seat.table.characters(seat.caller.user))
    adrift = (run for run in seat.table.runs if run.place < 0 and seat.is_gm)  # imported without its channel
    return seat.table.run_in(seat.caller.place) or next(filter(None, theirs), None) or next(adrift, None)


def current_run(context: Context, action: RunAction) -> Run:
    run = run_at_hand(context) if action.run is None else context.table.runs.get(action.run)
    if run is None or run.gone:
        message = "There is no run here." if action.run is None else "That run is over."
        raise RuleError(message, [Offer("Run the gauntlet", StartRun(), "primary")])
    if run.place < 0 and not (context.in_run or context.table.fight_in(context.caller.place)):
        _move_here(context, run)
    return run


def _move_here(context: Context, run: Run) -> None:
    """A run that was imported without its channel goes on wherever it is next played."""
    table, caller, old = context.table, context.caller, run.place
    scene = table.scene_in(old) if table.scene_in(caller.place) is None else None
    for record in (run, scene, table.fight_in(old)):
        if record:
            record.place, record.parent, record.private = caller.place, caller.parent, caller.private
    for creature in table.creatures:
        if creature.place == old:
            creature.place = caller.place


def as_referee(context: Context, run: Run) -> Context:
    return context.unattended(run.place, run.parent, private=run.private)


def voters(table: Table, run: Run) -> list[int]:
    return players_of(table, runners(table, run))


def kin_of(party: Iterable[Creature]) -> list[tuple[Creature, Kin]]:
    return [(each, city().kin[each.kin]) for each in party if each.kin in city().kin]


def surprise_for(party: Iterable[Creature], surprise: Surprise) -> Surprise:
    """Longshanks make it a step better and stonehearts a step worse, whichever there are more of."""
    steps: list[Surprise] = ["ambushed", "even", "ambush"]
    lead = sum(kin.steps_ahead for _, kin in kin_of(party))
    return steps[max(0, min(2, steps.index(surprise) + (lead > 0) - (lead < 0)))]


@dataclass(frozen=True)
class Tool:
    owner: Creature
    item: Item

    def __str__(self) -> str:
        return f"{self.owner.name}'s {self.item.name}"

    @property
    def is_personal(self) -> bool:
        """A rope helps everyone, but a helmet or a halfling's size helps only its owner."""
        return self.item.innate or self.item.category == "armour"


def tools(party: Iterable[Creature], names: Collection[str]) -> list[Tool]:
    return [Tool(owner, item) for owner in party for item in owner.items if item.name in names] if names else []


def feed_fire(context: Context, run: Run, amount: int) -> None:
    after = max(0, min(run.fire_limit, run.fire + amount))
    if after != run.fire:
        context.report.add(Changed(who="", what="🔥 Fire", before=str(run.fire), after=str(after)))
    run.fire = after


def rest(context: Context, run: Run) -> None:
    for runner in runners(context.table, run):
        short_rest(context, context.mention(runner))


def tend_the_fallen(context: Context, run: Run) -> None:
    """First aid and a short rest, at the fire's price. If nobody is left to give them, luck decides."""
    party = runners(context.table, run)
    down = [each for each in party if each.status != "up"]
    if not down:
        return
    if len(down) < len(party):
        context.report.note(f"You stop to bind the wounds of {names_of(down)}, and all get your breath back.")
    elif not _found_by_a_stranger(context, _COMES_ROUND_ON + heat_of(run)):
        for each in down:
            fall(context, context.mention(each), "dead")
        return
    rest(context, run)
    feed_fire(context, run, 1 if len(down) < len(party) else 2)


def _found_by_a_stranger(context: Context, luck_needed: int) -> bool:
    throw = context.roll("d6", "luck")
    found = throw.total >= luck_needed
    context.report.show_roll("Left for dead: luck", throw, f"vs {luck_needed}", "PASS" if found else "FAIL")
    context.report.note("You come round, bandaged by someone who did not stay." if found else "Nobody comes.")
    return found
