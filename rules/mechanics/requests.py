"""Anything that waits for someone's tap."""

from collections.abc import Iterable, Iterator

from rules.actions.campaign import Answer
from rules.core import limits
from rules.core.action import Action, Offer
from rules.core.errors import RuleError
from rules.engine.context import Context
from rules.engine.table import Table
from rules.model.records import Choice, Fight, Request


def choice(label: str, action: Action | None = None, user: int | None = None) -> Choice:
    return Choice(label=label, action=action.pack() if action else None, user=user)


def ask(
    context: Context,
    prompt: str,
    choices: list[Choice],
    *,
    for_gm: bool = False,
    each: bool = False,
    during: Fight | None = None,
) -> Request:
    """Offer choices. `for_gm` keeps them for the GM where there is one, and they lapse with the fight `during`."""
    request = open_request(context, prompt, choices, for_gm=for_gm, each=each)
    request.fight = during.id if during else None
    context.report.note(prompt)
    call_for_answers(context, request)
    return request


def open_request(context: Context, prompt: str, choices: list[Choice], *, for_gm: bool, each: bool) -> Request:
    waiting = list(context.table.requests)
    if len(waiting) >= limits.OPEN_REQUESTS:
        context.table.requests.remove(waiting[0])
    request = Request(prompt=prompt, choices=choices, place=context.caller.place, for_gm=for_gm, each=each)
    request.parent, request.private = context.caller.parent, context.caller.private
    return context.table.requests.add(request)


def call_for_answers(context: Context, request: Request) -> None:
    context.report.offers += request_offers(request)
    context.report.pings += [user for user in awaited_users(context.table, request) if user != context.caller.user]


def still_open(table: Table, request_id: int, choice: int | None = None) -> Request:
    request = table.requests.get(request_id)
    if request is None or (choice is not None and choice not in dict(open_choices(request))):
        raise RuleError("That has already been answered, or no longer applies.")
    return request


def open_choices(request: Request) -> Iterator[tuple[int, Choice]]:
    return ((index, option) for index, option in enumerate(request.choices) if index not in request.taken)


def request_offers(request: Request, user: int | None = None) -> list[Offer]:
    return [
        Offer(option.label, Answer(request=request.id, choice=index), "primary" if option.action else "secondary")
        for index, option in open_choices(request)
        if user is None or option.user in (None, user)
    ]


def answerer(table: Table, option: Choice) -> int | None:
    """Whose tap a choice waits for: its member's or, while they are away, their stand-in's."""
    member = table.members.get(option.user)
    return member.stand_in if member and member.away else option.user


def awaited_users(table: Table, request: Request) -> list[int]:
    if request.for_gm:
        return table.campaign.gms
    users = dict.fromkeys(answerer(table, option) for _, option in open_choices(request) if option.action)
    return [user for user in users if user]


def take_choices(table: Table, request: Request, choices: Iterable[int]) -> None:
    request.taken += choices
    if not request.each or len(request.taken) == len(request.choices):
        table.requests.remove(request)
