"""The campaign itself, and its history."""

from typing import Annotated

from rules.actions.base import Action, Query, Right, Words, between


class Answer(Action):
    request: int
    choice: int


class WithdrawRequest(Action):
    right = Right.TABLE
    request: int


class Undo(Action):
    entry: Annotated[int, between(1, 10**9)] | None = None
    reason: Words | None = None
    through: int = 0  # later entries that stand in the way may go too, up to this number


class AskUndo(Action):
    entry: int
    reason: Words | None = None


class FixAttack(Action):
    right = Right.GM
    entry: Annotated[int, between(1, 10**9)] | None = None
    target: Words | None = None
    mode: Words | None = None
    through: int = 0


class Reveal(Action):
    right = Right.GM
    entry: Annotated[int, between(1, 10**9)] | None = None


class ChangeSetting(Action):
    right = Right.ADMIN
    setting: Words
    value: Words


class SetGm(Action):
    right = Right.ADMIN
    user: int
    name: str
    remove: bool = False


class ShowSettings(Query):
    setting: Words | None = None


class Forget(Action):
    """The caller leaves the table for good. Storage then erases what is left of them."""


class ShowRule(Query):
    ruleset: str | None = None  # when not the campaign's
    topic: Words | None = None
