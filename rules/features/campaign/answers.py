"""Answering a request, or withdrawing it."""

from rules.actions.campaign import Answer, WithdrawRequest
from rules.core.action import Right
from rules.core.errors import RuleError
from rules.core.text import listed
from rules.core.wire import unpack
from rules.engine.context import Context
from rules.mechanics.asked_rolls import roll_as_asked, tell_progress
from rules.mechanics.requests import answerer, open_choices, still_open, take_choices


def answer(context: Context, action: Answer) -> None:
    request = still_open(context.table, action.request, action.choice)
    chosen, user = request.choices[action.choice], context.caller.user
    if request.for_gm:
        context.require(Right.TABLE)
    elif chosen.user not in (None, user) and answerer(context.table, chosen) != user and not context.is_gm:
        raise RuleError("That button is for someone else.")
    if request.each:
        roll_as_asked(context, request, action.choice)
        tell_progress(context, request)
        return
    take_choices(context.table, request, [action.choice])
    if chosen.action is None:
        context.report.headline(chosen.label)
        context.report.note(f"In answer to: {request.prompt}")
    else:
        context.run(unpack(chosen.action), delegated=True)


def withdraw_request(context: Context, action: WithdrawRequest) -> None:
    request = still_open(context.table, action.request)
    context.table.requests.remove(request)
    context.report.headline(f"Skipped: {listed(option.label for _, option in open_choices(request))}")
    context.report.note(request.prompt)
