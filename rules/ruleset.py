"""A game as data. Everything outside a game's own folder reaches it through this."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rules.actions.base import Action, Offer
from rules.creature import Creature, Status
from rules.item import Cost, Item
from rules.page import Page
from rules.records import Campaign
from rules.settings import Setting
from rules.topics import Topic

if TYPE_CHECKING:
    from rules.scene import Scene

Rule = Callable[["Scene", Any], None]
View = Callable[["Scene", Any], Page]


@dataclass(frozen=True)
class Ruleset:
    name: str
    title: str
    rules: Mapping[type[Action], Rule]
    views: Mapping[type[Action], View]
    instead: Mapping[type[Action], str]  # the nearest thing to each action that the game lacks
    settings: Sequence[Setting]
    topics: Sequence[Topic]
    catalogue: Sequence[Item]

    stats: Sequence[str]
    modes: tuple[str, str]  # the better one first
    suggestions: Mapping[str, Sequence[str]]  # for options that only some games have
    numbers: Sequence[str]  # the fields of a creature that /gm set and /monster accept, besides the stats
    statuses: Mapping[Status, str]
    bag_slots: int
    stat_value: Callable[[Creature, str], int]  # what "str" means in a roll
    sheet: Callable[[Scene, Creature], Page]
    rolls_strength: Callable[[Mapping[str, str]], bool]  # for a monster, given the numbers that the GM typed

    costs: Sequence[Cost]  # what a turn counts
    initiative: str | None
    turn_order: Callable[[Campaign], str]  # blocks, strict or sides
    main_ends_turn: Callable[[Campaign], bool]
    turn_menu: Callable[[Scene, Creature], list[Offer]]

    hurt: Callable[[Scene, Creature, int, str], object]
    heal: Callable[[Scene, Creature, int], None]
    reckon: Callable[[Scene, Creature], None]  # applies what follows from numbers that were set directly
    require_touch: Callable[[Scene, Creature, Creature], None] = lambda scene, actor, target: None
    begin_turn: Callable[[Scene, Creature], None] = lambda scene, creature: None
    leave_fight: Callable[[Scene, Creature], None] = lambda scene, creature: None
