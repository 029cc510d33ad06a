"""A small imitation of Discord's gateway and REST API on 127.0.0.1, and the real bot as a process against it."""

import asyncio
import itertools
import json
import os
import re
import sys
import time
from collections import defaultdict, deque
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import discord
from aiohttp import web

BOT_USER = {"id": "900", "username": "Alarum", "discriminator": "0", "avatar": None, "bot": True}
ALL_PERMISSIONS = discord.Permissions.all().value & ~discord.Permissions.administrator.flag
TOKEN = "loopback.only.token"
ROOT = Path(__file__).parents[1]


def channel_of(guild):
    return guild + 1


def _json(body, status=200, **headers):
    return web.Response(body=json.dumps(body), status=status, headers={"Content-Type": "application/json", **headers})


def _options(values):
    types = {str: 3, int: 4, bool: 5}
    return [{"name": name, "type": types[type(value)], "value": value} for name, value in values.items()]


@dataclass
class Call:
    """Something that the bot sent: `way` is callback, followup, edit or channel."""

    way: str
    body: dict
    at: float

    @property
    def data(self):
        return self.body.get("data", self.body)

    @property
    def text(self):
        embeds = self.data.get("embeds") or []
        parts = [
            part
            for embed in embeds
            for part in (embed.get("title"), embed.get("description"), embed.get("footer", {}).get("text"))
        ]
        return "\n".join(filter(None, [self.data.get("content"), *parts])).replace("**", "")

    @property
    def private(self):
        return bool(self.data.get("flags", 0) & 64)


