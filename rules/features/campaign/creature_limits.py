"""Holding a creature or an item from a file to the limits that play would have held it to."""

from collections.abc import Iterable, Sized
from functools import lru_cache
from typing import get_args

from pydantic import ValidationError

from rules.actions.creatures import TakeReward
from rules.core import limits
from rules.core.errors import RuleError
from rules.core.text import clean_text, quoted, within
from rules.core.wire import unpack
from rules.engine.ruleset import Ruleset
from rules.features.creatures.characters import PORTRAIT
from rules.features.items.fields import write_item_field
from rules.model.creature import Creature, Declared
from rules.model.effect import Effect
from rules.model.item import Item

HOARD = 1_000 * limits.QUANTITY  # coin, stacks and XP have a limit on each gift, and none on the sum
_LEVELS = 20
_TYPED_FIELDS = ("name", "damage", "heal", "boost", "attack", "range", "armour", "uses", "durability")
_REWARDS = set(get_args(TakeReward.model_fields["reward"].annotation))


def check_numbers(owner: str, thing: object, ranges: dict[str, tuple[int, int]]) -> None:
    for name, (low, high) in ranges.items():
        value = getattr(thing, name)
        number = len(value) if isinstance(value, Sized) else value
        if number is not None and not low <= number <= high:
            within(number, f"{owner}: {'the number of ' if number is not value else ''}{name}", low, high)


def check_users(users: Iterable[int | None]) -> None:
    if any(user is not None and not 0 < user < 2**63 for user in users):
        raise RuleError("That file names a member by an impossible id.")


_CREATURE_RANGES = {
    **dict.fromkeys(("armour", "ac", "speed", "points", "ko_failures"), (0, limits.NUMBER)),
    "injury": (0, 50),
    "level": (1, _LEVELS),
    "xp": (0, HOARD),
    "slots": (0, limits.SLOTS),
    "notes": (0, limits.NOTES),
    "portrait": (0, limits.NOTES),
    "kin": (0, limits.NAME),
    "tactic": (0, limits.NOTES),
    "fed": (0, 2),
    "rewards": (0, _LEVELS),
    "effects": (0, limits.EFFECTS),
    "items": (0, limits.SLOTS + limits.WORN + limits.TALENTS + 1),
}


def check_creature(game: Ruleset, creature: Creature) -> None:
    name = clean_text(creature.name, "a name", limits.NAME + 10)
    if set(creature.scores) != set(game.stats) or not set(creature.lost) <= set(game.stats):
        raise RuleError(f"{name} does not have the stats of {game.title}.")
    for stat in game.stats:
        within(creature.scores[stat], f"{name}'s {stat.upper()}", 1, limits.NUMBER)
        within(creature.current(stat), f"{name}'s {stat.upper()}", 0, limits.NUMBER)
    check_users([creature.owner])
    if creature.declared:
        _check_declared(name, creature.declared)
    check_numbers(name, creature, _CREATURE_RANGES)
    if any(not choices or not set(choices) <= _REWARDS for choices in creature.rewards):
        raise RuleError(f"{name} has a level reward that does not exist.")
    if creature.portrait and not PORTRAIT.fullmatch(creature.portrait):
        raise RuleError(f"{name}'s portrait is not an https address.")
    for effect in creature.effects:
        _check_effect(game, effect)
    check_items(game, creature.items)
    within(creature.base_hp, f"{name}'s maximum HP", 1, limits.NUMBER)
    within(creature.hp, f"{name}'s HP", 0, limits.NUMBER * 2 if creature.gone else creature.max_hp)


def check_saved_foe(game: Ruleset, foe: Creature) -> None:
    check_creature(game, foe)
    if foe.kind == "character" or foe.owner or foe.turn or foe.holding or foe.declared or foe.status != "up":
        raise RuleError(f"{quoted(foe.name)} is not a foe as the bestiary keeps one.")


def _check_effect(game: Ruleset, effect: Effect) -> None:
    name = quoted(effect.name)
    ranges = {"name": (0, limits.LINE), "modifiers": (0, limits.LINE), "turns": (0, limits.SCORE + 1)}
    check_numbers(name, effect, ranges)
    for modifier, amount in effect.modifiers.items():
        clean_text(modifier, "a modifier", limits.NAME * 2)
        within(amount, f"{name}: {modifier}", -limits.SCORE, limits.SCORE)
    if effect.boosted:
        stat, score = effect.boosted
        if stat not in game.stats or not 0 <= score <= limits.NUMBER:
            raise RuleError(f"{name} is an impossible boost in {game.title}.")


_ITEM_RANGES = {
    "quantity": (1, HOARD),
    "price": (0, limits.QUANTITY),
    "used": (0, limits.NUMBER),
    "rank": (1, _LEVELS),
    **dict.fromkeys(("text", "note", "type", "ammo"), (0, limits.LINE)),
    **dict.fromkeys(("properties", "cures", "requires"), (0, limits.MODIFIERS * 2)),
}


def check_items(game: Ruleset, items: list[Item]) -> None:
    within(len(items), "The number of items in one place", 0, 2 * limits.CATALOGUE)
    stats = tuple(game.stats.items())
    for item in items:
        _check_item(stats, item.stored())
        if item.effect:
            _check_effect(game, item.effect)


@lru_cache(maxsize=2_000)  # a history has the same items in it again and again
def _check_item(stats: tuple[tuple[str, str], ...], stored: str) -> None:
    item = Item.model_validate_json(stored)
    check_numbers(quoted(item.name), item, _ITEM_RANGES | {"wear": (0, max(item.durability - 1, 0))})
    for word in (*item.properties, *item.cures, *item.requires):
        clean_text(word, "an item's property", limits.NAME)
    for name in _TYPED_FIELDS:
        write_item_field(dict(stats), item, name, str(getattr(item, name)))


def _check_declared(name: str, declared: Declared) -> None:
    check_users([declared.by])
    try:
        unpack(declared.action)
    except (RuleError, ValidationError) as error:
        raise RuleError(f"{name} has declared an action that does not exist.") from error
