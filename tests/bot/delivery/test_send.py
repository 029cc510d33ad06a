"""Discord's limits and refusals."""

from functools import partial
from io import BytesIO

import discord
import pytest
from PIL import Image

from bot.render.pictures.canvas import font
from storage.portraits import write_meta


def size_of(part):
    """Discord adds up every name, description and choice in a command."""
    own = sum(len(str(part.get(key, ""))) for key in ("name", "description", "value"))
    return own + sum(map(size_of, [*part.get("options", []), *part.get("choices", [])]))


async def test_the_command_tree_is_within_discords_limits(server):
    tree = server.bots[-1].tree
    parts = [command.to_dict(tree) for command in tree.get_commands()]
    assert len(parts) <= 100
    assert max(map(size_of, parts)) <= 8_000
    for part in parts:
        parts += part.get("options", [])
        assert len(part.get("options", [])) <= 25
        assert len(part.get("choices", [])) <= 25
        assert len(part.get("description", "")) <= 100
        assert not part.get("description", "").endswith("…"), part["name"]
    assert server.bots[-1].intents == discord.Intents(guilds=True, guild_messages=True)


async def test_commands_are_synced_only_when_they_have_changed(server):
    def syncs():
        return sum(request.method == "PUT" for request in server.env.http_requests)

    await server.restart()
    assert syncs() == 1
    await server.bots[-1].database.transact(partial(write_meta, key="commands", value="an older tree"))
    await server.restart()
    assert syncs() == 2


async def test_a_level_20_sheet_with_a_full_bag_and_a_crowded_board_fit(d20):
    gm = d20.gm
    await gm.do("gm level", who="Mira", to=20)
    await gm.do("gm set", who="Mira", field="slots", value="50")
    await d20.ann.do("character edit", notes="*" * 1000)
    for number in range(70):
        details = "damage 10d10+str, type bludgeoning, range 2, durability 99, uses 9, text " + "_" * 200
        await gm.do(
            "item add",
            who="Mira",
            name=f"{number:_>40}",
            details=details,
            category="feat" if number < 20 else "weapon",
            effect="str +1, resist fire",
        )
    sheet = await d20.ann.do("character show")
    assert "Bag (50 of 50)" in sheet.private
    assert len(sheet.messages[0].embeds[0]) <= 6_000
    assert "Page 2 of 7" in (await d20.ann.tap(await d20.ann.do("item list"), "Next")).private
    for name in ("x", "y"):
        await gm.do("monster", name=name * 30 + "_" * 10, count=20, hp=5)
    board = await gm.do("fight start", 20, *[1] * 41)
    assert sum(map(len, board.messages[0].embeds)) <= 6_000
    question = await d20.ann.tap(board, "Attack")
    targets = [label for label in question.labels if label.endswith("(unhurt)")]
    assert len(targets) == 40
    assert "miss" in (await d20.ann.tap(question, targets[-1], 2)).public


@pytest.mark.parametrize("missing", ["attach_files", "embed_links"])
async def test_without_files_or_embeds_the_same_is_said_in_text(server, missing):
    room = server.add_channel("bare", overwrites={server.guild.me: discord.PermissionOverwrite(**{missing: False})})
    await server.gm.do("monster", name="Rat", str=3, hp=3, where=room)
    [message] = (await server.gm.do("map set", layout="..#/~..", where=room)).messages
    if missing == "attach_files":
        assert message.content == "```\n   ABC\n 1 ..#\n 2 ~.1\n```\n`1` Rat on C2 (foe)"
        assert "Attach Files" in (await server.gm.do("log", download=True, where=room)).refusal
    else:
        assert message.content.startswith("**A map of 3 × 2 squares**")
    assert (bool(message.attachments), bool(message.embeds)) == (missing != "attach_files", missing != "embed_links")


async def test_without_send_messages_a_separate_post_goes_as_a_follow_up(gauntlet):
    gauntlet.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    assert "Rat appears" in (await gauntlet.gm.do("monster", str=3, hp=3)).public


async def test_pictures_are_pngs_with_alt_text(d20):
    await d20.ann.do("r", 20, dice="d20")
    chart, faces = (
        await d20.ann.do("odds dice", dice="2d6+1 >= 9"),
        await d20.ann.do("log", dice=True, member=d20.ann.actor),
    )
    assert "Chance to pass: 41.7% (exactly 5/12)\nMean 8.00 · range 3 to 13" in chart.private
    assert "ann: 1 d20\nToo few to judge" in faces.private
    assert "No d20" in (await d20.ann.do("log", member=d20.bob.actor)).private
    assert "explode 10 times" in (await d20.ann.do("odds dice", dice="3d6!")).private
    assert "too big" in (await d20.ann.do("odds dice", dice="1000d1000kh500")).refusal
    for seen in (chart, faces):
        assert Image.open(BytesIO(await seen.file())).format == "PNG"
        assert seen.attachments[0].description.startswith("A bar chart.")


def test_the_font_has_accented_letters():
    missing = bytes(font(30).getmask("\uffff"))
    assert [letter for letter in "ÉéñßøŁżşĐơЖλ" if bytes(font(30).getmask(letter)) == missing] == []
