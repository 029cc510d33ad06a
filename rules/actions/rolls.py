"""Rolls, and speaking."""

from typing import Annotated, Literal

from rules import limits
from rules.actions.base import Action, Query, Right, Words, at_most, between


class Save(Action):
    stat: Words
    dc: Annotated[int, between(1, limits.SCORE)] | None = None
    mode: Words | None = None
    score: Annotated[int, between(0, limits.SCORE)] | None = None
    secret: bool = False


class Check(Save):
    pass


class Luck(Action):
    lockbox: bool = False
    secret: bool = False


class Refill(Action):
    right = Right.REQUEST
    everyone: bool = False


class RollDice(Action):
    dice: str
    secret: bool = False


class RollAgain(Action):
    entry: int


class AskForRoll(Action):
    right = Right.TABLE
    roll: Literal["save", "check", "luck"] = "save"
    stat: Words | None = None
    dc: Annotated[int, between(1, limits.SCORE)] | None = None
    mode: Words | None = None
    stakes: Words | None = None
    secret: bool = False


class Say(Action):
    text: Annotated[str, at_most(limits.SPEECH)] | None = None


class DiceOdds(Query):
    dice: str


class SaveOdds(Query):
    stat: Words
    dc: Annotated[int, between(1, limits.SCORE)] | None = None
    mode: Words | None = None


class AttackOdds(Query):
    target: Words
    weapon: Words | None = None
    mode: Words | None = None
    part: Words | None = None
