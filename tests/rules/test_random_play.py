"""Thousands of random actions, legal and not, against what must always hold."""

import random
import sys
from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from rules.actions.belongings import AddItem, Drop, Equip, Give, SetChest, Stash, Take, Trade
from rules.actions.campaign import FixAttack, Reveal, Undo
from rules.actions.combat import (
    Act,
    Aid,
    Attack,
    Capture,
    Demotivate,
    Encourage,
    Escape,
    Examine,
    Manoeuvre,
    Move,
    Push,
    Rest,
    Taunt,
    Use,
)
from rules.actions.creatures import (
    CreateCharacter,
    Damage,
    Heal,
    MakeMonster,
    RemoveMonster,
    SetCondition,
    SetField,
    SetRelation,
)
from rules.actions.fights import (
    Away,
    ClearMap,
    EndFight,
    JoinFight,
    LeaveFight,
    Pass,
    PlaceToken,
    SetMap,
    Skip,
    StartFight,
)
from rules.actions.rolls import AskForRoll, Luck, Save
from rules.core.action import Query
from rules.core.errors import RuleError
from rules.engine.integrity import problems
from rules.engine.seat import Caller
from rules.games import GAMES
from rules.referee import look
from tests.dice import SeededDice
from tests.tabletop import ANN, BOB, GM, WHERE, Tabletop

NAMES = ["Ada", "Bo", "Cy", "Rat 1", "Rat 2", "Orc", "Pal", "Ghost"]
ITEMS = [
    "Healing potion",
    "Potion of strength",
    "Bomb",
    "Coin",
    "Arrows",
    "Shortbow",
    "Helmet",
    "Throwing axe",
    "Rope",
    "Shortsword",
]


def random_action(rng):
    name, other, item = rng.choice(NAMES), rng.choice(NAMES), rng.choice(ITEMS)
    square = rng.choice("ABCDE") + rng.choice("1234")
    return rng.choice(
        [
            *[Attack(target=name)] * 5,
            *[Pass(), Skip(), Capture(target=name), Move(to=square), StartFight()] * 2,
            Attack(target=name, weapon=item),
            Push(target=name),
            Taunt(target=name),
            Demotivate(target=name),
            Encourage(target=name),
            Examine(target=name),
            Escape(),
            Aid(target=name),
            Use(item=item),
            Move(to="3", pace="run"),
            Save(stat="str"),
            Luck(lockbox=True),
            Act(action=rng.choice(["dodge", "stand", "release", "knock down", "intimidate", "reload"]), target=name),
            Rest(kind=rng.choice(["short", "long"])),
            Away(),
            Equip(item=item),
            Give(item=item, to=name),
            Drop(item=item),
            Take(item=item),
            AddItem(name=item, who=name),
            JoinFight(who=name),
            LeaveFight(who=name),
            EndFight(),
            Damage(who=name, amount="d8"),
            Heal(who=name, amount="d6"),
            RemoveMonster(who=name),
            Reveal(who=name),
            SetField(who=name, field="status", value=rng.choice(["up", "dead"])),
            SetField(who=name, field=rng.choice(["hp", "str", "max_hp"]), value=rng.choice("059")),
            SetCondition(who=name, name=rng.choice(["stunned", "sick"]), rounds=2, modifiers="hp -2"),
            MakeMonster(name="Rat", count=2),
            MakeMonster(name="Orc", kind="npc"),
            MakeMonster(name="Pal", kind="ally"),
            MakeMonster(name="Ghost", secret=True),
            CreateCharacter(name=name),
            CreateCharacter(name=name, fields={"kin": "stoneheart"}),
            SetMap(layout="..#../...../.^^../....."),
            ClearMap(),
            PlaceToken(who=name, at=square),
            SetRelation(who=name, towards=other, level="allies"),
            AskForRoll(stat="dex"),
            FixAttack(target=name, through=10**6),
            Undo(),
            Undo(entry=rng.randint(1, 60), through=10**6),
        ]
    )


def new_table(ruleset, seed):
    settings = {"turn_order": ("blocks", "strict", "sides")[seed % 3]} if ruleset == "d20" else {}
    table = Tabletop(ruleset, dice=SeededDice(seed), **settings)
    for name, owner in (("Ada", ANN), ("Bo", BOB), ("Rat 1", None), ("Rat 2", None)):
        table.add(name, owner=owner, hp=6, items=["Sword: damage d8, durability 2"])
    return table


