"""[[Rolls]] inside what a character says."""

import re
from collections.abc import Mapping, Sequence

from rules.core.markup import in_spoiler, spans
from rules.core.text import within
from rules.dice.exact import single_line
from rules.engine.context import Context
from rules.model.creature import Creature
from rules.model.outcome import Rolled

_INLINE_ROLL = re.compile(r"\[\[(.+?)\]\](?!\])")
_MOST_INLINE = 10


def inline_rolls(text: str, rolled: int | None = None) -> list[re.Match[str]]:
    """The rolls in a text, but not those in code or after a backslash.

    Old posts did roll those. `rolled`, the number of rolls that were stored with the text, tells them apart.
    """
    found = list(_INLINE_ROLL.finditer(text))
    if not found or len(found) == rolled:
        return found
    masked = list(text)
    for span in spans(text):
        if span.literal:
            masked[span.inside.start : span.inside.stop] = text[span.inside.start : span.inside.stop].replace("[", "_")
    starts = (each.start() for each in _INLINE_ROLL.finditer("".join(masked)))
    return [each for start in starts if (each := _INLINE_ROLL.match(text, start))]


def check_inline(text: str, stats: Mapping[str, int]) -> None:
    found = inline_rolls(text)
    within(len(found), "The number of rolls in one post", 0, _MOST_INLINE)
    for each in found:
        single_line(each[1], stats)


def roll_inline(context: Context, text: str, speaker: Creature | None) -> list[Rolled]:
    events = []
    for each in inline_rolls(text):
        roll = context.roller.notation(each[1], "inline", context.stats_of(speaker))
        by_foe, spoiler = bool(speaker and speaker.foe), in_spoiler(text, each.start())
        update = {"label": roll.comment, "by_foe": by_foe, "against_foe": by_foe, "spoiler": spoiler}
        events.append(Rolled.of(roll.results[0]).model_copy(update=update))
    return events


def with_totals(text: str, rolls: Sequence[Rolled], form: str = "[{}]") -> str:
    for found, roll in reversed(list(zip(inline_rolls(text, len(rolls)), rolls, strict=False))):
        text = text[: found.start()] + form.format(roll.total) + text[found.end() :]
    return text
