"""Every command in the real tree, so that a new one is covered without anyone remembering to."""

import itertools
from itertools import product

import discord
import pytest
from discord import app_commands

from rules.games import GAMES
from tests.dice import SeededDice
from tests.harness import plain, simulated_server

PLAUSIBLE = {
    "target": "Rat",
    "who": "Ada",
    "to": "Bo",
    "towards": "Bo",
    "at": "A1",
    "stat": "str",
    "dice": "d6",
    "name": "Thing",
    "item": "Rope",
    "want": "Rope",
    "action": "dodge",
    "level": "friends",
    "field": "hp",
    "value": "3",
    "amount": "1",
    "shop": "Stall",
    "ruleset": "d20",
}
AWKWARD = ["", " ", "#1", "#999999999999", "party", "{} %s \\", "\u202e😀", "-1", "9" * 30, "x" * 6000]


def value_for(option, text, server, number):
    kinds = discord.AppCommandOptionType
    if option.choices:
        return option.choices[0].value
    others = {kinds.integer: number, kinds.boolean: True, kinds.user: server.bob.actor, kinds.channel: server.channel}
    return (others | {kinds.attachment: ("f.json", text.encode())}).get(option.type, text)


@pytest.fixture(params=GAMES)
async def table(request, tmp_path):
    async with simulated_server(tmp_path / "a.db", commands_per_minute=10_000) as server:
        server.dice.roll = SeededDice().roll
        await server.gm.do("campaign start", name="Walk", ruleset=request.param)
        for player, name in ((server.ann, "Ada"), (server.bob, "Bo")):
            await player.do(
                "character create", name=name, **({"kin": "manling"} if request.param == "gauntlet" else {})
            )
        await server.gm.do("item add", name="Rope", who="party", quantity=9)
        await server.gm.do("monster", name="Rat", hp=99)
        yield server


def leaves(server):
    return [each for each in server.bots[-1].tree.walk_commands() if isinstance(each, app_commands.Command)]


async def answer_to(person, command, options):
    result = await person.actor.slash(person.server.channel, command.qualified_name, **options)
    return result.modal["title"] if result.modal else plain(result.response)


async def test_every_command_answers_a_player_and_a_gm(table):
    for command, person in product(leaves(table), (table.ann, table.gm)):
        required = [option for option in command.parameters if option.required]
        options = {o.display_name: value_for(o, PLAUSIBLE.get(o.display_name, "?"), table, 1) for o in required}
        assert "Sorry" not in await answer_to(person, command, options), command.qualified_name


async def test_no_awkward_value_in_any_option_causes_an_error(table):
    awkward = itertools.cycle(zip(AWKWARD, itertools.cycle([0, -1, 2**53 - 1])))
    for command in leaves(table):
        required = [option for option in command.parameters if option.required]
        usual = {o.display_name: value_for(o, PLAUSIBLE.get(o.display_name, "?"), table, 1) for o in required}
        for option, (text, number) in zip(command.parameters, awkward, strict=False):
            options = usual | {option.display_name: value_for(option, text, table, number)}
            assert "Sorry" not in await answer_to(table.gm, command, options), (
                command.qualified_name,
                option.name,
                text[:20],
            )
