"""Items, chests and shops."""

from typing import Annotated

from pydantic import Field

from rules import limits
from rules.actions.base import Action, Name, Quantity, Query, Right, Words, between
from rules.item import Item


class AddItem(Action):
    right = Right.TABLE
    discreet = True
    name: Name | None = None
    quantity: Quantity = 1
    fields: dict[str, Words] = Field(default_factory=dict)


class EditItem(Action):
    discreet = True
    item: Words
    remove: bool = False
    fields: dict[str, Words] = Field(default_factory=dict)


class ImportItems(Action):
    right = Right.TABLE
    discreet = True
    items: list[Item]
    unused: list[str] = Field(default_factory=list)  # columns of the file that mean nothing here


class Handling(Action):
    item: Words
    quantity: Quantity | None = None


class Give(Handling):
    to: Words


class Drop(Handling):
    pass


class Stash(Handling):
    chest: Words | None = None


class Take(Handling):
    chest: Words | None = None


class Buy(Handling):
    shop: Words | None = None


class Sell(Handling):
    shop: Words | None = None


class Trade(Handling):
    to: Words
    want: Words
    want_quantity: Quantity = 1


class Equip(Action):
    item: Words | None = None
    off: bool = False


class Repair(Action):
    item: Words
    shop: Words | None = None


class SetChest(Action):
    right = Right.TABLE
    name: Name
    open: bool = True
    remove: bool = False


class Stock(Action):
    right = Right.TABLE
    shop: Name
    item: Words | None = None
    quantity: Annotated[int, between(0, limits.QUANTITY)] = 1
    price: Words | None = None
    prices: Annotated[int, between(1, 1000)] | None = None
    open: bool | None = None
    remove: bool = False


class ListItems(Query):
    page: int = 0


class ShowShop(Query):
    shop: Words | None = None
    page: int = 0
