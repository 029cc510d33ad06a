"""Spoilers, formatting and inline rolls, wherever a member's words are shown."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.render.outcomes import speech_text
from bot.render.text import clip, split_markup
from rules.model.outcome import Outcome, Rolled, Speech

EMOJI = "<:big_d20:123456789012345678>"


def markup(seen):
    parts = [[m.content, *(f"{e.title}\n{e.description}" for e in m.embeds)] for m in seen.messages]
    return "\n".join(part or "" for message in parts for part in message)


def in_the_open(seen):
    """What can be read without tapping, message by message as Discord pairs the bars."""
    texts = [
        text or "" for m in seen.messages for text in (m.content, *(f"{e.title}\n{e.description}" for e in m.embeds))
    ]
    return "\n".join(re.sub(r"(?s)\|\|.+?\|\|", "▒", text) for text in texts)


async def test_a_spoiler_and_its_roll_stay_hidden_wherever_they_are_shown(d20):
    ann, bob = d20.ann, d20.bob
    said = await ann.do("say", 17, 4, text=f"Hello ||I lie [[d20+900]] {'fib ' * 90}|| and [[d6]]")
    assert "**[917]**" in markup(said)
    assert "d6 (4)" in in_the_open(said)
    lined = await ann.do("r", 2, 17, dice="d4 # ||fib||", say="Hi ||I lie [[d20+900]]||")
    assert r"*“Hi ||I lie \[917\]||”*" in markup(lined)
    shown = [said, lined, await bob.do("log"), await bob.do("recap"), await ann.menu("Delete post", said.messages[0])]
    for seen in shown:
        assert "▒" in in_the_open(seen)
        assert not re.search(r"lie|fib|= 917|\[917|\(17\)", in_the_open(seen))


async def test_an_edit_can_hide_a_roll(d20):
    said = await d20.ann.do("say", 17, text="[[d20]]")
    edited = await d20.ann.submit(await d20.ann.menu("Edit post", said.messages[0]), text="||[[d20]]||")
    assert "17" not in in_the_open(edited)


async def test_a_long_spoiler_is_hidden_in_every_message(d20):
    said = await d20.ann.submit(await d20.ann.do("say"), text=f"||{'fib ' * 625}||")
    assert markup(said).count("fib") == 625
    assert "fib" not in in_the_open(said)


@pytest.mark.parametrize(
    ("opener", "closer"), [("*", "*"), ("||__", "__||"), ("***", "***"), ("```py\n", "```"), (">>> ", "")]
)
def test_formatting_is_closed_and_opened_again_at_a_cut(opener, closer):
    parts = split_markup(f"{opener}{'word ' * 60}end{closer}", 100)
    assert all(re.fullmatch(f"{re.escape(opener)}(word )*(word|end){re.escape(closer)}", part) for part in parts)
    assert "".join(parts).count("word") == 60


@given(
    st.lists(st.sampled_from(["||xx||", f"||{'x' * 50}||", "*a*", "b", " ", EMOJI]), max_size=30), st.integers(90, 140)
)
def test_no_cut_opens_a_spoiler_halves_an_emoji_or_runs_over(pieces, length):
    text = "".join(pieces)
    for part in [*split_markup(text, length), clip(text, length)]:
        assert len(part) <= length
        assert not re.search("[x<>]", re.sub(r"\|\|.+?\|\|", "", part).replace(EMOJI, ""))


async def test_a_roll_in_code_or_after_a_backslash_is_only_text(d20):
    text = r"Type `[[d20]]` or \[[d20]] or `[[` to get [[d6]]"
    assert r"`[[d20]]` or \[[d20]] or `[[` to get **[3]**" in markup(await d20.ann.do("say", 3, text=text))
    assert "to get [3]”*\nd6 (3)" in (await d20.ann.do("roll luck", 1, 3, say=text)).public
    assert "Expected dice" in (await d20.ann.do("roll luck", say="[[d20+]]")).refusal


def test_an_old_post_that_rolled_inside_code_keeps_its_totals_in_place():
    rolls = [Rolled(label="", working="", total=total) for total in (1, 2)]
    assert speech_text(Outcome(events=rolls, speech=Speech(name="A", text="`[[d4]]` [[d6]]"))) == "`**[1]**` **[2]**"


async def test_a_custom_emoji_in_a_comment_stays_a_picture(d20):
    assert f"Mira rolls go {EMOJI}: 3" in markup(await d20.ann.do("r", 3, dice=f"d20 go {EMOJI}"))
