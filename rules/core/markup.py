"""Where Discord's formatting begins and ends in what someone typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

SPOILER = "||"
CUSTOM_EMOJI = re.compile(r"<a?(:[A-Za-z0-9_]{2,32}:)[0-9]{1,20}>")

# Each gives its opening mark and what is inside. The rest of the match closes it.
_HIDING = [
    r"(\\)([^0-9A-Za-z\s])",
    r"(```(?:[\w+#.-]{1,20}\n)?)(.+?)```",
    r"(``)(.+?)``",
    r"(`)([^`]+)`",
    r"(\|\|)(.+?)\|\|",
]
_STYLES = [
    r"(\*\*)((?:\\.|[^\\])+?)\*\*(?!\*)",
    r"(__)((?:\\.|[^\\])+?)__(?!_)",
    r"(~~)(.+?)~~",
    r"(\*)(?!\s)((?:\*\*|\\.|[^*\\])+?)(?<!\s)\*(?!\*)",
    r"\b(_)((?:__|\\.|[^_\\])+?)_\b",
    r"^(>>> )(.+)",
]
_HIDING_ONLY = re.compile("|".join(_HIDING), re.DOTALL)
_EVERYTHING = re.compile("|".join(_HIDING + _STYLES), re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Span:
    opener: str
    closer: str
    inside: range

    @property
    def literal(self) -> bool:
        """Code, or one character after a backslash: nothing inside it means anything."""
        return self.opener[0] in "`\\"

    @property
    def whole(self) -> range:
        return range(self.inside.start - len(self.opener), self.inside.stop + len(self.closer))


def spans(text: str, *, styles: bool = False) -> list[Span]:
    """Spoilers, code and escapes, and on request bold and the like too. Outer ones come before inner ones."""
    pattern = _EVERYTHING if styles else _HIDING_ONLY

    def within(part: range, around: frozenset[str]) -> Iterator[Span]:
        for found in pattern.finditer(text[part.start : part.stop]):
            last = found.lastindex or 0
            inside = range(part.start + found.start(last), part.start + found.end(last))
            span = Span(found[last - 1], text[inside.stop : part.start + found.end()], inside)
            if span.opener not in around:
                yield span
                if not span.literal:
                    yield from within(inside, around | {span.opener})

    return list(within(range(len(text)), frozenset()))


def spoilers(text: str) -> list[Span]:
    return [span for span in spans(text) if span.opener == SPOILER] if SPOILER in text else []


def in_spoiler(text: str, at: int) -> bool:
    return any(at in span.inside for span in spoilers(text))
