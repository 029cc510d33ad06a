import pytest

from rules.core.errors import RuleError
from rules.features.items.spreadsheet import read_items, template
from rules.games import GAMES
from rules.model.item import Item

GAME = GAMES["d20"]
CLEAN = 'name,category,price,damage,text\nÉpée,weapon,12.5,d8+1,"Light, quick"\nCider,drink,2,,\n'


def items_in(data):
    return read_items(GAME, data)[0]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        (CLEAN + "Total,,14.5,,\n").encode(),
        ("My items,,,,\n\n" + CLEAN.replace("\nCider", "\n,,,,\n\nCider")).encode(),
        "sep=;\nNAME; Category ;Price;Damage;Description\n"
        "Épée;Weapons;12,50;D8 + 1;Light, quick\nCider;drinks;2,00;-;\n".encode(),
        "text\tdamage\tcost\titem\tcategory\nLight, quick\td8+1\t12,5\tÉpée\tweapon\n\t\t2\tCider\tdrink".encode(
            "utf-16"
        ),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    assert items_in(data) == [
        Item(name="Épée", category="weapon", price=12.5, damage="d8+1", text="Light, quick"),
        Item(name="Cider", category="drink", price=2),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"name,price\nA,1\n\nB,cheap\n", "Row 4: A price is a number"),
        (b"name;price\nA;1.200\n", "Row 2: The price “1.200” is unclear"),
        (b"name,damage\nA,d\n", "Row 2: Damage is dice and numbers"),
        (b"name,price\nA,1,5\n", "Row 2: It has more cells"),
        (b"name,price\n,1\n", "Row 2: It has no name"),
        (b"name,price\nA,1\na,2\n", "Row 3: a is in the file twice"),
        (b'name,text\nA,"open\nB,x\n', "Row 2 has a quotation mark"),
        (b"Sword,10\n", "no header row"),
        (b"PK\x03\x04....", "Save As"),
        (b"name\n" + b"".join(b"x%d\n" % n for n in range(501)), "from 1 to 500"),
    ],
)
def test_a_bad_file_is_refused_with_its_row_and_cause(data, cause):
    with pytest.raises(RuleError, match=cause):
        items_in(data)


def test_the_template_imports_as_it_is_and_unknown_columns_are_reported():
    spear, arrows, greaves, tea, ring = items_in(template())
    assert (spear.range, spear.durability, spear.text) == (2, 8, "A long spear with a crossbar")
    assert (arrows.ammo, arrows.effect.name, arrows.effect.turns) == ("arrow", "burning", 2)
    assert (greaves.armour, greaves.part, tea.heal, tea.cures) == (2, "legs", "d4", ["fever"])
    assert (ring.effect.modifiers, ring.note) == ({"cha": 2, "resist fire": 1}, "Stolen from the abbey")
    assert read_items(GAME, b"name,Weight\nA,3\n")[1] == ["Weight"]
