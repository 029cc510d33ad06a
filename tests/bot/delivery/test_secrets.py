import re

import discord
import pytest

from tests.harness import controls, plain

TELL_TALES = r"\b(7331|7330|7329|7328|87|d73|1d77|4242)\b|Lurker|hidden door|Vorpal|whisper|Endure"


@pytest.mark.parametrize("game", ["gauntlet", "d20"])
async def test_a_player_finds_nothing_hidden_in_anything_they_can_see_or_download(server, game):
    gm, ann, bob = server.gm, server.ann, server.bob
    server.dice.roll = lambda sides: min(sides, 15) if sides == 20 else 1
    await gm.do("campaign start", name="Secrets", ruleset=game)
    for player, name in ((ann, "Ada"), (bob, "Bo")):
        await player.do("character create", name=name, **({"kin": "manling"} if game == "gauntlet" else {}))
    await gm.do("map set", layout="3x3")
    await gm.do("monster", name="Ogre", hp=7331, str=87, damage="d73", **({"ac": 87} if game == "d20" else {}))
    await gm.do("item add", name="Vorpal blade", who="Ogre", damage="1d77")
    await gm.do("character edit", who="Ogre", notes="a hidden door")
    await gm.do("monster", name="Lurker", secret=True)
    await gm.do("map place", who="Lurker", at="C3")
    await gm.do("relation set", who="Lurker", towards="Ada", level="enemies")
    await gm.do("gm damage", who="Lurker", amount="1")
    await gm.do("undo")
    secret = await bob.do("r", dice="d6+4241 # hidden door", secret=True)
    den = await server.add_thread(gm, private=True)
    await gm.do("r", dice="d6 # whisper", where=den)
    await gm.do("fight start")
    await gm.do("map place", who="Ogre", at="B2")
    await gm.do("gm damage", who="Ogre", amount="1")
    await ann.do("attack", target="Ogre")
    await gm.do("attack", who="Ogre", target="Bo")
    await gm.do("undo")

    looks = [await ann.tap(secret, "View"), *[await ann.do("log", entry=number) for number in range(1, 20)]]
    for command in ("recap", "log", "character list", "fight show", "map show", "relation show", "campaign show"):
        looks.append(await ann.do(command))
    looks.append(await ann.tap(looks[-6], "Earlier"))
    for name in ("Ogre", "Lurk", "Lurkr"):
        looks += [
            await ann.do(command, who=name) for command in ("character show", "item list", "log", "character export")
        ]
        looks += [await ann.do("odds attack", target=name), await ann.do("odds save", stat="str", who=name)]
    looks += [await ann.do("undo", entry=number) for number in range(3, 16)]
    files = [await ann.do("log", download=True), await ann.do("privacy export"), await ann.do("character export")]
    seen = [look.text for look in looks] + [(await file.file()).decode() for file in files]
    for message in server.history(ann):
        seen += [plain(message), *controls(message), *(file.description or "" for file in message.attachments)]
    for leaf in server.bots[-1].tree.walk_commands():
        for option in getattr(leaf, "parameters", []):
            if option.autocomplete:
                typed = {"who": "Ogre"} if option.name != "who" and leaf.get_parameter("who") else {}
                seen.append(str(await ann.suggestions(leaf.qualified_name, option.display_name, **typed)))

    assert [text for text in seen if re.search(TELL_TALES, text)] == []
    transcript = (await (await gm.do("log", download=True)).file()).decode()
    assert {"7331", "Lurker", "4242", "hidden door", "Vorpal"} <= {
        found[0] for found in re.finditer(TELL_TALES, transcript)
    }
    assert "whisper" in (await gm.do("log", entry=13, where=den)).private


async def test_a_secret_roll_opens_for_its_roller_and_the_gm_who_can_reveal_it(gauntlet):
    rolled = await gauntlet.ann.do("roll save", 3, stat="wil", secret=True)
    assert rolled.public == "A secret roll\n#3 · ann"
    assert rolled.result.ephemeral
    assert "PASS" in (await gauntlet.ann.tap(rolled, "View")).private
    assert "secret" in (await gauntlet.bob.tap(rolled, "View")).refusal
    assert "Sigrid's WIL save: PASS" in (await gauntlet.gm.tap(await gauntlet.gm.tap(rolled, "View"), "Reveal")).public


async def test_a_secret_foe_joins_the_fight_when_it_acts_or_is_revealed(gauntlet):
    await gauntlet.gm.do("fight start")
    for name in ("Lurker", "Shade"):
        made = await gauntlet.gm.do("monster", name=name, str=9, hp=3, secret=True)
        assert made.public == ""
    assert "Lurker appears." in (await gauntlet.gm.do("attack", 1, who="Lurker", target="Bruni")).public
    await gauntlet.gm.tap(made, "Reveal")
    assert "▫️ ▰▰▰▰▰ Lurker · unhurt\n▫️ ▰▰▰▰▰ Shade · unhurt" in (await gauntlet.ann.do("fight show")).private


