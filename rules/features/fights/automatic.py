"""A run of turns that need nobody. It is one entry, so it is told in one post and undone as one."""

from collections.abc import Sequence

from rules.actions.campaign import Answer
from rules.actions.fights import PlayOn, ShowFight
from rules.core.action import Offer, Right
from rules.core.errors import RuleError
from rules.core.text import when
from rules.core.wire import unpack
from rules.engine.context import Context
from rules.engine.table import Table
from rules.features.fights.running import current_fight
from rules.mechanics.aftermath import settle_fights
from rules.mechanics.inline_rolls import roll_inline, with_totals
from rules.mechanics.orders.moves import upright
from rules.mechanics.orders.playing import play_by_orders, play_declared, plays_itself
from rules.mechanics.turns import hand_over
from rules.model.creature import Creature, Declared
from rules.model.outcome import AnyEvent, Changed, Event, Gained, Noted, Quoted
from rules.model.records import Fight

_MOST_TURNS = 400
_MOST_ROUNDS_PLAYED_OUT = 20


def has_automatic_turn(table: Table, fight: Fight) -> bool:
    waiting = [creature for creature in table.awaited(fight) if plays_itself(table, fight, creature)]
    return table.both_sides_stand(fight) and any(creature.declared or not fight.paused for creature in waiting)


def play_on(context: Context, action: PlayOn) -> None:
    fight = current_fight(context, action.fight)
    if action.foes or action.to_the_end:
        context.require(Right.TABLE)
    if not context.caller.delegated:
        if not (fight.paused or context.runs_table):
            raise RuleError("These turns wait for the GM.")  # as after an undo, or when playing it out has stopped
        if not (context.runs_table or any(map(context.plays, context.table.combatants(fight)))):
            raise RuleError("Only someone in this fight can set it going again.")
        fight.attended, fight.paused = fight.round, False
    elif not action.overdue:
        fight.attended = max(fight.attended, fight.round - 1)
    run = _Run(context.unattended(fight.place, fight.parent, private=fight.private), fight, action)
    run.play()
    if not (context.report.outcome.brief or fight.paused):
        raise RuleError("Nobody is waiting to be played.", [Offer("Show the fight", ShowFight())])
    hand_over(context, fight)
    context.report.action, context.report.actor = action, None
    context.report.headline(run.headline(), "bad" if run.party_fell else "plain")


class _Run:
    def __init__(self, context: Context, fight: Fight, action: PlayOn) -> None:
        self.context, self.fight, self.action = context, fight, action
        self.played: list[Creature] = []
        self.first_round = fight.round
        self.party = upright(each for each in context.table.combatants(fight) if each.kind == "character")
        awaited = context.table.awaited(fight)
        self.overdue = {each.id for each in awaited if action.overdue and (each.orders or context.in_run)}

    @property
    def party_fell(self) -> bool:
        return any(character.status != "up" for character in self.party)

    def headline(self) -> str:
        if self.action.to_the_end:
            return "Played out, until someone fell" if self.party_fell else "The fight is played out"
        if not self.played:
            return "The fight waits"
        if all(creature.foe for creature in self.played):
            return "The foes' turn"
        return f"{self.played[0].name}'s turn" if len(self.played) == 1 else "The fight goes on"

    def play(self) -> None:
        table, fight = self.context.table, self.fight
        while table.fights.get(fight.id) and table.both_sides_stand(fight) and len(self.played) < _MOST_TURNS:
            creature = next(filter(self._needs_nobody, table.awaited(fight)), None)
            if creature is None or self._should_stop(creature):
                return
            self._take_turn(creature)

    def _needs_nobody(self, creature: Creature) -> bool:
        if self.action.to_the_end or creature.id in self.overdue:
            return True
        if self.action.foes and creature.kind != "character":
            return all(each.kind != "character" for each in self.played) or plays_itself(
                self.context.table, self.fight, creature
            )
        return plays_itself(self.context.table, self.fight, creature)

    def _should_stop(self, creature: Creature) -> bool:
        fight = self.fight
        if self.action.to_the_end:
            return self.party_fell or fight.round - self.first_round >= _MOST_ROUNDS_PLAYED_OUT
        if fight.round - fight.attended > 1 and not creature.declared:
            fight.paused = True
            self._tell("A whole round has gone by with nobody playing, so the fight stops here until someone does.")
        return fight.paused and not creature.declared

    def _take_turn(self, creature: Creature) -> None:
        context, report = self.context, self.context.report
        start, offers = len(report.outcome.events), len(report.offers)
        self.overdue.discard(creature.id)
        declared = creature.declared
        if declared:
            try:
                headlines = play_declared(context, creature, declared)
            except RuleError as refusal:
                self._tell(f"{creature.name} could not do what was declared: {refusal}")
                return
            self.fight.attended, self.fight.paused = self.fight.round, False
        else:
            headlines = play_by_orders(context, creature) or [f"{creature.name} waits"]
        self.played.append(context.mention(creature))
        report.close_watches()
        title = Noted(text=f"▸ {_in_one_sentence(creature, headlines)}")
        opening: list[AnyEvent] = [title, *(self._line_of(creature, declared) if declared else [])]
        report.outcome.brief += [*opening, *filter(_is_news, report.outcome.events[start:])]
        report.outcome.events[start:start] = opening
        report.offers[offers:] = [offer for offer in report.offers[offers:] if isinstance(offer.action, Answer)]
        start = len(report.outcome.events)
        settle_fights(context, [self.fight])
        report.close_watches()
        report.outcome.brief += report.outcome.events[start:]

    def _line_of(self, creature: Creature, declared: Declared) -> list[Quoted]:
        say = unpack(declared.action).say or ""
        rolls = roll_inline(self.context, say, creature)
        self.context.report.outcome.events += (roll.model_copy(update={"label": ""}) for roll in rolls)
        return when(say, Quoted(text=with_totals(say, rolls), by=declared.by))

    def _tell(self, text: str) -> None:
        self.context.report.note(text)
        self.context.report.outcome.brief.append(Noted(text=text))


def _in_one_sentence(creature: Creature, headlines: Sequence[str]) -> str:
    first, *rest = headlines
    return ", then ".join([first, *(headline.removeprefix(f"{creature.name} ") for headline in rest)])


def _is_news(event: Event) -> bool:
    """What a brief keeps of a turn: arrivals, changes to health, and conditions gained."""
    if isinstance(event, Noted):
        return event.news
    if isinstance(event, Changed):
        return event.shown == "words" or event.what.isupper()
    return isinstance(event, Gained) and not event.lost
