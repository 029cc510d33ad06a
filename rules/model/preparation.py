"""What a GM prepares ahead of play. Players see none of it until it is used."""

from pydantic import Field

from rules.core.stored import Model, Record, Verbatim
from rules.model.creature import Creature
from rules.model.grid import Square
from rules.model.item import Item


class SavedFoe(Record):
    """An entry in the campaign's bestiary."""

    creature: Verbatim[Creature]


class Placed(Model):
    """A foe in an encounter, and where it starts."""

    creature: Verbatim[Creature]
    square: Square | None = None


class Encounter(Record):
    name: Verbatim[str]
    foes: Verbatim[list[Placed]]
    loot: Verbatim[list[Item]] = Field(default_factory=list)  # on the ground; what a foe carries goes with it
    rows: Verbatim[list[str]] = Field(default_factory=list)  # of its map, if it has one
    party: dict[int, Square] = Field(default_factory=dict)  # where each of the party's side starts
