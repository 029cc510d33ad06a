"""Runs one action from start to finish, and gathers everything there is to say about it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from rules.actions.campaign import Undo
from rules.actions.fights import Pass, TurnScreen
from rules.core import limits
from rules.core.action import Action, Offer
from rules.core.errors import NearMiss, RuleError
from rules.core.text import clean_text
from rules.dice import Dice
from rules.dice.source import SystemDice
from rules.engine.context import Context
from rules.engine.repository import Row
from rules.engine.seat import Caller
from rules.engine.settings import foes_hidden
from rules.engine.table import Table
from rules.features.fights.board import board
from rules.features.fights.waiting import fight_awaits
from rules.games import GAMES
from rules.mechanics.aftermath import settle
from rules.model.journal import Entry
from rules.model.page import Page, Picture
from rules.model.records import Fight


@dataclass
class Notice:
    """A page for a particular channel, and the people it is meant to reach."""

    place: int
    page: Page
    pings: list[int]
    parent: int | None = None


@dataclass
class Played:
    entry: Entry
    rows: list[tuple[str, Row]]
    offers: list[Offer]
    pings: list[int]
    boards: list[Notice]
    picture: Picture | None
    next_page: Page | None
    veiled: bool
    discreet: bool  # a GM is to see the numbers privately, and the table a separate post


def resolve(table: Table, caller: Caller, action: Action, dice: Dice) -> Played:
    """Change the table by the rules. After a `RuleError` the table must be thrown away."""
    context = Context(table, GAMES[table.campaign.ruleset], caller, dice)
    report, by_gm, action = context.report, context.is_gm, _checked(action)
    report.outcome.say = action.say or ""
    with _offering_near_misses(action):
        context.run(action)
    settle(context)
    done = report.action or action
    _offer_end_of_turn(context, done)
    changes = table.changes()
    entry = Entry(
        number=table.number,
        user=caller.user,
        place=caller.place,
        by_gm=by_gm,
        action=done.pack(),
        creatures=list(report.mentioned),
        rolls=report.rolls,
        d20s=report.d20s,
        outcome=report.finish(),
        changes=[change for change, _ in changes],
    )
    if changes:
        report.offer("Undo this" if isinstance(done, Undo) else "Undo", Undo(entry=entry.number))
    veiled = foes_hidden(table.campaign)
    shown = {event.shown for event in entry.outcome.events}
    tells_secrets = "private" in shown or (veiled and ("numbers" in shown or _mentions_foe(context)))
    return Played(
        entry=entry,
        rows=[(change.kind, row) for change, row in changes],
        offers=report.offers,
        pings=report.pings,
        boards=[_handover(context, fight) for fight in context.pending.handovers if table.fights.get(fight.id)],
        picture=report.picture,
        next_page=_next_page(context),
        veiled=veiled,
        discreet=by_gm and done.discreet and tells_secrets,
    )


def _checked(action: Action) -> Action:
    """Hold the two options that every action has to the limits of the rest."""
    typed = {"who": action.who, "say": action.say}
    return action.but(
        **{name: clean_text(text, f"the {name} option", limits.LINE) for name, text in typed.items() if text}
    )


def look(table: Table, caller: Caller, query: Action) -> Page:
    with _offering_near_misses(query):
        return Context(table, GAMES[table.campaign.ruleset], caller, SystemDice()).view(_checked(query))


@contextmanager
def _offering_near_misses(action: Action) -> Iterator[None]:
    try:
        yield
    except NearMiss as miss:
        options = [option for option, value in action if value == miss.typed and option != "say"]
        miss.offers += [Offer(miss.meant, action.but(**{option: miss.meant}), "primary") for option in options[:1]]
        raise


def _next_page(context: Context) -> Page | None:
    with suppress(RuleError):
        if context.report.next_screen and context.caller.on_screen:
            return look(context.table, context.caller, context.report.next_screen)
    return None


def _mentions_foe(context: Context) -> bool:
    return any(creature.foe for creature in context.report.mentioned.values())


def _handover(context: Context, fight: Fight) -> Notice:
    users = [user for user in fight_awaits(context.table, fight) if user != context.caller.user]
    return Notice(fight.place, board(context, fight, public=True), users, fight.parent)


def _offer_end_of_turn(context: Context, action: Action) -> None:
    actor = context.report.actor or (
        next(iter(context.report.mentioned.values()), None) if isinstance(action, Pass) else None
    )
    fight = context.table.fight_of(actor) if actor else None
    if actor is None or fight is None or fight in context.pending.handovers:
        return
    if actor.acting:
        context.report.offer("End turn", Pass(who=actor.ref, stamp=fight.opened), primary=True)
    if action.stamp is not None and any(map(context.controls, context.table.awaited(fight))):
        context.report.next_screen = TurnScreen(stamp=fight.opened)
