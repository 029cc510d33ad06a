"""Finding a foe in the campaign's bestiary, or in the one that its game comes with."""

from rules.core.names import exactly, fold, pick
from rules.engine.seat import Seat
from rules.model.creature import Creature, creature_name


def saved_foes(seat: Seat) -> list[Creature]:
    return sorted((saved.creature for saved in seat.table.saved_foes), key=lambda creature: fold(creature.name))


def known_foes(seat: Seat) -> list[Creature]:
    """The campaign's own, then those of the starter bestiary that they do not replace."""
    saved = saved_foes(seat)
    replaced = {fold(creature.name) for creature in saved}
    return [*saved, *(creature for creature in seat.game.bestiary() if fold(creature.name) not in replaced)]


def foe_like(seat: Seat, name: str) -> Creature:
    """A copy of the foe with this name, which may be in the plural."""
    foes = known_foes(seat)
    found = exactly(name, foes, creature_name) or exactly(name.removesuffix("s"), foes, creature_name)
    return (found or pick(name, foes, "The bestiary has no {}.", creature_name)).model_copy(deep=True)
