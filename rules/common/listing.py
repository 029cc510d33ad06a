"""Items, a page at a time."""

from collections.abc import Callable, Sequence

from rules.actions.base import Offer
from rules.actions.belongings import ListItems, ShowShop, Take
from rules.bags import bag, slots_of
from rules.common.catalogue import catalogue, holder
from rules.common.sheets import item_line
from rules.creature import Creature
from rules.errors import RuleError
from rules.item import Item
from rules.page import Page
from rules.records import Store
from rules.scene import Scene

_PAGE = 12


def paged(page: Page, items: Sequence[Item], query: ListItems | ShowShop, line: Callable[[Item], str]) -> list[Item]:
    """Put one page of items on `page`, with buttons for its neighbours, and say which they were."""
    last = max(0, len(items) - 1) // _PAGE
    at = min(query.page, last)
    shown = list(items[at * _PAGE : (at + 1) * _PAGE])
    page.sections[f"Page {at + 1} of {last + 1}" if last else "Items"] = [line(item) for item in shown] or ["Nothing."]
    page.offers += [
        Offer(label, query.but(page=to)) for label, to in (("Back", at - 1), ("Next", at + 1)) if 0 <= to <= last
    ]
    return shown


def list_items(scene: Scene, query: ListItems) -> Page:
    owner = holder(scene, query.who)

    def line(item: Item) -> str:
        price = f" · {item.price:g} coin" if owner is None and item.price else ""
        return item_line(item, full=True) + price + (f" (GM: {item.note})" if item.note and scene.is_gm else "")

    page = Page(owner.name[0].upper() + owner.name[1:] if owner else "The catalogue")
    if isinstance(owner, Creature):
        if scene.veiled(owner):
            raise RuleError(f"The GM keeps {owner.name}'s belongings hidden.")
        page.lines = [f"Bag: {len(bag(owner))} of {slots_of(scene, owner)} slots"]
    elif owner and not (owner.open or scene.runs_table):
        raise RuleError(f"{owner.name} is shut. The GM opens it with /item chest.")
    shown = paged(page, owner.items if owner else catalogue(scene), query, line)
    if isinstance(owner, Store):
        chest = owner.name if owner.kind == "chest" else None
        takes = {item.name: Offer(f"Take {item.label()}", Take(item=item.name, chest=chest)) for item in shown}
        page.offers += takes.values()
    elif owner and any(store.kind == "ground" and store.items for store in scene.table.stores):
        page.offers.append(Offer("On the ground", ListItems(who="ground")))
    return page
