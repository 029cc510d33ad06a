"""/gm reveal: a secret foe, a secret roll, or every roll that answered a request."""

from collections.abc import Iterable

from rules.actions.campaign import Reveal
from rules.core.errors import RuleError
from rules.engine.context import Context
from rules.features.campaign.rewind import stored_entry
from rules.features.creatures.foes import group_of
from rules.mechanics.asked_rolls import entries_of
from rules.mechanics.targets import reveal
from rules.model.creature import names_of
from rules.model.journal import Entry
from rules.model.records import RevealMark


def reveal_secret(context: Context, action: Reveal) -> None:
    if action.who is not None:
        _reveal_foes(context, action.who)
        return
    if action.entry is None:
        raise RuleError("Name a secret foe in who, or give the number of a secret roll or of the request for it.")
    entry = stored_entry(context, action.entry)
    if mark := context.table.undo_marks.get(entry.number):
        raise RuleError(f"#{entry.number} was undone, by #{mark.by}, so there is nothing to reveal.")
    if entry.outcome.audience == "roller":
        _mark_revealed(context, [entry])
        context.report.outcome = entry.outcome.model_copy(update={"audience": "all"})
    else:
        _reveal_answers(context, entry)
    context.report.note(f"Revealed from #{entry.number}.")


def _reveal_foes(context: Context, who: str) -> None:
    group = [creature for creature in group_of(context, context.find(who)) if creature.secret]
    if not group:
        raise RuleError("That creature is no secret.")
    for creature in group:
        reveal(context, creature)
    context.report.headline(f"Revealed: {names_of(group)}", "bad")


def _reveal_answers(context: Context, asking: Entry) -> None:
    made = [change.id for change in asking.changes if change.kind == "request" and not change.was]
    request = next(iter([answer.request for answer in asking.answers] + made), None)
    entries = entries_of(context.table, request) if request else []
    secret = [entry for entry in entries or [asking] if any(answer.secret for answer in entry.answers)]
    if not secret:
        raise RuleError(f"#{asking.number} is not a secret roll, nor a request that one has answered.")
    _mark_revealed(context, secret)
    context.report.headline("The secret rolls are revealed")
    context.report.outcome.events += [answer.roll for entry in secret for answer in entry.answers]


def _mark_revealed(context: Context, entries: Iterable[Entry]) -> None:
    for entry in entries:
        context.table.reveal_marks.add(RevealMark(id=entry.number))
