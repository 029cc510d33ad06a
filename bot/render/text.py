"""Making text safe for Discord, and making it fit."""

import re
from collections.abc import Sequence
from itertools import accumulate

import discord

from rules.core.text import when
from rules.model.outcome import Tone

COLOURS = {"plain": 0x5B7DB1, "good": 0x3F9A5C, "bad": 0xC8463D}
_MARKUP = re.compile(
    r"[\\*_~`|\[\]]|<(?=[@#:/a-z])|^[ \t]*(?:#(?=#* )|[>-]|[0-9]+\.(?= ))|(?<=https:)/|(?<=http:)/", re.MULTILINE
)
_DROPPED = re.compile(r"\\~\\~(-?[0-9][-0-9→!]*)\\~\\~")


def escape(text: str) -> str:
    """Show text exactly as it was typed: no formatting, no links, no mentions."""
    escaped = _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)
    return re.sub(r"@(?=everyone|here)", "@\u200b", escaped)


def escape_working(working: str) -> str:
    """Like `escape`, but dropped dice stay struck out."""
    return _DROPPED.sub(r"~~\1~~", escape(working))


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip("\\") + "…"


def fit(lines: Sequence[str], length: int) -> str:
    """As many whole lines as there is room for, and a count of the rest."""
    if len(text := "\n".join(lines)) <= length:
        return text
    room = length - len("\n… and 999 more")
    kept = sum(total <= room for total in accumulate(len(line) + 1 for line in lines))
    rest = len(lines) - max(kept, 1)
    return "\n".join([*(lines[:kept] or [clip(lines[0], max(1, room))]), *when(rest, f"… and {rest} more")])


def shortened_to_fit(lines: Sequence[str], length: int) -> list[str]:
    """Every line, with the longest cut just enough."""
    width = max(map(len, lines), default=0)
    while width > 2 and sum(min(len(line), width) + 1 for line in lines) > length:
        width -= 1
    return [clip(line, width) for line in lines]


def split(text: str, length: int) -> list[str]:
    """Cut text into parts, at paragraphs, lines or words where that is possible."""
    parts = []
    while len(text) > length:
        cut = next((at for gap in ("\n\n", "\n", " ") if (at := text.rfind(gap, length // 2, length)) > 0), length)
        parts.append(text[:cut])
        text = text[cut:].lstrip()
    return [*parts, text]


def notice_embed(text: str, tone: Tone = "plain") -> discord.Embed:
    return discord.Embed(description=clip(escape(text), 1_800), colour=COLOURS[tone])
