"""The conditions that both games know by name."""

import pytest

from rules.actions.belongings import AddItem
from rules.actions.combat import Aid, Attack, Escape, Push, Use
from rules.actions.creatures import Damage, RemoveMonster, SetCondition, SetField
from rules.actions.fights import StartFight
from rules.games import GAMES
from tests.dice import ScriptedDice, SeededDice
from tests.tabletop import ANN, BOB, GM, Tabletop

# The dice of one attack with a d8 sword, by game.
HINDERED = {"gauntlet": "d3", "d20": "2d20kl1"}
HELPED = {"gauntlet": "2d6", "d20": "2d20kh1"}
PLAIN = {"gauntlet": "d8", "d20": "d20"}


@pytest.fixture(params=GAMES)
def table(request):
    table = Tabletop(request.param, dice=SeededDice())
    for name, owner in (("Ada", ANN), ("Bo", BOB), ("Rat", None)):
        table.add(name, owner=owner, hp=90, items=["Sword: damage d8"])
    return table


def dice_of(table, who, target):
    return table.play(GM, Attack(who=who, target=target)).dice[0]


@pytest.mark.parametrize(
    ("name", "its_attack", "attack_on_it"),
    [
        ("blinded", HINDERED, HELPED),
        ("cursed", PLAIN, HELPED),
        ("entangled", HINDERED, PLAIN),
        ("netted", HINDERED, PLAIN),
        ("poisoned", HINDERED, PLAIN),
    ],
)
def test_what_a_condition_does_to_attacks(table, name, its_attack, attack_on_it):
    table.play(GM, SetCondition(who="Ada", name=name))
    assert dice_of(table, "Ada", "Rat") == its_attack[table.game.name]
    assert dice_of(table, "Rat", "Ada") == attack_on_it[table.game.name]


def test_the_confused_attack_anyone_in_reach(table):
    table.play(GM, SetCondition(who="Ada", name="confused"))
    table.dice = ScriptedDice()
    table.play(ANN, Attack(target="Rat"), 1, *([15] if table.game.name == "d20" else []), 5)
    assert table.hp("Bo", "Rat") == [85, 90]


@pytest.mark.parametrize("waking", [Damage(who="Ada", amount="1"), Aid(who="Bo", target="Ada")])
def test_a_sleeper_cannot_act_until_hurt_or_aided(table, waking):
    table.play(GM, SetCondition(who="Ada", name="asleep"))
    assert "asleep and cannot act" in table.refusal(ANN, Attack(target="Rat"))
    table.play(GM, waking)
    assert table.effects("Ada") == []


def test_the_immune_cannot_be_poisoned(table):
    table.play(GM, SetField(who="Ada", field="immune", value="poison"))
    table.play(GM, SetCondition(who="party", name="poisoned"))
    assert (table.effects("Ada"), table.effects("Bo")) == ([], ["poisoned"])


@pytest.mark.parametrize("putting_out", [Escape(who="Ada"), Aid(who="Bo", target="Ada")])
def test_an_action_puts_out_flames(table, putting_out):
    table.play(GM, SetCondition(who="Ada", name="burning"))
    started = table.play(GM, StartFight(who="party"))
    assert table["Ada"].hp == 90 - started.roll("burning").total
    table.play(GM, putting_out)
    assert table.effects("Ada") == []


@pytest.mark.parametrize("freeing", [RemoveMonster(who="Rat"), Damage(who="Rat", amount="999"), Push(target="Rat")])
def test_a_pin_exposes_only_to_the_pinner_and_ends_when_it_falls_or_is_pushed(table, freeing):
    table.play(GM, AddItem(name="Pin", who="Rat", fields={"details": "condition pinned, escape str"}))
    table.play(GM, Use(who="Rat", item="Pin", target="Ada"))
    game = table.game.name
    assert [dice_of(table, "Rat", "Ada"), dice_of(table, "Bo", "Ada")] == [HELPED[game], PLAIN[game]]
    assert dice_of(table, "Ada", "Rat") == HINDERED[game]
    table.dice = ScriptedDice()
    faces = {"d20": (19, 1), "gauntlet": (19,)}[game] if isinstance(freeing, Push) else ()
    table.play(GM, freeing.but(who=freeing.who or "Bo"), *faces)
    assert table.effects("Ada") == []
