"""What happened, in a small vocabulary that both games share. All text is plain, never markup."""

from typing import Literal

from pydantic import Field

from rules.core.stored import Model, Verbatim

Tone = Literal["plain", "good", "bad"]


class Event(Model):
    # "numbers" gives away a foe's numbers and "words" stands in for them; "private" is for the player and GMs.
    shown: Literal["always", "numbers", "words", "private"] = "always"


class Rolled(Event):
    label: str
    working: str
    total: int
    against: str = ""
    verdict: str = ""
    by_foe: bool = False
    against_foe: bool = False


class Changed(Event):
    who: str
    what: str
    before: str
    after: str


class Gained(Event):
    who: str
    thing: str
    lost: bool = False


class Noted(Event):
    text: str


class Speech(Model):
    """A post in character. `text` still has its [[rolls]], whose totals are the outcome's rolls in order."""

    name: str
    text: str
    portrait: str = ""
    deleted: bool = False


class Outcome(Model):
    headline: str = ""
    tone: Tone = "plain"
    events: list[Rolled | Changed | Gained | Noted] = Field(default_factory=list)
    brief: list[Rolled | Changed | Gained | Noted] = Field(default_factory=list)  # told in place of many events
    say: Verbatim[str] = ""
    speech: Verbatim[Speech | None] = None
    audience: Literal["all", "roller", "gm"] = "all"  # "roller" leaves a public stub; "gm" leaves no trace
