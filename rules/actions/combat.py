"""What creatures do to each other."""

from typing import Annotated, Literal

from rules import limits
from rules.actions.base import Action, Right, Words, between


class Attack(Action):
    target: Words | None = None
    weapon: Words | None = None
    mode: Words | None = None
    part: Words | None = None
    ammo: Words | None = None


class Manoeuvre(Action):
    target: Words | None = None  # a button leaves it out, and is asked
    mode: Words | None = None


class Push(Manoeuvre):
    wall: Annotated[int, between(0, limits.SCORE)] | None = None


class HitWall(Action):
    right = Right.REQUEST
    squares: int


class Capture(Manoeuvre):
    pass


class Escape(Action):
    mode: Words | None = None


class Shouted(Manoeuvre):
    shout: bool = False


class Taunt(Shouted):
    pass


class Demotivate(Shouted):
    pass


class Encourage(Shouted):
    pass


class Examine(Manoeuvre):
    pass


class Aid(Manoeuvre):
    pass


class Act(Shouted):
    action: Words


class Use(Action):
    item: Words | None = None
    target: Words | None = None


class SpellCost(Action):
    right = Right.REQUEST
    cost: Literal["wil", "eye", "worse", "nothing"]


Pace = Literal["walk", "run", "difficult", "climb", "swim", "fly"]


class Move(Action):
    to: Words | None = None
    pace: Pace = "walk"


class Rest(Action):
    kind: Literal["short", "long"] | None = None
    amount: Words | None = None


class Defeat(Action):
    right = Right.REQUEST
    fallen: list[int]
    dead: bool
