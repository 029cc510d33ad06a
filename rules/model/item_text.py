"""An item in a line of words."""

from collections.abc import Iterator

from rules.core.text import counted, listed, signed
from rules.model.effect import Effect, describe_modifiers
from rules.model.item import Item


def item_line(item: Item, *, full: bool = False) -> str:
    facts = [*_what_it_does(item), *_state(item)]
    if full and item.ammo and item.category != "ammo":
        facts.append(f"fires {item.ammo}")
    if full and item.equipped:
        facts.append("equipped")
    line = f"{item.label()} ({', '.join(facts)})" if facts else item.label()
    return f"{line}: {item.text}" if full and item.text else line


def _what_it_does(item: Item) -> Iterator[str]:
    if item.attack:
        yield f"{signed(item.attack)} to hit"
    if item.damage:
        yield f"{item.damage} {item.type}".strip()
    if item.range > 1:
        yield f"range {item.range}"
    if item.armour:
        yield f"armour {item.armour} {item.part or ''}".strip()
    if item.heal:
        yield f"heals {item.heal}"
    if item.cures:
        yield f"cures {listed(item.cures)}"
    if item.boost:
        yield f"boosts {item.boost.upper()}"
    if item.effect and (text := _effect_text(item.effect, item.name)):
        yield text


def _state(item: Item) -> Iterator[str]:
    if item.requires:
        yield f"needs {listed(item.requires)}"
    if item.rank > 1:
        yield f"rank {item.rank}"
    yield from (quality for quality in item.properties if quality not in ("natural", "illegal"))
    if item.uses:
        yield f"{item.uses - item.used}/{item.uses} {'loaded' if item.ranged else 'uses'}"
    elif item.used and item.ranged:
        yield "out of ammo"
    elif item.used and item.has("spell"):
        yield "cast"
    if item.durability:
        yield f"durability {item.durability - item.wear}/{item.durability}"
    if item.category == "illegal" or item.has("illegal"):
        yield "⚠ illegal"


def _effect_text(effect: Effect, item: str) -> str:
    name = "" if effect.name == item else effect.name
    text = ": ".join(filter(None, [name, describe_modifiers(effect.modifiers)]))
    return f"{text} for {counted(effect.turns, 'round')}" if effect.turns else text
