import re

import pytest

from rules.actions.belongings import AddItem, ImportItems, SetChest
from rules.actions.creatures import CreateCharacter, MakeMonster, SetCondition, SetRelation
from rules.core import limits
from rules.model.item import Item
from tests.tabletop import ANN, BOB, GM, Tabletop


@pytest.mark.parametrize(
    ("user", "nth", "most"),
    [
        (ANN, lambda n: CreateCharacter(name=f"Hero {n}"), limits.CHARACTERS_PER_MEMBER),
        (GM, lambda n: MakeMonster(count=20, fields={"hp": "1"}), limits.FOES // 20),
        (GM, lambda n: SetChest(name=f"Chest {n}"), limits.STORES),
        (GM, lambda n: AddItem(name=f"Thing {n}", who="ground"), limits.STORE_ITEMS),
        (GM, lambda n: AddItem(name=f"Feat {n}", who="Bo", fields={"category": "feat"}), limits.TALENTS),
        (GM, lambda n: SetCondition(who="Bo", name=f"curse {n}"), limits.EFFECTS),
        (
            GM,
            lambda n: SetRelation(who="Bo", towards=f"Gang {n}", level="enemy", towards_is="gang"),
            limits.PARTIES - 1,
        ),
        (GM, lambda n: ImportItems(items=[Item(name=f"{n} {m}") for m in range(100)]), limits.CATALOGUE // 100),
    ],
)
def test_a_limit_can_be_reached_and_one_more_is_refused_with_the_number(user, nth, most):
    table = Tabletop("d20")
    table.add("Bo", owner=BOB)
    for number in range(most):
        table.play(user, nth(number))
    before = table.state()
    assert re.search(r"\b\d+ [a-z]", table.refusal(user, nth(most)))
    assert table.state() == before
