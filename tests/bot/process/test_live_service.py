"""What the live service does and the simulator does not. The tests share one real process, a server each."""

import asyncio
import gzip
import itertools
import json
import sqlite3
from contextlib import closing
from functools import partial
from io import BytesIO
from types import SimpleNamespace

import pytest
import pytest_asyncio
from PIL import Image

from tests import loopback_payloads as payloads
from tests.loopback import Loopback, channel_of, guild_id

pytestmark = pytest.mark.asyncio(loop_scope="module")
SERVERS, PLAYER = 20, 2
_unused_servers = itertools.count()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    async with Loopback(SERVERS) as api, api.bot(folder):
        api.database = folder / "alarum.db"
        yield api
    assert "Traceback" not in (folder / "bot.log").read_text()


@pytest_asyncio.fixture(loop_scope="module")
async def table(api):
    """A server with a campaign. Its GM also plays Ada."""
    guild = next(_unused_servers)
    table = SimpleNamespace(guild=guild, channel=channel_of(guild_id(guild)), play=partial(api.play, guild=guild))
    await table.play("campaign start", name="The Bell", ruleset="gauntlet")
    await table.play("character create", name="Ada", kin="manling")
    api.calls, api.slow_uploads = asyncio.Queue(), False
    return table


async def test_a_members_own_install_rolls_dice_and_keeps_no_campaign(api):
    installs = {command["name"]: command["integration_types"] for command in api.commands}
    assert {name for name, types in installs.items() if 1 in types} == {"r", "roll", "odds", "rules"}
    assert all(command["contexts"] for command in api.commands)

    elsewhere = partial(api.play, guild=SERVERS)
    assert "7" in (await elsewhere("r", dice="6d1+1")).text
    assert "50%" in (await elsewhere("odds dice", dice="d6 >= 4")).text
    assert "not been added" in (await elsewhere("roll save", stat="str", score=10)).text
    assert "not been added" in (await elsewhere("character create", name="Ada")).text
    with closing(sqlite3.connect(api.database)) as db:
        assert not db.execute("SELECT * FROM campaigns WHERE guild IN (0, ?)", (guild_id(SERVERS),)).fetchall()


async def test_a_first_answer_that_landed_despite_an_error_is_not_told_again(api, table):
    api.false_alarms["callback"] = 1
    told = await table.play("r", dice="d6 # once")
    async with asyncio.timeout(20):  # the link is stored once the bot has settled what became of the post
        while f"/{told.message})" not in (await table.play("log")).text:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    calls = [api.calls.get_nowait() for _ in range(api.calls.qsize())]
    assert [call for call in calls if not call.private] == [told]


async def test_a_phone_never_submits_an_old_form_over_newer_text(api, table):
    await table.play("character edit", notes="Old notes")
    await table.play("character edit")
    await table.play("character edit", notes="New notes")
    await api.submit(await table.play("character edit"), {"name": "Adah"}, guild=table.guild)
    sheet = (await table.play("character show")).text
    assert "Adah" in sheet
    assert "New notes" in sheet


async def test_downloads_arrive_however_slow_the_upload(api, table):
    api.slow_uploads = True
    for command in ("character export", "campaign export", "privacy export"):
        assert b"Ada" in b"".join((await table.play(command)).files.values())
    assert list((await table.play("log", download=True)).files) == ["the-bell.md"]
    asked = await table.play("campaign delete")
    assert list(asked.files) == ["the-bell.json"]
    assert "deleted" in (await api.tap(asked, "Delete it", guild=table.guild)).text


async def test_a_suggestions_label_works_like_its_value(api, table):
    async def label(command, option, value, **typed):
        offered = await api.ask(command, guild=table.guild, focused=option, **{option: ""}, **typed)
        [name] = [choice["name"] for choice in offered.data["choices"] if choice["value"] == value]
        assert name != value
        return name

    await table.play("macro save", name="zap", dice="7d1")
    await table.play("monster", name="Rat", str=20, hp=99)
    assert "STR" in (await table.play("roll save", stat=await label("roll save", "stat", "str"))).text
    assert "7d1" in (await table.play("r", dice=await label("r", "dice", "zap"))).text
    rat = await label("attack", "target", "Rat")
    for _ in range(2):  # the second time, the health in the label is out of date
        assert "Ada attacks Rat" in (await table.play("attack", target=rat, weapon="Unarmed")).text


@pytest.mark.parametrize("remedy", ["Mention me", "Give me View Channel"])
async def test_where_the_bot_is_shut_out_the_gm_is_told_once_and_can_read_the_log(api, table, remedy):
    if remedy == "Mention me":
        place = await api.add_thread(table.guild, private=True)
    else:
        place = await api.add_channel(table.guild, hidden=True)
        await table.play("campaign start", name="Backstage", ruleset="gauntlet", channel=place)
        await table.play("campaign link", campaign="Backstage", channel=await api.add_channel(table.guild))
        table.channel = max(api.channels)
    await table.play("r", dice="d6 # in the dark", channel=place)
    assert remedy in (advice := await api.next_call("followup")).text
    assert advice.private
    await table.play("r", dice="d6", channel=place)
    assert "in the dark" in (await table.play("log", channel=table.channel)).text
    assert "in the dark" not in (await table.play("log", channel=table.channel, user=PLAYER)).text
    assert not any(remedy in api.calls.get_nowait().text for _ in range(api.calls.qsize()))


async def test_a_post_in_character_appears_where_it_was_typed(api, table):
    async def spoken_in(channel):
        await table.play("say", text="Hark", channel=channel)
        post = await api.next_call("webhook")
        assert post.body["username"] == "Ada"
        return post.channel

    assert await spoken_in(table.channel) == table.channel
    api.webhooks[max(api.webhooks)] = await api.add_channel(table.guild)  # an admin moves it
    assert await spoken_in(table.channel) == table.channel
    thread, voice = await api.add_thread(table.guild), await api.add_channel(table.guild, payloads.VOICE)
    await table.play("campaign link", campaign="The Bell", channel=voice)
    assert [await spoken_in(thread), await spoken_in(voice)] == [thread, voice]


async def test_an_attachments_link_is_a_portrait_without_the_signature_that_expires(api, table):
    link = "https://cdn.discordapp.com/attachments/1/2/ada.png"
    await table.play("character edit", portrait=f"{link}?ex=65d903de&is=65c68ede&hm=2481f30d")
    assert (await table.play("character show")).data["embeds"][0]["thumbnail"]["url"] == link


async def test_a_file_built_to_be_heavy_is_refused_and_play_goes_on(api, table):
    [export] = (await table.play("campaign export")).files.values()
    endless = json.dumps(json.loads(export) | {"journal": ["@"]}).encode().replace(b'"@"', b"{}," * 16_000_000 + b"{}")
    file = api.attachment("x.json.gz", gzip.compress(endless, 1))
    assert (
        "entry 1" in (await table.play("campaign import", file=file, channel=await api.add_channel(table.guild))).text
    )

    [export] = (await table.play("character export")).files.values()
    character = json.loads(export)
    character["character"]["items"] = [{}] * 120_000
    file = api.attachment("x.json", json.dumps(character).encode())
    assert "more than play allows" in (await table.play("character import", file=file)).text

    Image.new("1", (6_000, 6_000)).save(picture := BytesIO(), "PNG")
    assert "megapixels" in (await table.play("character edit", image=api.attachment("x.png", picture.getvalue()))).text
    assert "Ada" in (await table.play("character show")).text
