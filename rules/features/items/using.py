"""Using an item or an ability on someone, as far as the games agree."""

from rules.actions.combat import Use
from rules.core.errors import RuleError
from rules.core.names import is_named
from rules.core.text import listed
from rules.engine.context import Context
from rules.mechanics.bags import owned, part_with
from rules.mechanics.conditions import apply_effect, expire_named
from rules.mechanics.targets import aim, friends, reveal
from rules.model.creature import Creature
from rules.model.item import CONSUMED, Item


def usable(creature: Creature) -> list[Item]:
    return [
        item
        for item in creature.items
        if not (item.attacks or item.passive or item.category in ("ammo", "armour", "feat", "trait", "coin"))
    ]


def item_to_use(context: Context, actor: Creature, action: Use) -> Item:
    if action.item is not None:
        item = owned(actor, action.item)
        if item.category in ("ammo", "armour") or (item.category == "jewellery" and not item.uses):
            raise RuleError(f"{item.name} works while it is equipped. Use /item equip.")
        if item.passive:
            raise RuleError(f"{item.name} is always in effect.")
        return item
    if answers := {item.name: (item.label(), item.name, item) for item in usable(actor)}:
        return context.choose("Use what?", "item", list(answers.values()))
    raise RuleError(f"{actor.name} has nothing to use.")


def recipient(context: Context, actor: Creature, item: Item, action: Use) -> Creature:
    name = action.target
    if name is None and context.caller.tapped and (item.heal or item.cures):
        needy = [
            other for other in friends(context, actor) if other.hp < other.max_hp or (item.cures and other.effects)
        ]
        name = context.choose("On whom?", "target", [(c.name, c.ref, c.ref) for c in (actor, *needy)])
    if name is None or context.find(name) is actor:
        reveal(context, actor)
        return actor
    target = aim(context, actor, name)
    if target.foe != actor.foe and not context.game.helpless(target) and item.category in (*CONSUMED, "illegal"):
        context.forbid(f"{target.name} will not take {item.name} willingly. Ask the GM.")
    return target


def take_effect(context: Context, actor: Creature, item: Item, target: Creature) -> None:
    """What an item does apart from its dice, and its being used up."""
    expire_named(context, target, *item.cures)
    if item.effect:
        lasting = item.effect.passing or item.effect.name != item.name
        apply_effect(context, target, item.effect if lasting else item.effect.model_copy(update={"ends": ["rest"]}))
    if item.text:
        context.report.note(item.text, actor)
    if is_consumed(item):
        part_with(context, actor, item)
    verb = {"drink": "drinks", "food": "eats"}.get(item.category, "casts" if item.has("spell") else "uses")
    if target is actor:
        context.report.headline(f"{actor.name} {verb} {item.name}", "good")
    else:
        context.report.headline(f"{actor.name} uses {item.name} on {target.name}", "good")


def is_consumed(item: Item) -> bool:
    does_something = bool(item.heal or item.cures or item.effect)
    drug = item.category == "illegal" and does_something and not item.uses
    return not item.innate and (item.category in CONSUMED or item.has("one use") or drug)


def require_need(context: Context, item: Item, target: Creature) -> None:
    if item.cures and not (item.heal or item.effect or any(is_named(old.name, item.cures) for old in target.effects)):
        raise RuleError(f"{target.name} is not {listed(item.cures, 'or')}, so {item.name} would be wasted.")
    only_heals = item.heal and not (item.cures or item.effect or item.boost) and item.category != "food"
    if only_heals and target.hp == target.max_hp and not context.hides_numbers(target):
        raise RuleError(f"{target.name} has all their HP, so {item.name} would be wasted.")
