"""Making, changing and looking at creatures."""

from typing import Annotated, Literal

from pydantic import Field

from rules import limits
from rules.actions.base import Action, Name, Query, Right, Words, at_most, between
from rules.creature import Creature


class CreateCharacter(Action):
    name: Name | None = None
    fields: dict[str, Words] = Field(default_factory=dict)


class EditCharacter(Action):
    discreet = True
    name: Name | None = None
    notes: Annotated[str, at_most(limits.NOTES)] | None = None
    portrait: Annotated[str, at_most(limits.NOTES)] | None = None


class EditSheet(Action):
    fields: dict[str, Words] = Field(default_factory=dict)


class SwitchCharacter(Action):
    pass


class Retire(Action):
    pass


class ImportCharacter(Action):
    ruleset: str
    creature: Creature
    owner: int


class ShowSheet(Query):
    public: bool = False


class ListCharacters(Query):
    pass


class MakeMonster(Action):
    right = Right.TABLE
    discreet = True
    name: Name | None = None
    count: Annotated[int, between(1, limits.GROUP)] = 1
    kind: Literal["minion", "npc", "ally"] = "minion"
    secret: bool = False
    fields: dict[str, Words] = Field(default_factory=dict)


class RerollMonster(Action):
    right = Right.TABLE
    discreet = True


class RemoveMonster(Action):
    right = Right.TABLE
    group: bool = False


class Correction(Action):
    """One of the GM's commands, whose right depends on the creature that it is aimed at."""

    discreet = True


class Damage(Correction):
    amount: Words
    type: Words | None = None


class Heal(Correction):
    amount: Words


class SetField(Correction):
    field: Words
    value: Words
    group: bool = False


class SetCondition(Correction):
    name: Name
    rounds: Annotated[int, between(1, limits.SCORE)] | None = None
    remove: bool = False
    modifiers: Words = ""
    permanent: bool = False


class GrantXp(Correction):
    amount: Annotated[int, between(-limits.QUANTITY, limits.QUANTITY)]


class GrantLevel(Correction):
    to: Annotated[int, between(2, 20)] | None = None


class LevelMenu(Query):
    pass


class SpendPoint(Action):
    stat: str
    left: int  # makes each tap a different button, so that a double tap spends one point


class TakeReward(Action):
    reward: Literal["feat", "ability", "skill point"]
    left: int
    name: Name | None = None
    fields: dict[str, Words] = Field(default_factory=dict)


class SetRelation(Action):
    towards: Name
    level: Words
    reason: Words = ""
    who_is: Literal["gang", "npc"] | None = None
    towards_is: Literal["gang", "npc"] | None = None


class ShowRelations(Query):
    pass