class RandomPlay(RuleBasedStateMachine):
    ruleset = None

    @initialize(seed=st.integers(0, 10**6))
    def set_up(self, seed):
        self.rng, self.table, self.offers = random.Random(seed), new_table(self.ruleset, seed), []
        self.start, self.played = self.table.state(), 0

    @rule()
    def act(self):
        rng, table = self.rng, self.table
        tapped = bool(self.offers) and rng.random() < 0.3
        action = rng.choice(self.offers).action if tapped else random_action(rng)
        if not tapped and action.who is None and rng.random() < 0.6:
            action = action.but(who=rng.choice(table.awaited() or NAMES))
        before, drawn, standing = (
            table.state(),
            table.dice.drawn,
            {c.id for c in table.table.creatures if not self.table.game.helpless(c)},
        )
        user = rng.choice([GM, GM, GM, ANN, BOB])
        try:
            if isinstance(action, Query):
                self.offers = look(table.table, Caller(user, WHERE.channel), action).offers
                return
            table.play(user, action, tapped=tapped, place=rng.choice([10, 10, 10, 11]))
        except RuleError as refusal:
            self.offers = refusal.offers or self.offers
            assert (table.state(), table.dice.drawn) == (before, drawn), f"{action!r} was refused too late"
            return
        self.played, played = table.table.source.last_number(), table.last
        self.offers = played.offers + [offer for notice in played.boards for offer in notice.page.offers]
        if isinstance(action, Attack | Manoeuvre | Move | Use | Act | Escape):
            assert played.entry.creatures[0] in standing, "someone dead or helpless acted"

    @invariant()
    def the_table_holds_together(self):
        table = self.table.table
        assert list(problems(table)) == []
        for creature in table.creatures:
            assert 0 <= creature.hp <= creature.max_hp
            assert all(captor.status == "up" and creature in table.hold(captor) for captor in table.captors(creature))
        for fight in table.fights:
            able = [c for c in table.combatants(fight) if not self.table.game.helpless(c) and not table.is_away(c)]
            assert table.awaited(fight) or (fight.stalled and (fight.won or not able))
            assert all(creature in able for creature in table.awaited(fight))
        assert not any(creature.turn or creature.holding for creature in table.creatures.recently_gone())

    def teardown(self):
        """Undoing everything, undos included, gives back the starting state exactly."""
        if hasattr(self, "table") and sys.exception() is None:
            for number in range(self.played, 0, -1):
                self.table.play(GM, Undo(entry=number))
            assert self.table.state() == self.start


@pytest.mark.parametrize("ruleset", GAMES)
def test_random_play_keeps_the_table_whole_and_can_all_be_undone(ruleset):
    machine = type("Machine", (RandomPlay,), {"ruleset": ruleset})
    run_state_machine_as_test(
        machine, settings=settings(max_examples=30, stateful_step_count=150, phases=[Phase.generate])
    )


@settings(max_examples=25)
@given(st.randoms(use_true_random=True))
def test_giving_dropping_storing_and_trading_conserve_items_and_coin(rng):
    def goods():
        everything = [*table.table.creatures, *table.table.stores]
        return sum((Counter({item.name: item.quantity}) for holder in everything for item in holder.items), Counter())

    table, things = new_table("d20", 0), ["Coin", "Arrows", "Helmet", "Rope", "Sword"]
    table.play(GM, SetChest(name="Box"))
    table.play(GM, SetField(who="Bo", field="slots", value="2"))
    for who, item in product(("Ada", "Bo"), things[:4]):
        table.play(GM, AddItem(name=item, who=who, quantity=4))
    start, done = goods(), 0
    for _ in range(40):
        (user, other, to), item = rng.choice([(ANN, BOB, "Bo"), (BOB, ANN, "Ada")]), rng.choice(things)
        options = {"item": item, "quantity": rng.choice([None, 1, 2, 9])}
        trade = Trade(to=to, want=rng.choice(things), **options)
        action = rng.choice(
            [Give(to=to, **options), Drop(**options), Stash(**options), Take(**options), Equip(item=item), trade]
        )
        with suppress(RuleError):
            table.play(user, action)
            done += 1
            if action is trade:
                table.tap(other, "Accept")
        assert goods() == start
    assert done
