"""The real rules, run over every weighted roll, against figures that were enumerated independently."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

from rules.actions.combat import Attack, Capture, Push, Taunt
from rules.actions.creatures import CreateCharacter, Damage, MakeMonster, SetCondition, SetField
from rules.actions.rolls import Check
from tests.tabletop import ANN, GM, Tabletop

REFERENCE = json.loads(Path(__file__).with_name("reference_odds.json").read_text())
GAUNTLET_ODDS, D20_ODDS = REFERENCE["gauntlet"], REFERENCE["d20"]
MODES = {"normal": None, "advantage": "advantage", "disadvantage": "disadvantage"}


def fractions(figures):
    return {
        key: Fraction(text)
        for key, text in figures.items()
        if isinstance(text, str) and re.fullmatch(r"[1-9][\d/]*", text)
    }


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


def duel(ruleset, actor=(), target=()):
    table = Tabletop(ruleset)
    table.add("A", owner=ANN, **dict(actor))
    table.add("B", **dict(target))
    return table


def test_kit_rows():
    first_items = ["Arcane blast", "Longbow", "Bow", "Sword & Dagger", "Axe", "Glaive"]
    rows = dict(zip(first_items, GAUNTLET_ODDS["kit_row"], strict=True))
    create = CreateCharacter(name="A", fields={"kin": "longshank"})
    assert Tabletop("gauntlet").chances(create, lambda end: rows[end.find("A").items[0].name]) == fractions(
        GAUNTLET_ODDS["kit_row"]
    )


def test_monster_cells():
    tactics = [
        "Overwhelm",
        "Scatter",
        "Lure",
        "Mislead",
        "Single",
        "Ensnare",
        "Divide",
        "Call",
        "Terrify",
        "Maul",
        "Block",
        "Endure",
    ]
    cells = dict(zip(tactics, GAUNTLET_ODDS["monster_cell"], strict=True))
    chances = Tabletop("gauntlet").chances(
        MakeMonster(name="B"), lambda end: cells[re.match(r"\w+", end.find("B").tactic)[0]]
    )
    assert chances == fractions(GAUNTLET_ODDS["monster_cell"])


@pytest.mark.parametrize(
    ("die", "mode", "rolled"),
    [("d6", None, "d6"), ("d8", None, "d8"), ("d8", "enhanced", "2d6"), ("d8", "impaired", "d3")],
)
def test_ammo_out_per_shot(die, mode, rolled):
    table = duel("gauntlet", {"items": [f"Gun: damage {die}, ranged"]})
    chances = table.chances(Attack(who="A", target="B", mode=mode), lambda end: end.find("A").items[0].used)
    assert chances[1] == Fraction(GAUNTLET_ODDS["ammo_out_per_shot"][rolled])


@pytest.mark.parametrize("monotonic", [False, True])
@pytest.mark.parametrize("case", GAUNTLET_ODDS["one_attack"])
def test_one_gauntlet_attack(case, monotonic):
    def judge(end):
        foe = end.look_up("B")
        if foe.status == "dead":
            return "critical" if foe.current("str") else "dead_str0"
        return "str_loss_saved" if foe.lost else "hp_only" if foe.hp < case["hp"] else "no_damage"

    table = duel(
        "gauntlet", {"items": [f"Club: damage {case['die']}"]}, {key: case[key] for key in ("hp", "str", "armour")}
    )
    assert table.chances(Attack(who="A", target="B"), judge, monotonic=monotonic) == fractions(case)


@pytest.mark.parametrize("mode", MODES)
def test_checks_against_11(mode):
    for added, expected in D20_ODDS["check_against_11_by_bonus"][mode].items():
        from_score = max(-5, int(added))  # no score is below nothing
        table = duel("d20", {"str": 10 + 2 * from_score})
        table.play(GM, SetCondition(who="A", name="weak", modifiers=f"checks {int(added) - from_score}"))
        chances = table.chances(
            Check(who="A", stat="str", mode=MODES[mode]), lambda end: end.report.outcome.headline[-4:]
        )
        assert chances["PASS"] == Fraction(expected)


def taunt_result(end):
    return {"taunted": "success", "encouraged": "backfire", "": "failure"}[
        "".join(e.name for e in end.find("B").effects)
    ]


@pytest.mark.parametrize(("difference", "expected"), D20_ODDS["taunt_by_bonus_difference"].items())
def test_taunts_by_bonus(difference, expected):
    table = duel("d20", {"cha": 20 + 2 * int(difference)}, {"cha": 20})
    assert table.chances(Taunt(who="A", target="B"), taunt_result) == fractions(expected)


@pytest.mark.parametrize("mode", MODES)
def test_taunts_by_mode(mode):
    chances = duel("d20").chances(Taunt(who="A", target="B", mode=MODES[mode]), taunt_result)
    assert chances == fractions(D20_ODDS["taunt_with_equal_bonus_by_mode"][mode])


@pytest.mark.parametrize("case", D20_ODDS["push_or_capture"])
def test_push_and_capture(case):
    def judge(end):
        actor, target = end.find("A"), end.find("B")
        if target.effects or (actor.holding and end.report.rolls[0].total == 20):
            return "success_nat20"
        return (
            "actor_prone" if actor.effects else "success" if actor.holding or len(end.report.rolls) > 1 else "failure"
        )

    table = duel("d20", {"str": 10 + 2 * case["str_bonus"]}, {"ac": case["ac"]})
    assert table.chances(Push(who="A", target="B", wall=9), judge) == fractions(case)
    assert table.chances(Capture(who="A", target="B"), judge) == fractions(case)


@pytest.mark.parametrize(("free", "expected"), D20_ODDS["mean_wall_damage_by_free_squares"].items())
def test_wall_damage(free, expected):
    table = duel("d20", {"str": 60}, {"hp": 99})
    chances = table.chances(Push(who="A", target="B", wall=int(free)), lambda end: 99 - end.find("B").hp)
    assert mean(chances) / Fraction(19, 20) == Fraction(expected)  # given that the push lands


def test_mean_damage():
    table = duel("d20", {"items": ["Sword: damage d8+3, attack 3"]}, {"hp": 99, "ac": 12})
    chances = table.chances(Attack(who="A", target="B"), lambda end: 99 - end.find("B").hp)
    assert mean(chances) == Fraction(D20_ODDS["mean_damage_attack_plus3_against_ac12_with_d8plus3"])


def test_injury_after_a_knockout():
    chances = duel("d20").chances(Damage(who="A", amount="10"), lambda end: str(end.find("A").injury))
    assert chances == fractions(D20_ODDS["injury_percent_after_ko"])


@pytest.mark.parametrize("case", D20_ODDS["injured_max_hp"])
def test_injured_max_hp(case):
    table = duel("d20", {"hp": case["base"]})
    table.play(GM, SetField(who="A", field="injury", value=str(case["injury_percent"])))
    assert table["A"].max_hp == table["A"].hp == case["max_hp"]
