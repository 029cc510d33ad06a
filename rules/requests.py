"""Anything that waits for someone's tap."""

from collections.abc import Iterable, Iterator

from rules import limits
from rules.actions.base import Action, Offer, Right, unpack
from rules.actions.campaign import Answer, WithdrawRequest
from rules.creature import Creature
from rules.errors import RuleError
from rules.records import Choice, Request
from rules.scene import Scene
from rules.table import Table
from rules.text import listed


def choice(label: str, action: Action | None = None, user: int | None = None) -> Choice:
    return Choice(label=label, action=action.pack() if action else None, user=user)


def ask(scene: Scene, prompt: str, choices: list[Choice], *, for_gm: bool = False, each: bool = False) -> None:
    """Offer choices. `for_gm` keeps them for the GM where there is one."""
    waiting = list(scene.table.requests)
    if len(waiting) >= limits.OPEN_REQUESTS:
        scene.table.requests.remove(waiting[0])
    place, parent = scene.caller.place, scene.caller.parent
    request = Request(prompt=prompt, choices=choices, place=place, parent=parent, for_gm=for_gm, each=each)
    scene.table.requests.add(request)
    scene.note(prompt)
    scene.offers += request_offers(request)
    scene.pings += [user for user in awaited_users(scene.table, request) if user != scene.caller.user]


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


def answer(scene: Scene, action: Answer) -> None:
    request = _open_request(scene, action.request, action.choice)
    chosen = request.choices[action.choice]
    if request.for_gm:
        scene.require(Right.TABLE)
    elif chosen.user not in (None, scene.caller.user) and not scene.is_gm:
        raise RuleError("That button is for someone else.")
    _take(scene.table, request, [action.choice])
    if chosen.action is None:
        scene.announce(chosen.label)
        scene.note(f"In answer to: {request.prompt}")
        return
    scene.granted = True
    scene.run(unpack(chosen.action))
    if request.each:
        _tell_progress(scene, request)


def count_as_answer(scene: Scene, typed: Action) -> None:
    """A roll that was asked for counts the same whether it is tapped or typed."""
    for request in scene.table.requests if not scene.granted else ():
        if request.each and (matching := [at for at, option in open_choices(request) if option.action == typed.pack()]):
            _take(scene.table, request, matching)
            _tell_progress(scene, request)
            return


def _take(table: Table, request: Request, choices: Iterable[int]) -> None:
    request.taken += choices
    if not request.each or len(request.taken) == len(request.choices):
        table.requests.remove(request)


def _tell_progress(scene: Scene, request: Request) -> None:
    remaining = [option.label for _, option in open_choices(request)]
    scene.note(request.prompt)
    scene.note(f"Still to answer: {listed(remaining)}." if remaining else "Everyone has answered.")


def withdraw_request(scene: Scene, action: WithdrawRequest) -> None:
    request = _open_request(scene, action.request)
    scene.table.requests.remove(request)
    scene.announce(f"Skipped: {listed(option.label for _, option in open_choices(request))}")
    scene.note(request.prompt)


def excuse(table: Table, creature: Creature) -> None:
    """Stop waiting for rolls from someone who is out of play."""
    for request in (request for request in table.requests if request.each):
        _take(
            table,
            request,
            [at for at, option in open_choices(request) if unpack(option.action or "").who == creature.ref],
        )


def _open_request(scene: Scene, request_id: int, choice: int | None = None) -> Request:
    request = scene.table.requests.get(request_id)
    if request is None or choice in request.taken:
        raise RuleError("That has already been answered, or was withdrawn.")
    return request
