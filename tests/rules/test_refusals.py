"""Refusals that no longer story reaches. Each says why, rolls nothing and changes nothing."""

import pytest

from rules.actions.belongings import AddItem, Give, Sell, SetChest, Stash, Stock
from rules.actions.campaign import Reveal, SetGm, Undo
from rules.actions.combat import Act, Aid, Attack, Capture, Hazard, Move, Push, Use
from rules.actions.creatures import CreateCharacter, GrantLevel, MakeMonster, SetField
from rules.actions.fights import PlaceToken, SetMap, SetOrders, Skip, StartFight
from rules.actions.rolls import Luck, Say
from rules.core.errors import RuleError
from tests.dice import SeededDice
from tests.tabletop import ANN, BOB, GM, Tabletop


def power(details):
    return AddItem(name="Power", who="Ada", fields={"details": f"category ability, damage d6, save dex, {details}"})


GHOST = MakeMonster(name="Ghost", secret=True)
MAP = [SetMap(layout="...#../......"), *(PlaceToken(who=who, at=at) for who, at in (("Rat", "C2"), ("Ada", "B2")))]
RAT_IS_OUT = SetField(who="Rat", field="status", value="out cold")

D20 = [
    ([], Act(action="reload"), "nothing that needs reloading"),
    ([], Act(action="repair"), "no weapon that needs repair"),
    ([], Attack(target="Rat", ammo="Arrows"), "Sword takes no ammo"),
    ([AddItem(name="Arrows", who="Ada")], Use(item="Arrows"), "nothing that fires Arrows"),
    ([RAT_IS_OUT], Aid(target="Rat"), "stays out until the GM says"),
    ([Stock(shop="Inn", item="Rations"), AddItem(name="Coin", who="Ada")], Sell(item="Coin"), "Nobody buys coin"),
    ([power("requires Wand")], Use(item="Power", target="Rat"), "needs Wand, which Ada lacks"),
    (MAP, Push(target="Rat", wall=1), "The map knows where the walls are"),
    (MAP, Move(to="Ada"), "someone else on this map"),
    (MAP, Move(to="Rat"), "already there"),
    (MAP, Move(to="D1"), "D1 is a wall"),
    (MAP, Attack(target="F1"), "Nobody is on F1"),
    ([*MAP, power("burst 1, range 2")], Use(item="Power", target="F1"), "too far, or behind a wall"),
    ([*MAP, power("burst 1, range 9")], Use(item="Power", target="F2"), "would catch nobody"),
    ([*MAP, power("line 2")], Use(item="Power", target="Rat, Bo"), "Bo would be outside the line"),
]
GAUNTLET = [
    ([], Attack(target="Rat", part="head"), "no aimed attacks"),
    ([], Luck(lockbox=True, secret=True), "opened for all to see"),
    ([RAT_IS_OUT.but(value="stable")], Push(target="Rat"), "Rat is already down"),
    ([], CreateCharacter(name="Party", fields={"kin": "manling"}), "has a meaning in commands"),
    ([], SetOrders(plan="hold", target="Bo"), "goes with the plan guard"),
    ([], SetOrders(plan="guard", target="Rat"), "on the same side"),
]
FOR_THE_GM = [
    ([], SetMap(layout="##/##"), "all wall"),
    ([], SetField(who="Rat", field="lethal", value="maybe"), "is yes or no"),
    ([GHOST], Hazard(who="Ghost, Ada", details="damage d6"), "must not hear of a secret foe"),
    ([GHOST], AddItem(name="Rope", who="Ghost, Ada"), "must not hear of a secret foe"),
    ([GHOST], SetGm(user=GM, name="gm", remove=True), "leaves secret foes behind"),
    ([power("half")], power("half"), "already has Power"),
    ([GrantLevel(who="Ada", to=3)], GrantLevel(who="Ada", to=2), "already level 3"),
    ([SetChest(name="Box"), Stash(who="Ada", item="Sword")], SetChest(name="Box", remove=True), "Box is not empty"),
    ([Say(who="Ada", text="Hello")], Undo(), "is a post"),
    ([StartFight(who="Rat"), SetField(who="Rat", field="hp", value="0")], Skip(), "Nobody is in this fight"),
]


def table_of(ruleset, **options):
    table = Tabletop(ruleset, dice=SeededDice(), **options)
    table.add("Ada", owner=ANN, items=["Sword: damage d6"])
    table.add("Bo", owner=BOB)
    table.add("Rat")
    return table


@pytest.mark.parametrize(
    ("ruleset", "user", "first", "action", "why"),
    [
        *(("d20", ANN, *case) for case in D20),
        *(("gauntlet", ANN, *case) for case in GAUNTLET),
        *(("d20", GM, *case) for case in FOR_THE_GM),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_why_and_comes_before_any_die(ruleset, user, first, action, why):
    table = table_of(ruleset)
    for step in first:
        table.play(GM, step)
    drawn = table.dice.drawn
    assert why in table.refusal(user, action)
    assert table.dice.drawn == drawn


def test_some_things_need_a_gm_a_party_or_a_foe():
    table = Tabletop("gauntlet", gms=())
    assert "needs a GM" in table.refusal(ANN, Reveal(who="Rat"))
    assert "no party here yet" in table.refusal(ANN, StartFight(who="party"))
    table.add("Ada", owner=ANN, items=["Rope: price 1"])
    assert "nobody here for Ada to attack" in table.refusal(ANN, Attack(), tapped=True)
    assert "nobody here to guard" in table.refusal(ANN, SetOrders(plan="guard"))
    assert "nobody for Ada to share with" in table.refusal(ANN, Give(item="Rope", to="party"))


def test_one_hold_at_a_time():
    table = table_of("d20")
    table.edit("Ada", holding=table["Rat"].id)
    assert "already holding Rat" in table.refusal(ANN, Capture(target="Bo"))
    assert "Ada is holding Rat" in table.refusal(GM, Capture(who="Rat", target="Ada"))


@pytest.mark.parametrize(
    ("action", "why"), [(StartFight(who=""), "fights at once"), (SetMap(layout="2x2"), "maps. /map clear")]
)
def test_fights_and_maps_are_limited_across_channels(action, why):
    table = Tabletop("gauntlet")

    def fill():
        for place in range(100, 200):
            table.play(GM, action, place=place)

    with pytest.raises(RuleError, match=why):
        fill()