class Loopback:
    def __init__(self, guilds):
        self.guilds = [(index + 1) << 23 for index in range(guilds)]
        self.calls = asyncio.Queue()
        self.faults = defaultdict(deque)  # by way: the (status, code) of each next response
        self.answers = {}
        self.logins = self.resumes = 0
        self.connected = asyncio.Event()
        self._ids, self._sequence = itertools.count(1 << 60), itertools.count(1)

    async def __aenter__(self):
        app = web.Application(client_max_size=2**25)
        app.router.add_get("/ws", self._gateway)
        app.router.add_route("*", "/api/{path:.*}", self._rest)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _dispatch(self, event, data):
        await self.socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def _gateway(self, request):
        socket = self.socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_000}})
        async for frame in socket:
            op = json.loads(frame.data)["op"] if frame.type is aiohttp.WSMsgType.TEXT else None
            if op == 1:
                await socket.send_json({"op": 11})
            elif op == 2:
                await self._identify()
            elif op == 6:
                self.resumes += 1
                await self._dispatch("RESUMED", {})
                self.connected.set()
        return socket

    async def _identify(self):
        stubs = [{"id": str(guild), "unavailable": True} for guild in self.guilds]
        ready = {
            "user": BOT_USER,
            "guilds": stubs,
            "session_id": "s",
            "shard": [0, 1],
            "application": {"id": "900", "flags": 0},
        }
        await self._dispatch("READY", ready | {"resume_gateway_url": f"ws://127.0.0.1:{self.port}/ws"})
        for guild in self.guilds:
            everyone = {
                "id": str(guild),
                "name": "@everyone",
                "permissions": str(ALL_PERMISSIONS),
                "colors": {"primary_color": 0},
            }
            me = {"user": BOT_USER, "roles": [], "flags": 0}
            data = {"id": str(guild), "name": "Server", "unavailable": False, "member_count": 1}
            await self._dispatch(
                "GUILD_CREATE", data | {"roles": [everyone], "members": [me], "channels": [self._channel(guild)]}
            )
        self.connected.set()

    def _channel(self, guild):
        return {"id": str(channel_of(guild)), "type": 0, "name": "table", "position": 0, "guild_id": str(guild)}

    async def _rest(self, request):
        path = request.match_info["path"]
        if path == "users/@me":
            self.logins += 1
            return _json(BOT_USER) if request.headers["Authorization"] == f"Bot {TOKEN}" else _json({"code": 0}, 401)
        if path == "oauth2/applications/@me":
            blank = dict.fromkeys(("name", "description", "verify_key"), "") | dict.fromkeys(
                ("icon", "bot_public", "bot_require_code_grant")
            )
            return _json(blank | {"id": "900", "owner": BOT_USER})
        if path == "gateway/bot":
            limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return _json({"url": f"ws://127.0.0.1:{self.port}/ws", "shards": 1, "session_start_limit": limit})
        if path.endswith("/commands"):
            return _json([])
        way = (
            "callback"
            if path.endswith("/callback")
            else "edit"
            if request.method == "PATCH"
            else "followup"
            if "webhooks" in path
            else "channel"
        )
        if self.faults[way]:
            status, code = self.faults[way].popleft()
            return _json({"code": code, "message": "Injected", "retry_after": 0.05}, status, Via="1.1 loopback")
        body = (
            await request.json()
            if request.content_type == "application/json"
            else json.loads((await request.post())["payload_json"])
        )
        call, message = Call(way, body, time.perf_counter()), str(next(self._ids))
        self.calls.put_nowait(call)
        if way != "callback":
            blank = dict.fromkeys(("attachments", "embeds"), ()) | dict.fromkeys(
                ("edited_timestamp", "pinned", "tts", "mention_everyone")
            )
            return _json(blank | {"id": message, "channel_id": "1", "type": 0, "content": "", "author": BOT_USER})
        interaction = path.split("/")[1]
        if (answer := self.answers.pop(int(interaction), None)) and not answer.done():
            answer.set_result(call)
        return _json({"interaction": {"id": interaction, "type": 2, "response_message_id": message}})

    async def send(self, command, /, *, guild=0, user=1, interaction=None, focused=None, **values):
        """Deliver a command, or an autocomplete if an option is `focused`. Gives a future of its first answer."""
        guild, interaction = self.guilds[guild], interaction or next(self._ids)
        name, *subcommand = command.split()
        options = [option | {"focused": option["name"] == focused} for option in _options(values)]
        options = [{"name": subcommand[0], "type": 1, "options": options}] if subcommand else options
        person = {"id": str(user), "username": f"member{user}", "discriminator": "0", "avatar": None}
        answer = self.answers[interaction] = asyncio.get_running_loop().create_future()
        await self._dispatch(
            "INTERACTION_CREATE",
            {
                "id": str(interaction),
                "application_id": "900",
                "type": 4 if focused else 2,
                "token": "interaction.secret",
                "version": 1,
                "guild_id": str(guild),
                "channel": self._channel(guild),
                "member": {"user": person, "roles": [], "flags": 0, "permissions": str(ALL_PERMISSIONS)},
                "app_permissions": str(ALL_PERMISSIONS),
                "attachment_size_limit": 10 * 2**20,
                "data": {"id": "1", "name": name, "type": 1, "options": options},
            },
        )
        return answer

    async def ask(self, command, /, **options):
        return await asyncio.wait_for(await self.send(command, **options), 20)

    async def next_call(self, way):
        async with asyncio.timeout(20):
            while (call := await self.calls.get()).way != way:
                pass
        return call

    def command_line(self, *arguments):
        return [sys.executable, "-m", "tests.loopback_launcher", str(self.port), *arguments]

    @asynccontextmanager
    async def bot(self, folder, program="alarum", **environment):
        """A running bot, killed afterwards if it has not stopped. Its output goes to bot.log in `folder`."""
        self.connected.clear()
        with (folder / "bot.log").open("ab") as log:
            process = await asyncio.create_subprocess_exec(
                *self.command_line(program),
                cwd=folder,
                env=bot_environment(folder, **environment),
                stdout=log,
                stderr=log,
            )
        try:
            await asyncio.wait_for(self.connected.wait(), 30)
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()


def bot_environment(folder, **changes):
    kept = {
        name: value
        for name, value in os.environ.items()
        if not re.match("ALARUM_|DISCORD_|.*_proxy", name, re.IGNORECASE)
    }
    return (
        kept | {"PYTHONPATH": str(ROOT), "DISCORD_TOKEN": TOKEN, "ALARUM_DATABASE": str(folder / "alarum.db")} | changes
    )
