import asyncio
import re
import subprocess
import sys

import pytest

from tests.browser import CHROMIUM, phone_at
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
            await phone.type("character create", name="Sigrid")
            await phone.tap("Manling")
            await phone.type("roll save", stat="str")
            await phone.be("GM")
            await phone.type("monster")
            assert re.search(
                r"Sigrid the manling joins.*Sigrid's STR save.*Tactic: .*Rat appears", await phone.text(), re.DOTALL
            )
    finally:
        demo.terminate()
    assert await demo.wait() == 0
    assert list(tmp_path.iterdir()) == []
