"""Speaking in character, with rolls inside."""

import re

from rules import limits
from rules.actions.base import Offer
from rules.actions.rolls import Say
from rules.common.rolls import dice_outcome
from rules.creature import Creature, creature_name
from rules.dice import roll
from rules.dice.exact import single_line
from rules.errors import Blank, FormNeeded, RuleError
from rules.journal import Throw
from rules.names import exactly
from rules.outcome import Speech
from rules.scene import Scene
from rules.targets import reveal
from rules.text import clean_name, clean_text, within

INLINE_ROLL = re.compile(r"\[\[(.+?)\]\](?!\])")
_MOST_INLINE = 10


def say(scene: Scene, action: Say) -> None:
    speaker, name = _speaker(scene, action)
    if not action.text:
        blank = Blank(
            "text",
            "What they say and do",
            hint="Rolls go in double brackets: [[d20+2]]",
            required=True,
            length=limits.SPEECH,
        )
        raise FormNeeded(f"Speak as {name}", action, [blank])
    expressions = INLINE_ROLL.findall(action.text)
    within(len(expressions), "The number of rolls in one post", 0, _MOST_INLINE)
    stats = scene.stats_of(speaker)
    for expression in expressions:
        single_line(expression, stats)
    if speaker:
        reveal(scene, speaker)
    for expression in expressions:
        result = roll(expression, scene.dice, stats=stats)
        scene.rolls.append(Throw(purpose="inline", dice=expression, total=result.totals[0], working=""))
        event = dice_outcome(result).events[0]
        scene.tell(event.model_copy(update={"label": result.comment, "by_foe": bool(speaker and speaker.foe)}))
    scene.announce(f"{name} speaks")
    scene.outcome.speech = Speech(name=name, text=action.text, portrait=speaker.portrait if speaker else "")
    scene.action = action.but(text=None)  # the journal has it once, in the outcome, where edits go


def _speaker(scene: Scene, action: Say) -> tuple[Creature | None, str]:
    if action.who is None and scene.is_gm and not scene.table.characters(scene.caller.user):
        return None, "Narrator"
    if action.who and scene.runs_table and not exactly(action.who, scene.known(), creature_name):
        if party := exactly(action.who, (p for p in scene.table.parties if not p.creature), lambda p: p.name):
            return None, party.name
        if action.override:
            return None, clean_name(action.who)
        try:
            scene.look_up(action.who)
        except RuleError as error:
            raise RuleError(str(error), [Offer("Use that name anyway", action.but(override=True))]) from error
    speaker = scene.subject(action.who)
    scene.require_control(speaker)
    if speaker.owner == scene.caller.user:
        scene.come_back(scene.caller.user)
    return speaker, speaker.name


def reworded(speech: Speech, text: str) -> Speech:
    """New words for a post. Its rolls stay, in the same order."""
    text = clean_text(text, "a post", limits.SPEECH)
    if INLINE_ROLL.findall(text) != INLINE_ROLL.findall(speech.text):
        raise RuleError("An edit cannot add, drop or change a [[roll]]. Leave those just as they were.")
    if not text:
        raise RuleError("A post cannot be empty. To remove it, use Delete post.")
    return speech.model_copy(update={"text": text})
