"""A creature's numbers by name, as /gm set, /monster and a typed sheet all give them."""

from rules import limits
from rules.common.item_fields import write_item_field
from rules.creature import Creature
from rules.effect import Effect, read_modifiers
from rules.errors import RuleError
from rules.item import Item, item_name
from rules.names import exactly, fold
from rules.ruleset import Ruleset
from rules.text import pieces, whole_number, yes_or_no

_RANGES = {
    "armour": (0, limits.SCORE),
    "ac": (0, limits.SCORE),
    "speed": (0, limits.SCORE),
    "slots": (0, limits.SLOTS),
    "injury": (0, 50),
    "points": (0, limits.SCORE),
}
_OF_THE_ATTACK = ("damage", "attack", "type", "range")
_GUARDS = ("immune", "resist")
_NATURE = "Nature"


def field_names(game: Ruleset) -> list[str]:
    return ["hp", "max_hp", *game.stats, *game.numbers, "status", "coin", "damage", "type", "lethal", *_GUARDS]


def natural_attack(creature: Creature) -> Item:
    weapon = next((item for item in creature.items if item.has("natural")), None)
    if weapon is None:
        raise RuleError(f"{creature.name} attacks with items. Change those with /item edit.")
    return weapon


def read_field(game: Ruleset, creature: Creature, name: str) -> object:
    if name in game.stats:
        return creature.current(name)
    if name.removeprefix("max_") in game.stats:
        return creature.scores[name.removeprefix("max_")]
    if name in _OF_THE_ATTACK:
        return getattr(natural_attack(creature), name) or "none"
    if name in _GUARDS:
        keys = (key.partition(" ") for effect in creature.active_effects() for key in effect.modifiers)
        return ", ".join(kind for guard, _, kind in keys if guard == name) or "nothing"
    if name == "status":
        return game.statuses[creature.status]
    if name == "lethal":
        return "yes" if creature.lethal else "no"
    if name == "slots" and creature.slots is None:
        return game.bag_slots
    return getattr(creature, name)


def write_field(game: Ruleset, creature: Creature, name: str, text: str) -> None:
    """Set one field other than the status, which has consequences of its own."""
    if name == "hp":
        hp = whole_number(text, "HP", 0, limits.NUMBER)
        creature.base_hp += max(0, hp - creature.max_hp) * (not creature.injury)
        creature.hp = min(hp, creature.max_hp)
    elif name == "max_hp":
        wounds = creature.max_hp - creature.hp
        creature.base_hp = whole_number(text, "Maximum HP", 1, limits.NUMBER)
        creature.hp = min(creature.max_hp, max(1, creature.max_hp - wounds)) if creature.hp else 0
    elif name in game.stats and f"max_{name}" in game.numbers:
        score = whole_number(text, name.upper(), 0, limits.SCORE)
        creature.scores[name] = max(creature.scores[name], score)
        creature.set_current(name, score)
    elif (stat := name.removeprefix("max_")) in game.stats:
        current = creature.current(stat) if stat in creature.lost else limits.SCORE
        creature.scores[stat] = whole_number(text, stat.upper(), 1, limits.SCORE)
        creature.set_current(stat, min(current, creature.scores[stat]))
    elif name in _RANGES:
        setattr(creature, name, whole_number(text, name, *_RANGES[name]))
    elif name in _OF_THE_ATTACK:
        write_item_field(game.stats, natural_attack(creature), name, text)
    elif name in _GUARDS:
        _write_guards(creature, name, text)
    elif name == "coin":
        creature.coin = whole_number(text, "Coin", 0, limits.QUANTITY)
    else:
        creature.lethal = yes_or_no(text, "lethal")


def _write_guards(creature: Creature, guard: str, text: str) -> None:
    nature = exactly(_NATURE, creature.items, item_name)
    modifiers = dict(nature.effect.modifiers) if nature and nature.effect else {}
    modifiers = {key: 1 for key in modifiers if not key.startswith(guard)}
    if fold(text) not in ("none", "nothing"):
        modifiers |= read_modifiers(", ".join(f"{guard} {kind}" for kind in pieces(text)))
    creature.items = [item for item in creature.items if item is not nature]
    if modifiers:
        creature.items.append(Item(name=_NATURE, category="trait", effect=Effect(name=_NATURE, modifiers=modifiers)))
