"""What the table is waiting for, and how to chase it."""

from collections.abc import Collection
from dataclasses import dataclass

from rules.actions.campaign import WithdrawRequest
from rules.actions.fights import Away, PlayOn, Skip, TurnMenu
from rules.core.action import Action, Offer
from rules.core.text import listed
from rules.engine.seat import Caller, Seat
from rules.engine.table import Table
from rules.features.fights.board import turn_buttons
from rules.mechanics.requests import awaited_users, open_choices, request_offers
from rules.model.page import Page
from rules.model.records import Fight, Member, Request


@dataclass(frozen=True)
class Wait:
    key: str  # changes whenever the waiting starts afresh
    subject: Fight | Request


@dataclass(frozen=True)
class TimedAction:
    """What the bot does by itself once a wait has run out, and where."""

    action: Action
    caller: Caller


def absences(table: Table) -> dict[str, Member]:
    """Those who are away until a set time, each under the key of that wait."""
    return {
        f"away {member.id} {member.away_until}": member for member in table.members if member.away and member.away_until
    }


def timed_action(table: Table, key: str, *, again: bool) -> TimedAction | None:
    """An absence ends when its time comes, and orders take over once a reminder has gone unanswered."""
    if (member := absences(table).get(key)) and (characters := table.characters(member.id)):
        fight = next(filter(None, map(table.fight_of, characters)), None)
        place, parent = (fight.place, fight.parent) if fight else (characters[0].place, None)
        return TimedAction(Away(member=member.id, away=False), Caller(0, place, parent, delegated=True))
    subject = next((wait.subject for wait in waits(table) if wait.key == key), None)
    if not (again and isinstance(subject, Fight)) or subject.paused or subject.won:
        return None
    if not any(creature.orders for creature in table.awaited(subject)):
        return None
    caller = Caller(0, subject.place, subject.parent, subject.private, delegated=True)
    return TimedAction(PlayOn(fight=subject.id, overdue=True), caller)


def fight_awaits(table: Table, fight: Fight) -> list[int]:
    """The members whom a fight is waiting for. Foes are the GMs' to run, or else every player's."""
    players = [c.owner for c in table.combatants(fight) if c.owner and not table.is_away(c)]
    runners = table.campaign.gms or players
    if fight.won:
        return table.campaign.gms
    users = [*runners] if fight.stalled else []
    users += players if fight.paused else []
    for creature in table.awaited(fight):
        absent = table.is_away(creature) and not table.stand_in_for(creature)
        users += [table.stand_in_for(creature) or creature.owner] if creature.owner and not absent else runners
    return list(dict.fromkeys(users))


def waits(table: Table) -> list[Wait]:
    turns = [
        Wait(f"fight {fight.id} {fight.opened}", fight) for fight in table.fights if fight.won or not fight.stalled
    ]
    return turns + [
        Wait(f"request {request.id}", request) for request in table.requests if awaited_users(table, request)
    ]


def reminder_page(table: Table, key: str, *, again: bool) -> tuple[Fight | Request, Page, list[int]] | None:
    """A reminder to whoever is awaited or, the second time, the GM's ways to move on without them."""
    subject = next((wait.subject for wait in waits(table) if wait.key == key), None)
    if subject is None:
        return None
    if isinstance(subject, Request):
        return _request_reminder(table, subject, again=again)
    if subject.won:
        page = Page("No foe is left standing", ["The fight is still open."], offers=turn_buttons(table, subject))
        return None if again else (subject, page, fight_awaits(table, subject))
    awaited, stamp = table.awaited(subject), subject.opened
    page = Page(f"Still waiting for {listed(c.name for c in awaited)}", [f"Round {subject.round}."])
    if not again:
        page.offers = turn_buttons(table, subject)
        return subject, page, fight_awaits(table, subject)
    page.lines.append("They have had a reminder. Play can go on without them.")
    page.offers = [Offer("Act for them", TurnMenu(stamp=stamp), "primary"), Offer("Skip", Skip(stamp=stamp))]
    if not table.campaign.gms:
        del page.offers[0]
    if any(creature.owner for creature in awaited):
        page.offers.append(Offer("Mark away", Away(stamp=stamp, away=True)))
    return subject, page, table.campaign.gms


def _request_reminder(table: Table, request: Request, *, again: bool) -> tuple[Request, Page, list[int]] | None:
    names = listed(option.label for _, option in open_choices(request)) if request.each else "this request"
    page = Page(f"Still to answer: {names}", [request.prompt], offers=request_offers(request))
    if not again:
        return request, page, awaited_users(table, request)
    if not request.each:
        return None
    page.lines.append("They have had a reminder. A GM can roll for them, or play can go on without it.")
    page.offers.append(Offer("Skip", WithdrawRequest(request=request.id)))
    return request, page, table.campaign.gms


def wanted_of(seat: Seat, places: Collection[int]) -> tuple[list[tuple[str, int]], list[Offer]]:
    """What the table wants of one member, each with its channel, and the buttons that would do it."""
    table, user = seat.table, seat.caller.user
    wanted: list[tuple[str, int]] = []
    offers: list[Offer] = []
    for fight in table.fights:
        if user in fight_awaits(table, fight):
            names = listed(creature.name for creature in table.awaited(fight) if seat.controls(creature))
            wanted.append(("A fight has stopped." if fight.stalled else f"It is the turn of {names}.", fight.place))
            offers = offers or turn_buttons(table, fight)
    for request in table.requests:
        if request.place in places and user in awaited_users(table, request):
            wanted.append((request.prompt, request.place))
            offers += request_offers(request, user)
    for character in table.characters(user):
        if character.points or character.rewards:
            wanted.append((f"{character.name} has level rewards to spend: /character level.", 0))
    return wanted, offers
