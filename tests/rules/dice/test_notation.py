import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import DiceError, roll
from rules.dice.source import SystemDice
from tests.dice import ScriptedDice, SeededDice


@pytest.mark.parametrize(
    ("text", "faces", "totals", "comment"),
    [
        ("1D20+4 perception", [7], [11], "perception"),
        ("1d20+6 dex save", [7], [13], "dex save"),
        ("1d20 please work", [7], [7], "please work"),
        ("2d10+3 !for the bell", [4, 5], [12], "for the bell"),
        ("1d20+-5", [7], [2], ""),
        ("1d20−1", [7], [6], ""),
        ("4d6 kh3", [1, 4, 5, 6], [15], ""),
        ("4d6k3", [1, 4, 5, 6], [15], ""),
        ("4d6dl1", [1, 4, 5, 6], [15], ""),
        ("4d6pl1", [1, 4, 5, 6], [15], ""),
        ("4d6ph", [1, 4, 5, 6], [10], ""),
        ("4d20 k2d1", [3, 18, 9, 12], [18], ""),
        ("3d10e10", [10, 10, 2, 3, 4], [29], ""),
        ("3d6ro<3", [1, 2, 5, 1, 6], [12], ""),
        ("d6rr1", [1, 1, 4], [4], ""),
        ("d6!>4", [5, 6, 1], [12], ""),
        ("d6 ! 2d6 more", [6], [6], "2d6 more"),
        ("d6 # @everyone ``", [3], [3], "@everyone ``"),
        ("d%", [100], [100], ""),
        ("4dF", [1, 2, 3, 3], [1], ""),
        ("3d6x10", [1, 2, 3], [60], ""),
        ("3d6\u00a0×\u00a010 Gold", [1, 2, 3], [60], "Gold"),
        ("2x3", [], [6], ""),
        ("(d6+1)*2-7/2", [3], [5], ""),
        ("-d6/2", [3], [-2], ""),
        ("3d6mi2max5", [1, 3, 6], [10], ""),
        ("5d10cs>=8", [8, 7, 10, 1, 9], [3], ""),
        ("d20+5 adv", [3, 17], [22], ""),
        ("d20 DIS +5 sneak", [3, 17], [8], "sneak"),
        ("d20 adv dis", [3], [3], ""),
        ("2d6[fire]+1", [1, 2], [4], ""),
        ("2d6 fire + 1d4 cold", [1, 2, 3], [6], ""),
        ("2x 2d6kh1", [1, 2, 4, 3], [2, 4], ""),
        ("2#d6", [1, 2], [1, 2], ""),
        ("2 1d6", [1, 2], [1, 2], ""),
        ("2 d 6", [1, 2], [3], ""),
        ("d20+5 to hit; d8+3", [10, 4], [15, 7], ""),
        ("d20 half-elf error", [9], [9], "half-elf error"),
        ("d20 for 2 goblins", [9], [9], "for 2 goblins"),
        ("d20 élan", [9], [9], "élan"),
        ("6d10 t7", [7, 6, 10, 1, 8, 2], [3], ""),
        ("3d10 tl4 sneak", [4, 5, 1], [2], "sneak"),
        ("2d6 ie5", [5, 1, 6, 2], [14], ""),
        ("2d6 ie t4", [6, 1, 4], [2], ""),
        ("d6 ir2", [2, 1, 3], [3], ""),
        ("5d10 km3", [1, 9, 5, 10, 4], [18], ""),
        ("d20 －2", [9], [7], ""),
        ("２Ｄ６＋１　攻撃", [1, 2], [4], "攻撃"),
        ("d20 dc15", [9], [9], "dc15"),
        ("d20 <:d20:123456789012345678> go", [9], [9], "<:d20:123456789012345678> go"),
        ("(Attack) 1d20+5", [9], [14], "Attack"),
        ("[Dex save] d20 ! at last", [9], [9], "Dex save, at last"),
        ("Fire bolt: 2x d10", [9, 1], [9, 1], "Fire bolt"),
        ("d20 # hide; then run", [9], [9], "hide; then run"),
        ("d20; d8 # axe", [9, 2], [9, 2], "axe"),
    ],
)
def test_notation_reads_as_players_mean_it(text, faces, totals, comment):
    dice = ScriptedDice(*faces)
    result = roll(text, dice)
    assert (result.totals, result.comment, list(dice.faces)) == (totals, comment, [])


