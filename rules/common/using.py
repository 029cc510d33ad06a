"""Using an item or an ability on someone, as far as the games agree."""

from collections.abc import Sequence

from rules.actions.combat import Rest, Use
from rules.bags import owned, part_with
from rules.common.corrections import names_of
from rules.conditions import apply_effect, expire_named
from rules.creature import Creature
from rules.errors import RuleError
from rules.item import CONSUMED, Item
from rules.names import fold, is_named
from rules.requests import ask, choice
from rules.scene import Scene
from rules.seat import PARTY
from rules.targets import aim, friends, reveal
from rules.text import listed


def usable(creature: Creature) -> list[Item]:
    return [
        item
        for item in creature.items
        if not (item.attacks or item.passive or item.category in ("ammo", "armour", "feat", "trait", "coin"))
    ]


def item_to_use(scene: Scene, actor: Creature, action: Use) -> Item:
    if action.item is not None:
        item = owned(actor, action.item)
        if item.category in ("ammo", "armour") or (item.category == "jewellery" and not item.uses):
            raise RuleError(f"{item.name} works while it is equipped. Use /item equip.")
        if item.passive:
            raise RuleError(f"{item.name} is always in effect.")
        return item
    if answers := {item.name: (item.label(), item.name, item) for item in usable(actor)}:
        return scene.choose("Use what?", "item", list(answers.values()))
    raise RuleError(f"{actor.name} has nothing to use.")


def recipient(scene: Scene, actor: Creature, item: Item, action: Use) -> Creature:
    name = action.target
    if name is None and scene.caller.tapped and (item.heal or item.cures):
        needy = [other for other in friends(scene, actor) if other.hp < other.max_hp or (item.cures and other.effects)]
        name = scene.choose("On whom?", "target", [(c.name, c.ref, c.ref) for c in (actor, *needy)])
    if name is None or scene.find(name) is actor:
        reveal(scene, actor)
        return actor
    target = aim(scene, actor, name)
    if target.foe != actor.foe and not target.helpless and item.category in (*CONSUMED, "illegal"):
        scene.forbid(f"{target.name} will not take {item.name} willingly. Ask the GM.")
    return target


def take_effect(scene: Scene, actor: Creature, item: Item, target: Creature) -> None:
    """What an item does apart from its dice, and its being used up."""
    expire_named(scene, target, *item.cures)
    if item.effect:
        lasting = item.effect.passing or item.effect.name != item.name
        apply_effect(scene, target, item.effect if lasting else item.effect.model_copy(update={"ends": ["rest"]}))
    if item.text:
        scene.note(item.text, actor)
    if is_consumed(item):
        part_with(scene, actor, item)
    verb = {"drink": "drinks", "food": "eats"}.get(item.category, "casts" if item.has("spell") else "uses")
    if target is actor:
        scene.announce(f"{actor.name} {verb} {item.name}", "good")
    else:
        scene.announce(f"{actor.name} uses {item.name} on {target.name}", "good")


def is_consumed(item: Item) -> bool:
    does_something = bool(item.heal or item.cures or item.effect)
    drug = item.category == "illegal" and does_something and not item.uses
    return not item.innate and (item.category in CONSUMED or item.has("one use") or drug)


def request_long_rest(scene: Scene, action: Rest, resting: Sequence[Creature]) -> bool:
    """Ask the GM for a long rest, unless the caller can grant it. True if it has been asked for."""
    if scene.granted or scene.runs_table:
        return False
    scene.announce(f"{names_of(resting)} would like a long rest")
    wanted = Rest(kind="long", who=resting[0].ref if len(resting) == 1 else PARTY)
    choices = [choice("Approve", wanted), choice("Not now")]
    if len(resting) == 1 and len(scene.table.characters()) > 1:
        choices.insert(1, choice("Approve for the party", wanted.but(who=PARTY)))
    ask(scene, "A long rest needs the GM's word.", choices, for_gm=True)
    return True


def resters(scene: Scene, action: Rest) -> list[Creature]:
    """Anyone may propose a rest for the party, but nobody rests in a fight."""
    no_character = scene.is_gm and not scene.table.characters(scene.caller.user)
    if fold(action.who or (PARTY if no_character else "")) == PARTY:
        resting = scene.find_all(PARTY)
        if not scene.has_gm and not scene.caller.manages_server:
            here = [c for c in resting if c.owner == scene.caller.user or c.place == scene.caller.place]
            resting = here if scene.table.campaign.open and here else resting
    else:
        resting = [scene.actor()]
    if fighting := [creature.name for creature in resting if creature.turn]:
        raise RuleError(f"There is no resting in a fight: {listed(fighting)}. /fight end comes first.")
    return resting


def require_need(scene: Scene, item: Item, target: Creature) -> None:
    if item.cures and not (item.heal or item.effect or any(is_named(old.name, item.cures) for old in target.effects)):
        raise RuleError(f"{target.name} is not {listed(item.cures, 'or')}, so {item.name} would be wasted.")
    only_heals = item.heal and not (item.cures or item.effect or item.boost) and item.category != "food"
    if only_heals and target.hp == target.max_hp and not scene.veiled(target):
        raise RuleError(f"{target.name} has all their HP, so {item.name} would be wasted.")
