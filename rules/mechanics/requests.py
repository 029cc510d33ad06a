"""Anything that waits for someone's tap."""

from collections.abc import Iterable, Iterator

from rules.actions.campaign import Answer
from rules.core import limits
from rules.core.action import Action, Offer
from rules.core.text import listed
from rules.core.wire import unpack
from rules.engine.context import Context
from rules.engine.table import Table
from rules.model.creature import Creature
from rules.model.records import Choice, Request


def choice(label: str, action: Action | None = None, user: int | None = None) -> Choice:
    return Choice(label=label, action=action.pack() if action else None, user=user)


def ask(context: Context, prompt: str, choices: list[Choice], *, for_gm: bool = False, each: bool = False) -> None:
    """Offer choices. `for_gm` keeps them for the GM where there is one."""
    waiting = list(context.table.requests)
    if len(waiting) >= limits.OPEN_REQUESTS:
        context.table.requests.remove(waiting[0])
    place, parent = context.caller.place, context.caller.parent
    request = Request(prompt=prompt, choices=choices, place=place, parent=parent, for_gm=for_gm, each=each)
    context.table.requests.add(request)
    context.report.note(prompt)
    context.report.offers += request_offers(request)
    context.report.pings += [user for user in awaited_users(context.table, request) if user != context.caller.user]


def open_choices(request: Request) -> Iterator[tuple[int, Choice]]:
    return ((index, option) for index, option in enumerate(request.choices) if index not in request.taken)


def request_offers(request: Request, user: int | None = None) -> list[Offer]:
    return [
        Offer(option.label, Answer(request=request.id, choice=index), "primary" if option.action else "secondary")
        for index, option in open_choices(request)
        if user is None or option.user in (None, user)
    ]


def awaited_users(table: Table, request: Request) -> list[int]:
    if request.for_gm:
        return table.campaign.gms
    users = dict.fromkeys(option.user for _, option in open_choices(request) if option.action)
    return [user for user in users if user and not ((member := table.members.get(user)) and member.away)]


def count_as_answer(context: Context, typed: Action) -> None:
    """A roll that was asked for counts the same whether it is tapped or typed."""
    if context.caller.delegated:
        return
    for request in context.table.requests:
        matching = [at for at, option in open_choices(request) if option.action and unpack(option.action) == typed]
        if request.each and matching:
            take_choices(context.table, request, matching)
            tell_progress(context, request)
            return


def take_choices(table: Table, request: Request, choices: Iterable[int]) -> None:
    request.taken += choices
    if not request.each or len(request.taken) == len(request.choices):
        table.requests.remove(request)


def tell_progress(context: Context, request: Request) -> None:
    remaining = [option.label for _, option in open_choices(request)]
    context.report.note(request.prompt)
    context.report.note(f"Still to answer: {listed(remaining)}." if remaining else "Everyone has answered.")


def excuse(table: Table, creature: Creature) -> None:
    """Stop waiting for rolls from someone who is out of play."""
    for request in (request for request in table.requests if request.each):
        take_choices(
            table,
            request,
            [at for at, option in open_choices(request) if unpack(option.action or "").who == creature.ref],
        )
