import pytest

from rules.core.errors import RuleError
from rules.core.names import fold, pick, split_names
from rules.core.text import clean_name


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("Mi\u200bra", "Mira"), ("\u202eMira\u2066", "Mira"), ("Mi\u200dra\ufe0f", "Mira"), ("Mira \u3164", "Mira")],
)
def test_invisible_characters_are_dropped_from_a_name(typed, kept):
    assert clean_name(typed) == kept
    assert fold(typed) == fold(kept)


@pytest.mark.parametrize(
    "name",
    [
        "🧙\u200d♀\ufe0f",
        "علی\u200cرضا",
        "1\ufe0f\u20e3",
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    ],
)
def test_those_that_shape_an_emoji_or_a_word_stay(name):
    assert clean_name(name) == name


@pytest.mark.parametrize("name", ["\u3164", "\u2800", "\uffa0\u115f", "\u200b"])
def test_a_blank_is_no_name(name):
    with pytest.raises(RuleError, match="at least one letter"):
        clean_name(name)


@pytest.mark.parametrize(("typed", "name"), [("カキ", "ガキ"), ("カ", "ガキ"), ("m", "Ⓜ️"), ("tm", "™"), ("ขา", "ข่า")])
def test_different_letters_do_not_match(typed, name):
    with pytest.raises(RuleError, match="No"):
        pick(typed, [name], "No {}.")


@pytest.mark.parametrize(
    ("typed", "name"), [("ｶﾞｷ", "ガキ"), ("Ⓜ", "Ⓜ️"), ("ｅｐｅｅ", "Épée"), ("half–orc", "Half-Orc")]
)
def test_other_spellings_of_the_same_letters_do(typed, name):
    assert pick(typed, ["Other", name], "No {}.") == name


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("crossbow,light, Dagger", ["Crossbow, light", "Dagger"]),
        ("Crossbow, Dagger, and Rope and Salt", ["Crossbow", "Dagger", "Rope", "Salt"]),
        ("Dagger and Salt and Pepper、Rope", ["Dagger", "Salt and Pepper", "Rope"]),
        ("“Oil, flask”; Rope", ["Oil, flask", "Rope"]),
    ],
)
def test_a_list_keeps_known_and_quoted_names_whole(typed, names):
    assert split_names(typed, ["Crossbow", "Crossbow, light", "Salt and Pepper"]) == names
