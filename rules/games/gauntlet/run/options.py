"""What the party can choose just now. Pages, votes and simulations all read this one list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from rules.core.text import counted
from rules.engine.context import Context
from rules.engine.table import Table
from rules.games.gauntlet.run.advice import approach_cost, pause_cost, rest_gain, street_cost
from rules.games.gauntlet.run.attempts import Attempt, attempts_at
from rules.games.gauntlet.run.foes import open_step
from rules.games.gauntlet.run.party import feed_fire, rest, runners, tools
from rules.games.gauntlet.run.route import attempt, enter, find_the_way, has_lost_its_way, open_junction, street_of
from rules.games.gauntlet.run.scenario import Street, city, coloured
from rules.games.gauntlet.saves import empty_weapons
from rules.mechanics.orders.moves import upright
from rules.model.creature import Creature
from rules.model.run import Run


@dataclass(frozen=True)
class Option:
    name: str  # what a vote is for
    take: Callable[[Context], None]
    # Most taps need only the two above, so the rest is worked out on request.
    terms: Callable[[], str] = str
    button: Callable[[], str] | None = None  # if it says more than the name
    cost: Callable[[], float] = float

    @property
    def label(self) -> str:
        return self.button() if self.button else self.name


def options_of(table: Table, run: Run) -> list[Option]:
    party = runners(table, run)
    if not party or run.phase == "belfry":
        return []
    if run.phase == "muster":
        return [Option("Set out", partial(_set_out, run=run))]
    if has_lost_its_way(run):
        return [Option("Find your bearings", partial(find_the_way, run=run))]
    if run.phase == "junction":
        return [*(_way(run, city().by_name[name], party) for name in run.ways), *_pauses(run, party)]
    approaches = [city().flight] if run.phase == "fight" else city().approaches(street_of(run))
    return [_approach(run, each) for each in attempts_at(approaches, upright(party) or party)]


def _set_out(context: Context, run: Run) -> None:
    context.report.headline("Out into the night")
    context.report.note(coloured(run, city().setting_out))
    open_junction(context, run)


def _way(run: Run, street: Street, party: Sequence[Creature]) -> Option:
    def terms() -> str:
        useful = tools(party, [name for approach in street.choices for name in approach.needs])
        return coloured(run, street.sign) + (f" {useful[0]} may help." if useful else "")

    return Option(
        street.name,
        partial(enter, run=run, street=street),
        terms,
        lambda: f"⚔ {street.name}" if street.foes else street.name,
        partial(street_cost, run, street, party),
    )


def _approach(run: Run, trying: Attempt) -> Option:
    take = partial(attempt, run=run, trying=trying)
    return Option(trying.approach.label, take, trying.terms, trying.button, partial(approach_cost, run, trying))


def _pauses(run: Run, party: Sequence[Creature]) -> Iterator[Option]:
    if gain := rest_gain(party):
        terms = "A short rest, for all HP and spells. 🔥+1."
        yield Option("Catch your breath", partial(_rest, run=run), lambda: terms, cost=partial(pause_cost, run, gain))
    if run.locked_refills:
        inside = f"The lock-box has {counted(run.locked_refills, 'refill')} of ammo. 🔥+1."
        disarmed = sum(bool(empty_weapons(each)) for each in party) / len(party)
        yield Option(
            "Pick the lock", partial(_pick_lock, run=run), lambda: inside, cost=partial(pause_cost, run, disarmed)
        )


def _rest(context: Context, run: Run) -> None:
    context.report.headline("Five minutes in a doorway", "good")
    rest(context, run)
    feed_fire(context, run, 1)
    open_step(context, run, "junction")


def _pick_lock(context: Context, run: Run) -> None:
    context.report.headline("The lock gives, in its own time", "good")
    run.refills, run.locked_refills = run.refills + run.locked_refills, 0
    feed_fire(context, run, 1)
    open_step(context, run, "junction")
