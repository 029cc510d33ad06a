"""Reminders, and rolls that the GM asks for."""

import pytest


async def test_the_gm_hands_out_buttons_and_sees_who_has_yet_to_answer(gauntlet):
    asked = await gauntlet.gm.do("gm ask", stat="dex", stakes="the bridge falls")
    assert (asked.pinged, asked.labels[:2]) == ([gauntlet.ann.id, gauntlet.bob.id], ["Sigrid", "Bruni"])
    assert "for someone else" in (await gauntlet.bob.tap(asked, "Sigrid")).refusal
    answer = await gauntlet.ann.tap(asked, "Sigrid", 14)
    assert "vs 14 PASS\nDEX save: the bridge falls\nStill to answer: Bruni." in answer.public
    assert "answer" not in (await gauntlet.bob.do("roll save", 1, stat="str")).public
    reminder = await gauntlet.wait(25)
    assert reminder.pinged == [gauntlet.bob.id]
    assert "Everyone has answered." in (await gauntlet.bob.do("roll save", 20, stat="Dexterity")).public
    assert "already been answered" in (await gauntlet.bob.tap(reminder, "Bruni")).refusal
    assert (await gauntlet.wait(72)).messages == []
    assert "no dc" in (await gauntlet.gm.do("gm ask", stat="dex", dc=12)).refusal


async def test_a_change_to_nudge_after_applies_to_the_turn_in_progress(gauntlet):
    await gauntlet.gm.do("fight start")
    await gauntlet.gm.do("campaign settings", setting="nudge_after", value="off")
    assert (await gauntlet.wait(30)).messages == []
    await gauntlet.gm.do("campaign settings", setting="nudge_after", value="2d")
    assert (await gauntlet.wait(17)).messages == []
    assert "Still waiting for Sigrid and Bruni" in (await gauntlet.wait(2)).public


@pytest.mark.parametrize(("status", "code"), [(403, 160005), (400, 50083), (404, 10003)])
async def test_a_reminder_for_a_shut_thread_goes_once_to_its_channel(gauntlet, status, code):
    thread = await gauntlet.add_thread(gauntlet.gm)
    await gauntlet.gm.do("fight start", who="Sigrid", where=thread)
    gauntlet.env.inject_error("POST", f"/channels/{thread.id}/messages", status=status, code=code, times=None)
    reminder = await gauntlet.wait(25)
    assert [message.channel.id for message in reminder.messages] == [gauntlet.channel.id]
    assert reminder.messages[0].content.startswith(f"<@{gauntlet.ann.id}>")
    assert "Turn over: Sigrid" in (await gauntlet.ann.tap(await gauntlet.ann.do("recap"), "Pass")).public
    assert "over" in (await gauntlet.gm.tap(await gauntlet.gm.do("fight end"), "End the fight with Sigrid")).public


async def test_a_fight_left_behind_by_a_new_campaign_sends_no_reminders(server):
    await server.gm.do("monster", str=3, hp=3)
    await server.gm.do("fight start")
    await server.gm.do("campaign start", name="New", ruleset="d20")
    assert (await server.wait(72)).messages == []


async def test_a_forum_post_has_its_forums_campaign_and_its_own_fight(gauntlet):
    forum = gauntlet.guild.create_forum_channel("scenes")
    await gauntlet.gm.do("campaign link", channel=forum)
    post = await gauntlet.add_thread(gauntlet.gm, parent=forum)
    await gauntlet.gm.do("fight start", who="Bruni", where=post)
    assert [message.channel.id for message in (await gauntlet.wait(25)).messages] == [post.id]
    assert "Posted" in (await gauntlet.bob.do("say", text="Here.", where=post)).private


async def test_an_ask_lets_go_of_the_dead_and_the_gm_can_skip_the_silent(gauntlet):
    await gauntlet.gm.do("gm ask", roll="luck")
    await gauntlet.gm.do("gm damage", who="Sigrid", amount="99")
    assert (await gauntlet.wait(25)).pinged == [gauntlet.bob.id]
    assert "Skipped: Bruni" in (await gauntlet.gm.tap(await gauntlet.wait(24), "Skip")).public
