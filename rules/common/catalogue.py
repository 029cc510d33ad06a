"""Defining items: the campaign's catalogue, and adding or editing them anywhere."""

from collections.abc import Iterable

from rules import limits
from rules.actions.base import Right
from rules.actions.belongings import AddItem, EditItem, ImportItems, ListItems
from rules.bags import put, receive
from rules.common.item_fields import build_item
from rules.common.sheets import item_line
from rules.creature import Creature
from rules.errors import Blank, FormNeeded, RuleError
from rules.item import TALENTS, Item, coins, item_name
from rules.names import exactly, fold, pick, ranked
from rules.outcome import Noted
from rules.records import Catalogue, Store
from rules.scene import Scene
from rules.seat import PARTY, Seat
from rules.text import counted, listed, quoted, when

CATALOGUE = "catalogue"


def catalogue(scene: Seat) -> list[Item]:
    """The campaign's own items, then the game's suggestions that they do not replace."""
    own = record.items if (record := scene.table.catalogues.get(1)) else []
    replaced = {fold(item.name) for item in own}
    return [*own, *(item for item in (coins(1), *scene.game.catalogue) if fold(item.name) not in replaced)]


def _define(scene: Scene, items: Iterable[Item]) -> None:
    record = scene.table.catalogues.get(1) or scene.table.catalogues.add(Catalogue(id=1))
    record.items = list({fold(item.name): item for item in [*record.items, *items]}.values())
    if len(record.items) > limits.CATALOGUE:
        raise RuleError(f"A catalogue holds {limits.CATALOGUE} items. Remove some with /item edit.")


def holder(scene: Scene, who: str | None) -> Creature | Store | None:
    """The creature, the ground or the chest that `who` names. None is the catalogue."""
    if who is not None:
        if fold(who) == CATALOGUE:
            scene.require(Right.TABLE)
            return None
        if fold(who) in ("ground", "the ground"):
            return scene.table.ground()
        if chest := exactly(who, (s for s in scene.table.stores if s.kind == "chest"), lambda store: store.name):
            return chest
    return scene.subject(who)


def item_blanks(name: str = "", category: str = "") -> list[Blank]:
    return [
        Blank("name", "Name", name, required=True, length=limits.NAME),
        Blank(
            "category", "Category", category, "weapon, ammo, armour, drink, food, medicine, jewellery, illegal, other"
        ),
        Blank("details", "Details", hint="damage d8, type slashing, attack +2, durability 10, price 15"),
        Blank("effect", "Effect", hint="str +2, resist fire"),
        Blank("text", "Description"),
    ]


def add_item(scene: Scene, action: AddItem) -> None:
    if action.name and fold(action.who or "") == PARTY:
        for character in scene.find_all(PARTY):
            add_item(scene, action.but(who=character.ref))
        scene.announce(f"Everyone gets {action.name}", "good")
        return
    if action.name is None:
        raise FormNeeded("New item", action, item_blanks())
    no_character = action.who is None and not scene.table.characters(scene.caller.user)
    receiver = None if no_character else holder(scene, action.who)
    if isinstance(receiver, Creature):
        scene.in_play(receiver)
    listed_item = exactly(action.name, catalogue(scene), item_name)
    item = build_item(scene.game.stats, listed_item or Item(name=action.name), action.fields)
    if item.note:
        scene.tell(Noted(text=f"Note: {item.note}", shown="private"))
    if receiver is None:
        _define(scene, [item])
        scene.announce("The catalogue has a new entry")
        scene.tell(Noted(text=item_line(item, full=True), shown="numbers"))
        return
    item.quantity = 1 if item.innate else action.quantity
    if isinstance(receiver, Store):
        put(receiver, item)
        scene.announce(f"Added to {receiver.name}")
        scene.tell(Noted(text=item_line(item, full=True), shown="always" if receiver.open else "numbers"))
    else:
        if len(scene.table.ground().items) >= limits.STORE_ITEMS:
            raise RuleError("The ground is full, so nothing could spill from a bag. Clear it with /item edit.")
        receive(scene, receiver, item)
        scene.announce(f"{receiver.name} gets {'something' if receiver.foe else item.label()}", "good")
        if item_line(item, full=True) != item.label():
            scene.note(item_line(item, full=True), receiver, once=True)
    if listed_item is None and not action.fields and (near := ranked(action.name, catalogue(scene), item_name)):
        scene.tell(Noted(text=f"This is a plain item. The catalogue's nearest is {near[0].name}.", shown="numbers"))


def edit_item(scene: Scene, action: EditItem) -> None:
    owner = holder(scene, action.who)
    pile = catalogue(scene) if owner is None else owner.items
    own_character = isinstance(owner, Creature) and owner.owner == scene.caller.user
    if not own_character:
        scene.require(Right.TABLE)
    if isinstance(owner, Creature) and not scene.caller.manages_server:
        scene.require_control(owner)
    item = pick(action.item, pile, "There is no {} there.", item_name)
    if item.category not in TALENTS:
        scene.require(Right.TABLE)  # players describe their own feats and abilities, but not their gear
    if not (action.fields or action.remove):
        raise FormNeeded(f"Edit {item.name}", action, item_blanks(item.name, item.category))
    edited = build_item(scene.game.stats, item, action.fields)
    if edited.category != item.category:
        scene.require(Right.TABLE)
    if owner is None:
        _define(scene, [item])
        record = scene.table.catalogues.get(1)
        assert record is not None
        pile = record.items
    at = next(index for index, other in enumerate(pile) if other is item)
    pile[at : at + 1] = [] if action.remove else [edited]
    hidden = owner is None or (owner.foe if isinstance(owner, Creature) else not owner.open)
    scene.announce(
        f"An item is {'removed' if action.remove else 'changed'}: {owner.name if owner else 'the catalogue'}"
    )
    now = "Now" if scene.runs_table else "Declared"
    for word, version in [("Was", item), *when(not action.remove, (now, edited))]:
        scene.tell(Noted(text=f"{word}: {item_line(version, full=True)}", shown="numbers" if hidden else "always"))
    if edited.note != item.note:
        scene.tell(Noted(text=f"Note: {edited.note}", shown="private"))


def import_items(scene: Scene, action: ImportItems) -> None:
    _define(scene, action.items)
    scene.announce(f"{counted(len(action.items), 'item')} imported into the catalogue", "good")
    scene.tell(Noted(text=listed(item.name for item in action.items), shown="numbers"))
    if action.unused:
        scene.tell(Noted(text=f"Columns left out: {listed(map(quoted, action.unused))}.", shown="numbers"))
    scene.offer("Catalogue", ListItems(who=CATALOGUE), discreet=True)
    scene.action = action.but(items=[])  # the change itself holds them
