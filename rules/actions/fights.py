"""Turn order, and the map."""

from typing import Annotated, Literal

from rules.actions.options import Words, at_most
from rules.core import limits
from rules.core.action import Action, Query, Right


class StartFight(Action, wire="StartFight"):
    right = Right.TABLE
    first: Literal["players", "foes"] | None = None


class EndFight(Action, wire="EndFight"):
    right = Right.TABLE
    fight: int | None = None


class JoinFight(Action, wire="JoinFight"):
    fight: int | None = None


class LeaveFight(Action, wire="LeaveFight"):
    right = Right.TABLE


class Pass(Action, wire="Pass"):
    everyone: bool = False


class Skip(Action, wire="Skip"):
    right = Right.TABLE


class Away(Action, wire="Away"):
    away: bool | None = None  # None switches it


class ShowFight(Query, wire="ShowFight"):
    public: bool = False


class TurnMenu(Query, wire="TurnMenu"):
    """Everything that one creature can do now."""


class TurnScreen(Query, wire="TurnScreen"):
    """All the waiting creatures that a member runs, one tap each."""


class SetMap(Action, wire="SetMap"):
    right = Right.TABLE
    layout: Annotated[str, at_most(limits.SPEECH)] | None = None


class PlaceToken(Action, wire="PlaceToken"):
    right = Right.TABLE
    at: Words | None = None


class ClearMap(Action, wire="ClearMap"):
    right = Right.TABLE


class ShowMap(Query, wire="ShowMap"):
    public: bool = False
