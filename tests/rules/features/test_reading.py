"""Names, stats, types and lists mean the same wherever they are typed."""

import pytest

from rules.actions.belongings import AddItem, Drop, Equip, ListItems, Stock
from rules.actions.combat import Attack
from rules.actions.creatures import CreateCharacter, Damage, SetField
from rules.features.items.fields import build_item, item_from_text
from rules.games import GAMES
from rules.model.effect import read_modifiers
from tests.tabletop import ANN, BOB, GM, Tabletop

STATS = GAMES["d20"].stats


@pytest.mark.parametrize("kind", ["dexterity", "DEX.", "Dex damage"])
def test_a_stat_as_a_damage_type_harms_that_score(kind):
    table = Tabletop("gauntlet")
    table.add("Ogre")
    table.play(GM, Damage(who="Ogre", amount="３", type=kind))
    assert (table["Ogre"].current("dex"), table["Ogre"].hp) == (7, 10)


def test_every_type_in_a_list_is_resisted():
    table = Tabletop("d20")
    table.add("Ogre", hp=20)
    table.play(GM, SetField(who="Ogre", field="resist", value="Bludgeoning, piercing, and slashing."))
    for kind in ("slashing", "piercing.", "bludgeoning damage"):
        table.play(GM, Damage(who="Ogre", amount="4", type=kind))
    assert table["Ogre"].hp == 14
    assert "one plain word" in table.refusal(GM, Damage(who="Ogre", amount="4", type="fire and cold"))


@pytest.mark.parametrize(
    ("text", "modifiers"),
    [
        ("Strength –2 and AC ＋1.", {"str": -2, "ac": 1}),
        (
            "resistance to fire, cold, and acid, disadvantage",
            dict.fromkeys(["resist fire", "resist cold", "resist acid", "disadvantage"], 1),
        ),
        ("immunity: poison/psychic", {"immune poison": 1, "immune psychic": 1}),
    ],
)
def test_modifiers_are_read_as_people_list_them(text, modifiers):
    assert read_modifiers(text, STATS) == modifiers


def test_an_items_stats_may_be_spelt_out():
    item = item_from_text(STATS, "Zap: damage d8 + Strength mod – 1, save Dexterity save DC 12, recharge 5—6")
    assert (item.damage, item.save, item.dc, item.recharge) == ("d8+str-1", "dex", 12, 5)


def test_names_with_commas_can_be_listed_and_invisible_twins_cannot_exist():
    table = Tabletop("d20")
    for name in ("Brann", "Brann, the Bold", "Mira"):
        table.add(name)
    table.play(GM, Damage(who="brann, the bold and Mira", amount="1"))
    table.play(GM, Damage(who="Mira, Brann, the Bold", amount="1"))
    assert [table[name].hp for name in ("Brann", "Brann, the Bold", "Mira")] == [10, 8, 8]
    assert "already a Mira" in table.refusal(ANN, CreateCharacter(name="Mi\u200bra"))
    table.play(GM, AddItem(who="catalogue", name="Crossbow, light", fields={"damage": "d8"}))
    table.play(GM, Stock(shop="Smithy", item="Dagger, Crossbow, light"))
    assert [item.name for store in table.table.stores for item in store.items] == ["Dagger", "Crossbow, light"]


def test_either_of_two_items_with_one_name_can_be_picked():
    table = Tabletop("d20")
    table.add("Ada", owner=ANN, items=["Club: damage d6", "Dirk: damage d4", "Dirk: damage d10"])
    table.add("Bo", owner=BOB)
    table.add("Orc", hp=50)
    assert "more than one Dirk" in table.refusal(ANN, Equip(item="dirk"))
    second = table.offers["Dirk (d10)"]
    table.play(ANN, second)
    assert table.play(ANN, Attack(target="Orc", weapon="Dirk"), 15, 9).dice[-1] == "d10"
    for action in (Drop(item="Dirk"), Drop(item=second.item)):
        table.play(ANN, action)
    takes = {offer.label: offer.action for offer in table.page(BOB, ListItems(who="ground")).offers}
    table.play(BOB, takes["Take Dirk (d10)"])
    assert [item.damage for item in table["Bo"].items] == ["d10"]


def test_none_clears_a_field():
    axe = item_from_text(STATS, "Axe: damage d8, attack str+2, range 3")
    assert build_item(STATS, axe, {"attack": "none", "range": "–"}) == item_from_text(STATS, "Axe: damage d8")