async def test_what_examining_finds_is_for_the_examiner_alone(d20):
    await d20.gm.do("monster", hp=17)
    examined = await d20.ann.do("examine", 15, target="Thug")
    assert "HP 17/17" in examined.private
    assert "HP" not in examined.public + (await d20.bob.do("log", entry=examined.entry)).private


async def test_the_log_leaves_out_channels_that_the_reader_cannot_see(gauntlet):
    hidden = {gauntlet.bob.actor: discord.PermissionOverwrite(view_channel=False)}
    room = gauntlet.add_channel("room", overwrites=hidden)
    await gauntlet.gm.do("campaign link", channel=room)
    await gauntlet.gm.do("r", 4, dice="d6 # aside", where=room)
    assert "aside" in (await gauntlet.ann.do("log")).private
    assert "aside" not in (await gauntlet.bob.do("log")).private + (await gauntlet.bob.do("recap")).private
    assert "Bruni" not in (await gauntlet.bob.do("log", who="Sigrid")).private


async def test_a_private_threads_foe_and_fight_are_known_only_there(gauntlet):
    den = await gauntlet.add_thread(gauntlet.gm, private=True)
    await gauntlet.gm.do("monster", name="Lurker", str=9, hp=3, where=den)
    await gauntlet.gm.do("fight start", who="Lurker, Bruni", where=den)
    assert list(await gauntlet.ann.suggestions("attack", "target")) == ["Bruni"]
    wound = await gauntlet.gm.do("gm damage", who="Lurker", amount="1", where=den)
    assert "Lurker" not in (await gauntlet.gm.do("undo", entry=wound.entry)).public.partition("Undone: ")[2]
    outside = await gauntlet.ann.do("attack", target="Bruni")
    assert (outside.refusal, outside.labels) == ("Bruni is somewhere else.", [])


async def test_a_private_threads_business_has_buttons_only_in_that_thread(gauntlet):
    gm, den = gauntlet.gm, await gauntlet.add_thread(gauntlet.gm, private=True)
    gauntlet.env.backend.add_thread_member(den.id, gauntlet.bob.id)
    await gm.do("monster", name="Lurker", str=9, hp=3, where=den)
    await gm.do("fight start", who="Lurker, Bruni", where=den)
    assert "Attack" in (await gauntlet.bob.do("recap", where=den)).labels
    outside = await gauntlet.bob.do("recap")
    assert (f"<#{den.id}>" in outside.private, "Attack" in outside.labels) == (True, False)
    board = await gauntlet.bob.do("fight show")
    assert (board.public, board.labels) == ("", [])


async def test_neither_a_number_nor_a_taken_name_gives_a_secret_foe_away(gauntlet):
    await gauntlet.gm.do("monster", count=2, str=9, hp=3, secret=True)
    assert "Rat 1 and Rat 2 appear" in (await gauntlet.gm.do("monster", count=2, str=9, hp=3)).public
    assert (
        "Rat 3 the manling" in (await gauntlet.ann.do("character create", *[1] * 9, name="Rat 3", kin="manling")).public
    )
    assert list(await gauntlet.gm.suggestions("gm reveal", "who")) == ["Rat 5", "Rat 4"]
    assert "command of its own" in (await gauntlet.gm.do("gm damage", who="Rat 4, Bruni", amount="1")).refusal


async def test_a_gms_note_on_an_item_stays_with_the_gm(d20):
    added = await d20.gm.do("item add", who="Mira", name="Ring", details="note cursed")
    assert added.result.ephemeral
    assert "cursed" in (await d20.gm.do("item list", who="Mira")).private
    exported = await (await d20.ann.do("character export")).file()
    assert "cursed" not in added.public + (await d20.ann.do("item list")).private + exported.decode()


async def test_a_typed_answer_stays_secret_and_the_last_one_calls_the_gm(d20):
    asked = await d20.gm.do("gm ask", stat="wis", dc=15, secret=True)
    first = await d20.ann.do("roll save", 14, stat="wis")
    assert "FAIL" in first.private
    assert "FAIL" not in first.public
    last = await d20.bob.tap(asked, "Oskar", 16)
    assert (last.pinged, "FAIL" in last.text, "PASS" in last.public) == ([d20.gm.id], False, False)
    assert "Mira: FAIL (14 vs DC 15)\nOskar: PASS (16 vs DC 15)" in (await d20.gm.tap(last, "Results")).refusal
    assert "secret" in (await d20.bob.tap(first, "View")).refusal
    await d20.gm.do("gm reveal", entry=asked.entry)
    assert "FAIL" in (await d20.bob.tap(first, "View")).refusal


async def test_a_player_can_view_a_secret_roll_that_the_gm_made_for_them(d20):
    rolled = await d20.gm.do("roll save", 14, stat="wis", who="Mira", secret=True)
    assert "PASS" in (await d20.ann.tap(rolled, "View")).refusal
    assert "PASS" not in (await d20.bob.tap(rolled, "View")).refusal
