"""What a campaign stores besides its creatures."""

from typing import Literal

from pydantic import Field

from rules.core.stored import Model, Record, Verbatim
from rules.model.item import Item


class Campaign(Record):
    name: Verbatim[str]
    ruleset: Verbatim[str]
    open: bool = False  # the table that covers a whole server
    gms: list[int] = Field(default_factory=list)
    foe: Verbatim[str] = ""
    settings: Verbatim[dict[str, str]] = Field(default_factory=dict)


class Member(Record):
    """A person at the table. The id is their user id."""

    active: int | None = None
    rolled: int = 0
    away: bool = False
    away_until: int | None = None  # Unix seconds
    stand_in: int | None = None  # the member who plays for them meanwhile


class Fight(Record):
    place: int
    parent: int | None = None
    private: bool = False
    style: Verbatim[str]
    foes_first: bool = False
    order: list[int] = Field(default_factory=list)
    round: int = 1
    opened: int = 0  # the entry that last handed the turn over; turn buttons carry it
    stalled: bool = False
    auto: bool | None = None  # whether its foes play themselves; None follows the campaign's setting
    attended: int = 0  # the last round in which someone played by hand
    paused: bool = False  # automatic turns have stopped, because a whole round went by with nobody there
    won: bool = False  # its last foe has fallen


class Choice(Model):
    label: str
    action: str | None = None  # packed; None just closes the request
    user: int | None = None  # whose answer it is, when not the request's usual audience


class Request(Record):
    """Something that waits for a tap. It never holds up other play."""

    prompt: str
    choices: list[Choice]
    place: int
    parent: int | None = None
    private: bool = False  # asked in a private thread
    for_gm: bool = False
    each: bool = False  # every choice is to be taken once, instead of one in all
    taken: list[int] = Field(default_factory=list)
    fight: int | None = None  # the one that it lapses with


class Store(Record):
    """A pile of items that no creature carries."""

    name: Verbatim[str]
    kind: Literal["ground", "chest", "shop"]
    items: Verbatim[list[Item]] = Field(default_factory=list)
    open: bool = True
    prices: int = 100  # percent of each item's list price
    scene: int | None = None  # each scene has a ground of its own
    place: int | None = None  # the private thread that it was made in, while it is known only there

    def is_known_in(self, place: int) -> bool:
        return self.place in (None, place)

    def is_open_in(self, place: int) -> bool:
        return self.open and self.is_known_in(place)


class Catalogue(Record):
    items: Verbatim[list[Item]] = Field(default_factory=list)


class Party(Record):
    """One end of a relationship: a creature, or just a name."""

    name: Verbatim[str]
    gang: bool = False
    creature: int | None = None


class Shift(Model):
    entry: int
    level: Verbatim[str]
    reason: str = ""
    secret: bool = False  # known only to the GM, and to the player whose character's view it is
    thread: int | None = None  # the private thread that it was set in, where it is known too


class Relation(Record):
    """How `who` sees `towards`. The last shift is the present level."""

    who: int
    towards: int
    history: list[Shift]


class BattleMap(Record):
    place: int
    rows: Verbatim[list[str]]
    tokens: dict[int, tuple[int, int]] = Field(default_factory=dict)
    last_move: list[tuple[int, int]] = Field(default_factory=list)


class UndoMark(Record):
    """Marks the entry with this id as undone. Being a record, the mark can be undone in its turn."""

    by: int


class RevealMark(Record):
    """Marks the secret rolls of the entry with this id as open to everyone."""