@pytest.mark.parametrize(
    ("text", "faces", "working"),
    [
        ("4d6k3", [1, 4, 5, 6], "4d6kh3 (~~1~~, 4, 5, 6) = 15"),
        ("d20+3 >= 11", [8], "d20 (8) + 3 = 11 >= 11 PASS"),
        ("d20<=12", [13], "d20 (13) = 13 <= 12 FAIL"),
        ("2d6! >= 10", [6, 1, 2], "2d6! (6!, 1, 2) = 9 >= 10 FAIL"),
        ("d6 Fire + d4 cold", [1, 2], "d6 (1) [Fire] + d4 (2) [cold] = 3"),
        ("1d20 ! Attack; 1d8 ! Damage", [9, 2], "Attack: d20 (9) = 9\nDamage: d8 (2) = 2"),
        ("d20 # to hit; (Axe) 2d8", [9, 2, 1], "to hit: d20 (9) = 9\nAxe: 2d8 (2, 1) = 3"),
        ("3d10 t7", [7, 6, 9], "3d10cs>=7 (7, 6, 9) = 2"),
        ("+d20", [9], "d20 (9) = 9\n+d20 was read as one plain d20. For advantage, write d20 adv."),
        ("-d20+1", [9], "−d20 (9) + 1 = -8\n−d20 was read as minus one d20. For disadvantage, write d20 dis."),
        ("d20 STR", [9], "d20 (9) = 9  # STR\nSTR was read as a comment. To use it, write str save or d20+str."),
        ("d20 dc15", [9], "d20 (9) = 9  # dc15\nThe 15 was read as a comment. For a pass or a fail, write >= 15."),
        ("d20+1 str save", [9], "d20 (9) + 1 = 10  # str save"),
        ("d20 # str dc 15", [9], "d20 (9) = 9  # str dc 15"),
        ("d6ro1 # luck", [1, 1], "d6ro1 (1→1) = 1  # luck"),
    ],
)
def test_the_working_shows_how_the_roll_was_read(text, faces, working):
    assert str(roll(text, ScriptedDice(*faces))) == working


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1d1e1", "never end"),
        ("1d6rr<7", "never end"),
        ("9999999d999999999", "sides"),
        ("1d0", "sides"),
        ("1/0", "zero"),
        ("d6/(2-2)", "zero"),
        ("1d20+", "1d20\\+▶"),
        ("", "Expected dice"),
        ("4d6r1", "ro to reroll once, or rr"),
        ("d20 sneak attack 2d6", "put #"),
        ("d20 to hit +5", "put #"),
        ("d20 stealth with advantage", "put #"),
        ("(4d6) kh3", "put #"),
        ("d20 5", "put #"),
        ("d20+5 minus 2", "put #"),
        ("4d6 drop lowest", "put #"),
        ("6d10 t7 f1", "Failures are not"),
        ("6d10+1 t7", "straight after the dice"),
        ("4d6 rg5", "straight after the dice"),
        ("6d10 sneak t7", "put #"),
        ("6d10 km3", "dl1dh2"),
        ("(adv) d20", "Expected dice"),
        ("d20 ー2", "cannot read"),
        ("d20 ٢", "cannot read"),
        ("d6*1.5", "cannot read"),
        ("3d6!p", "cannot read"),
        ("3d6 !", "cannot read"),
        ("3d6!!", "One !"),
        ("d20 d6", "drop every die"),
        ("2d6 adv", "single d20"),
        ("d20+str", "needs a character"),
        ("1001d6", "1,000 dice"),
        ("2x 501d6", "1,000 dice"),
        ("31x d6", "30 results"),
        ("d6+1234567890123", "12 digits"),
        ("(" * 21 + "1" + ")" * 21, "20 deep"),
        ("1+" * 250 + "1", "500 characters"),
        ("d6" + "mi1" * 11, "10 modifiers"),
    ],
)
def test_a_bad_roll_is_refused_before_any_die_is_drawn(text, cause):
    with pytest.raises(DiceError, match=cause):
        roll(text, ScriptedDice())


def test_explosions_count_towards_the_dice_limit():
    with pytest.raises(DiceError, match="1,000 dice"):
        roll("1000d6!", SeededDice())


def test_a_stat_is_read_from_the_character():
    assert str(roll("d20+Strength", ScriptedDice(4), stats={"str": 3})) == "d20 (4) + STR 3 = 7"


def test_a_long_result_shortens_its_working_and_keeps_its_totals():
    result = roll("30x 30d100", SeededDice())
    assert len(str(result)) < 2000
    assert [int(line.rpartition("= ")[2]) for line in str(result).splitlines()] == result.totals
    assert len(result.totals) == 30


def test_system_dice_show_every_face_and_no_other():
    assert {SystemDice().roll(3) for _ in range(300)} == {1, 2, 3}


PIECES = [
    *"0169dDfF%+-*/x()!<>=;#[] −İ²",
    "20",
    "kh",
    "dl",
    "ro",
    "rr",
    "mi",
    "cs",
    "e",
    "adv",
    "str",
    "fire",
    "t",
    "km",
    ":",
]


@settings(max_examples=1500)
@given(st.text() | st.lists(st.sampled_from([*PIECES, "d6", "3d6"]), max_size=12).map("".join))
def test_any_text_gives_a_roll_or_a_dice_error(text):
    try:
        result = roll(text, SeededDice())
    except DiceError as error:
        outcome = str(error)
    else:
        outcome = str(result) if 1 <= len(result.totals) <= 30 else ""
    assert outcome
