"""Speaking in character, with rolls inside."""

import re

from rules.actions.rolls import Say
from rules.core import limits
from rules.core.action import Offer
from rules.core.errors import FormField, FormNeeded, RuleError
from rules.core.names import exactly
from rules.core.text import clean_name, clean_text, within
from rules.dice.exact import single_line
from rules.engine.context import Context
from rules.features.rolls.plain import dice_outcome
from rules.mechanics.targets import reveal
from rules.model.creature import Creature, creature_name
from rules.model.outcome import Speech

INLINE_ROLL = re.compile(r"\[\[(.+?)\]\](?!\])")
_MOST_INLINE = 10


def say(context: Context, action: Say) -> None:
    speaker, name = _speaker(context, action)
    if not action.text:
        blank = FormField(
            "text",
            "What they say and do",
            hint="Rolls go in double brackets: [[d20+2]]",
            required=True,
            length=limits.SPEECH,
        )
        raise FormNeeded(f"Speak as {name}", action, [blank])
    expressions = INLINE_ROLL.findall(action.text)
    within(len(expressions), "The number of rolls in one post", 0, _MOST_INLINE)
    stats = context.stats_of(speaker)
    for expression in expressions:
        single_line(expression, stats)
    if speaker:
        reveal(context, speaker)
    for expression in expressions:
        result = context.roller.notation(expression, "inline", stats)
        event = dice_outcome(result).events[0]
        context.report.add(event.model_copy(update={"label": result.comment, "by_foe": bool(speaker and speaker.foe)}))
    context.report.headline(f"{name} speaks")
    context.report.outcome.speech = Speech(name=name, text=action.text, portrait=speaker.portrait if speaker else "")
    context.report.action = action.but(text=None)  # the journal has it once, in the outcome, where edits go


def _speaker(context: Context, action: Say) -> tuple[Creature | None, str]:
    if action.who is None and context.is_gm and not context.table.characters(context.caller.user):
        return None, "Narrator"
    if action.who and context.runs_table and not exactly(action.who, context.known(), creature_name):
        if party := exactly(action.who, (p for p in context.table.parties if not p.creature), lambda p: p.name):
            return None, party.name
        if action.override:
            return None, clean_name(action.who)
        try:
            context.look_up(action.who)
        except RuleError as error:
            raise RuleError(str(error), [Offer("Use that name anyway", action.but(override=True))]) from error
    speaker = context.subject(action.who)
    context.require_control(speaker)
    if speaker.owner == context.caller.user:
        context.come_back(context.caller.user)
    return speaker, speaker.name


def reworded(speech: Speech, text: str) -> Speech:
    """New words for a post. Its rolls stay, in the same order."""
    text = clean_text(text, "a post", limits.SPEECH)
    if INLINE_ROLL.findall(text) != INLINE_ROLL.findall(speech.text):
        raise RuleError("An edit cannot add, drop or change a [[roll]]. Leave those just as they were.")
    if not text:
        raise RuleError("A post cannot be empty. To remove it, use Delete post.")
    return speech.model_copy(update={"text": text})
