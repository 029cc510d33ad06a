"""The one renderer of outcomes, for replies, the log and recaps."""

import re

import discord

from bot.render.text import COLOURS, clip, escape, escape_spoken, escape_working, fit, moment
from rules.core.markup import SPOILER
from rules.mechanics.inline_rolls import with_totals
from rules.model.outcome import Changed, Event, Gained, Outcome, Rolled
from rules.model.sight import Sight, as_seen

SECRET_ROLL = Outcome(headline="A secret roll")
LAST_SECRET_ROLL = Outcome(headline="A secret roll, and everyone has answered")
_LENGTH = 3_000  # leaves room in the message for a board
_ONE_DIE = re.compile(r"d\w+ \(-?[0-9]+\)")


def outcome_lines(outcome: Outcome, sight: Sight) -> list[str]:
    seen = as_seen(outcome, sight)
    lines = [f"*“{escape_spoken(with_totals(outcome.say, outcome.say_rolls))}”*"] if outcome.say else []
    lines += map(_roll_line, seen.say_rolls)
    previous: Event | None = None
    for event in seen.events:
        if isinstance(event, Changed):
            same = event.before == event.after
            change = escape(f"still {event.after}" if same else f"{event.what} {event.before} → {event.after}".strip())
            if _about(previous) == event.who and previous:
                lines[-1] += f" · {change}"
            else:
                lines.append(f"**{escape(event.who)}** {change}" if event.who else change)
        elif isinstance(event, Rolled):
            lines.append(_roll_line(event))
        elif isinstance(event, Gained):
            gain = f"{'−' if event.lost else '+'} {escape(event.thing)}"
            if _about(previous) == event.who:
                lines[-1] += f" · {gain}"
            else:
                lines.append(f"**{escape(event.who)}** {gain}")
        elif event.at:
            lines.append(f"{escape(event.text)} {moment(event.at, 'f')} ({moment(event.at)})")
        else:
            lines.append(escape_spoken(event.text) if event.spoken else escape(event.text))
        previous = event
    return lines


def _about(event: Event | None) -> str | None:
    """Whose line an event is on, so that what follows for the same creature can share it."""
    if isinstance(event, Rolled):
        who, comma, _ = event.label.rpartition(", ")
        return who if comma else None
    return event.who if isinstance(event, Changed | Gained) else None


def _roll_line(roll: Rolled) -> str:
    speaks_for_itself = roll.working in ("", str(roll.total)) or _ONE_DIE.fullmatch(roll.working)
    working = escape_working(roll.working) + ("" if speaks_for_itself else f" = {roll.total}")
    parts = [
        roll.label and f"**{escape(roll.label) if roll.spoiler else escape_spoken(roll.label)}**",
        working,
        roll.against,
        roll.verdict and f"**{roll.verdict}**",
    ]
    line = " ".join(filter(None, parts))
    return f"{SPOILER}{line}{SPOILER}" if roll.spoiler else line


def speech_text(outcome: Outcome) -> str:
    """A post in character, with each inline roll's total in its place. Its author's own formatting is kept."""
    return with_totals(outcome.speech.text if outcome.speech else "", outcome.rolls, "**[{}]**")


def speech_line(outcome: Outcome) -> str:
    """A post on one line of a list, with no formatting but its spoilers. `clip` and `fit` keep those hidden."""
    return escape_spoken(with_totals(outcome.speech.text if outcome.speech else "", outcome.rolls))


def outcome_embed(outcome: Outcome, sight: Sight, footer: str | None = None) -> discord.Embed:
    title, lines = escape(outcome.headline), outcome_lines(outcome, sight)
    embed = discord.Embed(colour=COLOURS[outcome.tone], title=clip(title, 256), description=fit(lines, _LENGTH) or None)
    return embed.set_footer(text=footer) if footer else embed
