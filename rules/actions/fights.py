"""Turn order, and the map."""

from typing import Annotated, Literal

from rules import limits
from rules.actions.base import Action, Query, Right, Words, at_most


class StartFight(Action):
    right = Right.TABLE
    first: Literal["players", "foes"] | None = None


class EndFight(Action):
    right = Right.TABLE
    fight: int | None = None


class JoinFight(Action):
    fight: int | None = None


class LeaveFight(Action):
    right = Right.TABLE


class Pass(Action):
    everyone: bool = False


class Skip(Action):
    right = Right.TABLE


class Away(Action):
    away: bool | None = None  # None switches it


class ShowFight(Query):
    public: bool = False


class TurnMenu(Query):
    """Everything that one creature can do now."""


class TurnScreen(Query):
    """All the waiting creatures that a member runs, one tap each."""


class SetMap(Action):
    right = Right.TABLE
    layout: Annotated[str, at_most(limits.SPEECH)] | None = None


class PlaceToken(Action):
    right = Right.TABLE
    at: Words | None = None


class ClearMap(Action):
    right = Right.TABLE


class ShowMap(Query):
    public: bool = False
