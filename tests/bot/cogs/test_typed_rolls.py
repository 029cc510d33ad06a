import pytest


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("str save", [8], "Mira's STR save: PASS"),
        ("Save Strength vs poison", [7], "Mira's STR save: FAIL"),
        ("str check dc 15 with advantage", [2, 12], "15 vs DC 15"),
        ("luck", [6], "Mira's luck: very good"),
        ("str+d4", [2], "Mira rolls 5"),
        ("str save: d20", [2], "Mira rolls str save: 2"),
    ],
)
async def test_a_roll_named_in_words_is_rolled_by_the_rules(d20, text, faces, shown):
    assert shown in (await d20.ann.do("r", *faces, dice=text)).public


async def test_a_stat_with_no_die_asks_which_roll_and_stays_secret(gauntlet):
    assert "takes adv, dis and a DC" in (await gauntlet.ann.do("r", dice="str save +2")).refusal
    asked = await gauntlet.ann.do("r", dice="str", secret=True)
    rolled = await gauntlet.ann.tap(asked, "STR save", 20)
    assert "STR save: FAIL" in rolled.private
    assert "FAIL" not in rolled.public


async def test_a_mistyped_macro_is_suggested_and_a_replaced_one_is_shown(d20):
    ann = d20.ann
    assert "replaces" not in (await ann.do("macro save", name="Smash", dice="d6")).private
    assert "under that name: d6" in (await ann.do("macro save", name="smash", dice="d8+str")).private
    missed = await ann.do("r", dice="smsah")
    assert "Did you mean smash?" in missed.refusal
    assert "Mira rolls smash: 8" in (await ann.tap(missed, "smash", 5)).public
    assert "You have saved smash" in (await ann.do("r", dice="fireball")).refusal
    assert "d8+▶" in (await ann.do("r", dice="d8+")).refusal
