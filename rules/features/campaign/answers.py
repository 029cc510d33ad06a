"""Answering a request, or withdrawing it."""

from rules.actions.campaign import Answer, WithdrawRequest
from rules.core.action import Right
from rules.core.errors import RuleError
from rules.core.text import listed
from rules.core.wire import unpack
from rules.engine.context import Context
from rules.mechanics.requests import open_choices, take_choices, tell_progress
from rules.model.records import Request


def answer(context: Context, action: Answer) -> None:
    request = _open_request(context, action.request, action.choice)
    chosen = request.choices[action.choice]
    if request.for_gm:
        context.require(Right.TABLE)
    elif chosen.user not in (None, context.caller.user) and not context.is_gm:
        raise RuleError("That button is for someone else.")
    take_choices(context.table, request, [action.choice])
    if chosen.action is None:
        context.report.headline(chosen.label)
        context.report.note(f"In answer to: {request.prompt}")
        return
    context.run(unpack(chosen.action), delegated=True)
    if request.each:
        tell_progress(context, request)


def withdraw_request(context: Context, action: WithdrawRequest) -> None:
    request = _open_request(context, action.request)
    context.table.requests.remove(request)
    context.report.headline(f"Skipped: {listed(option.label for _, option in open_choices(request))}")
    context.report.note(request.prompt)


def _open_request(context: Context, request_id: int, choice: int | None = None) -> Request:
    request = context.table.requests.get(request_id)
    if request is None or choice in request.taken:
        raise RuleError("That has already been answered, or was withdrawn.")
    return request
