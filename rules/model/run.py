"""A run: an adventure that the bot referees by itself. All of its progress is this one record."""

from typing import Literal

from pydantic import Field

from rules.core import limits
from rules.core.stored import Model, Record, Verbatim
from rules.core.text import counted, listed, when
from rules.model.creature import Creature
from rules.model.page import bar

Phase = Literal["muster", "junction", "street", "fight", "belfry"]
Ending = Literal["rung", "burnt", "fallen", "abandoned"]


class Passage(Model):
    """The way that was taken through one stage."""

    name: Verbatim[str]
    taken: int
    ways: int


class Run(Record):
    edition: int  # of the content that its names come from
    place: int
    parent: int | None = None
    private: bool = False
    opened_scene: bool = False  # so it closes it too
    foe: Verbatim[str]
    party: list[int] = Field(default_factory=list)  # everyone who has joined, the dead included

    phase: Phase = "muster"
    step: int = 0  # the entry that opened the present choice; its buttons carry it
    votes: Verbatim[dict[int, str]] = Field(default_factory=dict)
    overdue: bool = False  # the reminder has gone unanswered, so the votes cast decide
    missed: list[int] = Field(default_factory=list)  # characters whose players let one go by, and have not voted since

    route: list[Passage] = Field(default_factory=list)
    ways: Verbatim[list[str]] = Field(default_factory=list)
    seen: Verbatim[list[str]] = Field(default_factory=list)
    lurking: Verbatim[list[Creature]] = Field(default_factory=list)  # in this street, until a fight brings them in
    first_foe: int = 0  # the lowest id among this fight's foes
    rounds_burnt: int = 0  # the rounds of this fight that have already fed the fire

    fire: int = 0
    fire_limit: int
    refills: int = 0
    locked_refills: int = 0
    tolls_left: int = 0
    deeds: list[str] = Field(default_factory=list)
    ending: Ending | None = None
    survivors: list[str] = Field(default_factory=list)

    @property
    def gone(self) -> bool:
        return self.ending is not None

    @property
    def is_fighting(self) -> bool:
        return self.phase in ("fight", "belfry")

    def gauges(self) -> list[str]:
        fire = f"🔥 {bar(self.fire, self.fire_limit, self.fire_limit)} {self.fire} of {self.fire_limit}"
        return [fire, *when(self.phase == "belfry", f"🔔 {counted(self.tolls_left, 'toll')} to go")]


def record_line(run: Run) -> str:
    """A finished run, in the server's list of the best."""
    survivors = f"{listed(run.survivors, most=limits.RUNNERS)} lived" if run.survivors else "nobody lived"
    reached = "🔔 Rung" if run.ending == "rung" else f"Stage {len(run.route)}"
    return f"{reached} · 🔥{run.fire} · against {run.foe} · {survivors}"
