import re
from datetime import UTC, datetime

import discord
import pytest

from bot.render.mentions import CommandMentions
from bot.render.message import Post

MENTIONS = CommandMentions({"item give": 1, "r": 2, "rest": 3, "rules": 4})


def description_of(seen):
    return seen.messages[-1].embeds[0].description


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Use /item give, /r or /rest.", "Use </item give:1>, </r:2> or </rest:3>."),
        ("`/rest` (/rules modifiers)", "</rest:3> (</rules:4> modifiers)"),
        ("`/r 2d6` and /item and /restless", None),
        ("There is no “a /rest” here, 3/r, https://x.org/rest or \\/rest", None),
    ],
)
def test_only_a_whole_command_outside_quotes_and_examples_is_a_mention(text, shown):
    embed = discord.Embed(description=text).add_field(name="/rest", value=text)
    post = MENTIONS.in_post(Post([embed], content=text))
    assert {post.content, post.embeds[0].description, post.embeds[0].fields[0].value} == {shown or text}
    assert embed.description == embed.fields[0].value == text


def test_a_text_at_its_limit_keeps_the_plain_name():
    full = "/rest " + "x" * 1_018
    post = MENTIONS.in_post(Post([discord.Embed(description="/rest").add_field(name="Full", value=full)]))
    assert (post.embeds[0].description, post.embeds[0].fields[0].value) == ("</rest:3>", full)
    embeds = [discord.Embed(description="/rest " + "x" * 2_994) for _ in range(2)]
    assert sum(map(len, MENTIONS.in_post(Post(embeds)).embeds)) == 6_000


async def test_a_hint_carries_discords_own_id_also_after_a_restart(server):
    for _ in range(2):
        ids = {command.name: command.id for command in await server.bots[-1].tree.fetch_commands()}
        assert f"</character create:{ids['character']}> makes one" in description_of(await server.ann.do("rest"))
        await server.restart()


async def test_what_a_member_says_is_never_a_mention(gauntlet):
    said = await gauntlet.ann.do("roll luck", 3, say="I “say” /rest twice")
    assert "</rest" not in description_of(said)
    assert "/rest twice" in said.public
    posted = await gauntlet.gm.do("say", who="Sigrid", text="Now /rest")
    assert description_of(await gauntlet.ann.do("log", entry=said.entry + 1)).startswith("Now /rest"), posted.text


async def test_waits_are_told_in_each_readers_own_time(gauntlet):
    away = await gauntlet.bob.do("away", until="3 days")
    until = next(record["away_until"] for record in gauntlet.state().values() if "away_until" in record)
    assert f"Until <t:{until}:f> (<t:{until}:R>)" in away.public
    transcript = (await (await gauntlet.ann.do("log", download=True)).file()).decode()
    assert f"Until {datetime.fromtimestamp(until, UTC):%Y-%m-%d %H:%M} UTC\n" in transcript
    await gauntlet.gm.do("gm ask", who="Sigrid", stat="str")
    asked = int(re.search(r"First asked <t:(\d+):R>", (await gauntlet.wait(25)).public)[1])
    assert abs(asked - (until - 3 * 86_400)) < 600
