"""The GM's corrections, and the stocking of shops."""

import pytest

from rules.actions.belongings import EditItem, SetChest, Stock, Take
from rules.actions.campaign import FixAttack
from rules.actions.combat import Attack, Hazard
from rules.actions.creatures import Damage, SetCondition, SetField, ShowSheet
from rules.actions.fights import PlaceToken
from rules.actions.rolls import RollDice
from rules.features.rolls.worded import worded_roll
from tests.tabletop import ANN, BOB, GM, Tabletop


@pytest.fixture
def table():
    table = Tabletop("d20")
    table.add("Ada", owner=ANN, items=["Sword: damage d8"])
    table.add("Bo", owner=BOB, items=["Axe: damage d6"])
    table.add("Ogre", hp=30)
    return table


@pytest.mark.parametrize(("ruleset", "stat"), [("d20", "dexterity"), ("gauntlet", "con")])
def test_damage_to_a_score_that_the_game_cannot_harm_is_refused(ruleset, stat):
    table = Tabletop(ruleset)
    table.add("Ada", owner=ANN)
    for action in (Damage(who="Ada", amount="4", type=stat), Hazard(details=f"damage 4, type {stat}")):
        assert f"no damage comes off {stat[:3].upper()}" in table.refusal(GM, action)


def test_will_is_read_as_wil():
    table = Tabletop("gauntlet")
    table.add("Ada", owner=ANN)
    assert table.play(GM, Damage(who="Ada", amount="4", type="Will")).changed("Ada", "WIL") == (10, 6)
    assert worded_roll(RollDice(dice="will save")).stat == "wil"


def test_a_new_mode_keeps_the_d20_and_rolls_only_what_is_missing(table):
    table.play(ANN, Attack(target="Ogre"), 2)
    fixed = table.play(GM, FixAttack(mode="disadvantage"), 18)
    assert (fixed.test.total, fixed.verdict, fixed.played.entry.d20s) == (2, "MISS", [18])
    assert table.play(GM, FixAttack(mode="normal")).test.total == 2
    assert table.play(GM, FixAttack(mode="advantage"), 5).totals == [18, 5]
    assert table["Ogre"].hp == 25


def test_back_to_normal_keeps_the_first_of_the_two(table):
    table.play(ANN, Attack(target="Ogre", mode="advantage"), 3, 17, 6)
    assert table.play(GM, FixAttack(mode="normal")).totals == [3]
    assert table["Ogre"].hp == 30


def test_a_fix_names_the_other_entries_that_it_takes_back(table):
    first = table.play(ANN, Attack(target="Ogre"), 15, 4).played.entry.number
    table.play(BOB, Attack(target="Ogre"), 15, 2)
    table.refusal(GM, FixAttack(entry=first, mode="advantage"))
    assert f"Also undone: #{first + 1} Bo attacks Ogre" in table.play(GM, table.offers["Rewind all 2"], 1).notes


def test_a_dead_characters_kit_can_be_taken(table):
    table.play(GM, SetField(who="Ada", field="status", value="dead"))
    table.play(BOB, Take(item="Sword"))
    assert (table.has("Ada"), table.has("Bo")) == ([], ["Axe", "Sword"])


def test_a_modifier_takes_no_score_below_nothing():
    table = Tabletop("gauntlet")
    table.add("Ada", owner=ANN, str=4)
    table.play(GM, SetCondition(who="Ada", name="weak", modifiers="str -5"))
    assert "STR 0/4" in table.look(ANN, ShowSheet())


def stock(table):
    return {shop.name: [(item.label(), item.price) for item in shop.items] for shop in table.table.stores}


def test_a_new_price_keeps_the_stock(table):
    table.play(GM, Stock(shop="Smithy", item="Dagger", quantity=5))
    table.play(GM, Stock(shop="Smithy", item="Dagger, Rope", price="6", quantity=None))
    assert stock(table) == {"Smithy": [("Dagger ×5", 6), ("Rope", 6)]}


def test_a_slip_in_stocking_changes_nothing(table):
    table.play(GM, Stock(shop="Smithy"))
    assert "no shop called" in table.refusal(GM, Stock(shop="Nowhere", remove=True))
    assert "no chest called" in table.refusal(GM, SetChest(name="Nowhere", remove=True))
    assert "goes with an item" in table.refusal(GM, Stock(shop="Smithy", price="6"))
    assert "quantity 0" in table.refusal(GM, Stock(shop="Smithy", item="Rope", remove=True))
    table.refusal(GM, Stock(shop="Smith", item="Rope"))
    for answer in list(table.offers.values()):
        table.play(GM, answer)
    assert stock(table) == {"Smithy": [("Rope", 2)], "Smith": [("Rope", 2)]}


def test_a_condition_can_be_lifted_from_a_whole_group():
    table = Tabletop("gauntlet")
    table.add("Rat 1")
    table.add("Rat 2")
    table.play(GM, SetCondition(who="rats", name="blinded", permanent=True))
    assert "permanent" in table.look(GM, ShowSheet(who="Rat 1"))
    table.play(GM, SetCondition(who="rats", name="blind", remove=True))
    assert table.effects("Rat 1") == table.effects("Rat 2") == []


def test_editing_a_catalogue_entry_changes_what_is_handed_out_from_then_on():
    table = Tabletop("d20")
    table.add("Ada", owner=ANN)
    table.give("Ada", "Dagger")
    table.play(GM, EditItem(who="catalogue", item="Dagger", fields={"details": "damage d12"}))
    table.give("Ada", "Dagger")
    assert [item.damage for item in table["Ada"].items] == ["d4", "d12"]


def test_none_takes_a_powers_save_shape_and_escape_off_again():
    table = Tabletop("d20")
    table.add("Ada", owner=ANN, items=["Web: damage d4, save dex 13, half, cone 3, condition slowed, escape str 12"])
    table.play(GM, EditItem(who="Ada", item="Web", fields={"details": "save none, cone none, escape none"}))
    [web] = table["Ada"].items
    assert (web.save, web.dc, web.half, web.shape, web.effect.escape) == ("", None, False, None, "")


def test_placing_a_captor_away_from_its_captive_ends_the_hold():
    table = Tabletop("d20")
    table.add("Ada", owner=ANN)
    table.add("Rat")
    table.lay_out("4x1", Ada="A1", Rat="B1")
    table.edit("Ada", holding=table["Rat"].id)
    table.play(GM, PlaceToken(who="Ada", at="D1"))
    assert table["Ada"].holding is None
