import discord

from tests.dice import SeededDice
from tests.harness import simulated_server


def highlighted(seen):
    buttons = [child for row in seen.messages[-1].components for child in row.children]
    return next(each.label for each in buttons if getattr(each, "style", None) is discord.ButtonStyle.primary)


async def test_highlighted_buttons_alone_finish_a_run_across_a_restart_and_an_import(tmp_path):
    async with simulated_server(tmp_path / "a.db", commands_per_minute=10_000) as server:
        server.dice.roll, player = SeededDice(4).roll, server.ann
        seen = await player.do("gauntlet start", foe="clockwork bailiffs")
        assert "The clockwork bailiffs have come up" in seen.public
        for taps in range(70):
            if "Run again" in seen.labels:
                break
            if taps == 3:
                await server.restart()
            if taps == 6:
                file = await (await server.gm.do("campaign export")).file()
                player = (await server.another()).gm
                await player.do("campaign import", file=("c.json", file))
                await player.do("character give", who=server.state()[1, "creature", 1]["name"], to=player.actor)
                seen = await player.do("gauntlet show")
            seen = await player.tap(seen, highlighted(seen))
            assert "Tactic" not in seen.text
        assert "How they fared" in seen.public
        assert "against clockwork bailiffs" in (await player.do("gauntlet show")).private


async def test_a_campaign_cannot_be_started_over_a_run(server):
    await server.ann.do("gauntlet start")
    assert "would be cut off" in (await server.gm.do("campaign start", name="Late", ruleset="d20")).refusal
    await server.ann.do("gauntlet end")
    assert "Late" in (await server.gm.do("campaign start", name="Late", ruleset="d20")).public


async def test_a_run_in_a_private_thread_has_no_buttons_outside_it(server):
    server.dice.roll, ann, den = SeededDice(1).roll, server.ann, await server.add_thread(server.ann, private=True)
    await ann.tap(await ann.do("gauntlet start", where=den), "Roll a stoneheart")
    assert "Set out" in (await ann.do("gauntlet show", where=den)).labels
    assert (await ann.do("gauntlet show")).labels == []


async def test_the_votes_cast_decide_once_the_reminder_has_gone_unanswered(server):
    server.dice.roll, ann, bob = SeededDice(1).roll, server.ann, server.bob
    muster = await ann.do("gauntlet start")
    await ann.tap(muster, "Roll a stoneheart")
    joined = await bob.tap(await bob.tap(muster, "Join"), "Roll a manling")
    junction = await ann.tap(joined, "Set out")
    assert (junction.pinged, len(junction.attachments)) == ([bob.id], 1)
    way = highlighted(junction)
    assert "Still to vote" in (await ann.tap(junction, way)).public
    assert (await server.wait(25)).pinged == [bob.id]
    street = await server.wait(24)
    assert "What do you do?" in street.public
    assert "has moved on" in (await bob.tap(junction, way)).refusal
    await ann.tap(street, "Go on without")
    assert "Still to vote" not in (await ann.tap(street, highlighted(street))).public
    assert "The run is given up" in (await ann.do("gauntlet end")).public


async def test_a_run_goes_on_when_one_of_its_players_erases_their_data(server):
    server.dice.roll, ann, bob = SeededDice(1).roll, server.ann, server.bob
    muster = await ann.do("gauntlet start")
    await bob.tap(muster, "Roll a manling")
    junction = await ann.tap(await ann.tap(muster, "Roll a stoneheart"), "Set out")
    await ann.tap(junction, highlighted(junction))
    assert "What do you do?" in (await bob.tap(await bob.do("privacy forget"), "Erase my data")).public
    assert str(bob.id).encode() not in await (await server.gm.do("campaign export")).file()
    shown = await ann.do("gauntlet show")
    assert (await ann.tap(shown, highlighted(shown))).public
