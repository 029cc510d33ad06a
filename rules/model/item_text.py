"""An item in a line of words."""

from collections.abc import Iterator

from rules.core import limits
from rules.core.text import listed, signed, when
from rules.model.item import Item
from rules.model.power import steps_of, summons_of

_TOLD_OTHERWISE = ("natural", "illegal", "revives", "binds", "per fight", "after rest")


def item_line(item: Item, *, full: bool = False) -> str:
    facts = [*_what_it_does(item), *_state(item)]
    if full and item.ammo and item.category != "ammo":
        facts.append(f"fires {item.ammo}")
    if full and item.equipped:
        facts.append("equipped")
    line = f"{item.label()} ({', '.join(facts)})" if facts else item.label()
    return f"{line}: {item.text}" if full and item.text else line


def _what_it_does(item: Item) -> Iterator[str]:
    if item.attack or item.attack_stat:
        bonuses = when(item.attack_stat, f"+{item.attack_stat.upper()}") + when(item.attack, signed(item.attack))
        yield f"{' '.join(bonuses)} to hit"
    if item.attacks and not item.save:
        yield f"{item.damage} {item.type}".strip()
    if item.range > 1:
        yield "any range" if item.range >= limits.MAP_SIDE else f"range {item.range}"
    if item.shape:
        yield f"{item.shape} of {item.size}"
    if item.targets > 1:
        yield "every enemy" if item.targets >= limits.COMBATANTS else f"up to {item.targets} targets"
    if item.armour:
        yield f"armour {item.armour} {item.part or ''}".strip()
    yield from filter(None, (str(step) for step in (*steps_of(item), summons_of(item)) if step))
    if item.recharge:
        yield f"recharges on {item.recharge}+"
    if item.action == "reaction":
        yield "reaction"


def _state(item: Item) -> Iterator[str]:
    if item.requires:
        yield f"needs {listed(item.requires)}"
    if item.rank > 1:
        yield f"rank {item.rank}"
    yield from (quality for quality in item.properties if quality not in _TOLD_OTHERWISE)
    if item.has("after rest"):
        yield "after each rest"
    elif item.uses:
        what = "loaded" if item.ranged else "uses"
        yield f"{item.uses - item.used}/{item.uses} {what}{' a fight' if item.has('per fight') else ''}"
    elif item.used and item.ranged:
        yield "out of ammo"
    elif item.used and item.has("spell"):
        yield "cast"
    if item.durability:
        yield f"durability {item.durability - item.wear}/{item.durability}"
    if item.category == "illegal" or item.has("illegal"):
        yield "⚠ illegal"
