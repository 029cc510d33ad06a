import asyncio
import re
import subprocess
import sys

import pytest

from bot.process.demo import demo_table
from bot.process.typed_line import read_line
from docs.generate import command_tree
from tests.browser import CHROMIUM, phone_at
from tests.dice import ScriptedDice
from tests.loopback import bot_environment


@pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")
async def test_a_newcomer_plays_the_demo_in_a_browser(tmp_path):
    command = sys.executable, "-c", "from bot.process.cli import main; main()", "demo", "--no-browser"
    demo = await asyncio.create_subprocess_exec(
        *command, cwd=tmp_path, env=bot_environment(tmp_path, DISCORD_TOKEN=""), stdout=subprocess.PIPE
    )
    try:
        address = (await asyncio.wait_for(demo.stdout.readline(), 60)).decode().split()[-1]
        async with phone_at(address) as phone:
            assert "Welcome to the Alarum demo" in await phone.text()
            await phone.type("character show")
            assert "here yet. /character create makes one" in await phone.text()  # a mention, drawn as one
            await phone.type("recap")
            await phone.type("character create", name="Sigrid")
            await phone.tap("Manling")
            await phone.enter("/roll save str")
            await phone.enter("/r d1 + 2 secret:True")
            await phone.enter("/roll save str dc:hard")
            await phone.enter("/shrug well")
            assert re.search(r"Sigrid rolls 3.*dc takes a whole number.*/shrug well", await phone.text(), re.DOTALL)
            await phone.be("GM")
            assert "Sigrid rolls 3" not in await phone.text()
            await phone.type("monster")
            assert re.search(
                r"Sigrid the manling joins.*Sigrid's STR save.*Tactic: .*Rat appears", await phone.text(), re.DOTALL
            )
            await phone.page.fill("#channel-composer-input", "/say who:Rat")
            await phone.page.keyboard.press("Enter")
            await phone.page.get_by_role("dialog").get_by_role("textbox").wait_for()
    finally:
        demo.terminate()
    assert await demo.wait() == 0
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")
async def test_a_menu_below_several_maps_stays_open():
    async with demo_table("d20", dice=ScriptedDice(20, 19, 2, 1)) as preview, phone_at(preview.url, 1300) as phone:
        await phone.be("GM")
        await phone.enter("/character create name:Mira")
        await phone.enter("/monster name:Dog kind:ally hp:5")
        await phone.enter("/monster hp:5 count:2")
        await phone.enter("/fight start who:Mira, Dog, Rat")
        await phone.tap("Attack")
        await phone.scroll_down()
        await phone.pick("Pick a target", "Rat 1")
        await phone.enter("/attack rats who:Dog")
        await phone.scroll_down()
        await phone.pick("Which?", "Rat 2")
        assert "Rat 2 is" in await phone.text()


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("/roll save str 15 advantage", ("roll save", {"stat": "str", "dc": 15, "mode": "advantage"})),
        ("/Roll  save dc: 15 stat:str secret:True", ("roll save", {"stat": "str", "dc": 15, "secret": True})),
        ("/r d20 + 5 # note: hide", ("r", {"dice": "d20 + 5 # note: hide"})),
        ("/attack Rat 1 say:“For who: me”", ("attack", {"target": "Rat 1", "say": "For who: me"})),
        ('/attack "Rat 1" Dagger', ("attack", {"target": "Rat 1", "weapon": "Dagger"})),
        ("/gm damage Rat 1 amount:3", ("gm damage", {"who": "Rat 1", "amount": "3"})),
        ("/macro save Smash d8 + str", ("macro save", {"name": "Smash", "dice": "d8 + str"})),
        ("/campaign gm @Player 1 true", ("campaign gm", {"member": "them", "remove": True})),
        ("/rolling along", None),
    ],
)
async def test_a_typed_line_gives_its_options_in_order_or_by_name(line, read):
    assert read_line(line, (await command_tree()).walk_commands(), {"Player 1": "them"}) == read
