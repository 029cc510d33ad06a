"""Giving a character away, splitting coin, adding a line to a tap, and bringing characters from the open table."""

from io import BytesIO

from PIL import Image


def coin_of(server, name):
    return sum(item.get("quantity", 1) for item in server.record(name)["items"] if item["name"] == "Coin")


def picture():
    image = BytesIO()
    Image.new("RGB", (32, 32), "red").save(image, "PNG")
    return "me.png", image.getvalue()


async def test_a_character_changes_hands_with_its_history_only_when_accepted(gauntlet):
    gm, ann, bob = gauntlet.gm, gauntlet.ann, gauntlet.bob
    await ann.do("relation set", who="Sigrid", towards="Bruni", level="friends")
    assert "someone else's" in (await bob.do("character give", to=bob.actor, who="Sigrid")).refusal
    assert "already" in (await ann.do("character give", to=ann.actor)).refusal
    offer = await ann.do("character give", to=bob.actor)
    assert offer.pinged == [bob.id]
    assert "for someone else" in (await ann.tap(offer, "Accept")).refusal
    assert "Only the member" in (await gm.tap(offer, "Accept")).refusal
    before = gauntlet.state()
    await bob.tap(offer, "Accept")
    assert gauntlet.record("Sigrid")["owner"] == bob.id
    assert (await bob.do("character show")).private.startswith("Sigrid")
    assert "friends" in (await bob.do("relation show", who="Sigrid")).text
    assert "Sigrid the manling joins" in (await bob.do("log", who="Sigrid")).private
    assert "no character" in (await ann.do("character show")).refusal
    await bob.do("undo")
    assert gauntlet.state() == before


async def test_a_gm_gives_away_an_absent_players_character_with_what_waits_for_it(gauntlet):
    gm, bob = gauntlet.gm, gauntlet.bob
    asked = await gm.do("gm ask", who="Sigrid", stat="str")
    to_bob = await gm.do("character give", to=bob.actor, who="Sigrid")
    await bob.tap(to_bob, "Accept")
    assert "for someone else" in (await gauntlet.ann.tap(asked, "Sigrid")).refusal
    assert "PASS" in (await bob.tap(asked, "Sigrid", 2)).public


async def test_an_offer_lapses_once_the_character_has_gone_to_someone_else(gauntlet):
    first = await gauntlet.ann.do("character give", to=gauntlet.bob.actor)
    await gauntlet.gm.do("character give", to=gauntlet.gm.actor, who="Sigrid")
    assert "no longer applies" in (await gauntlet.bob.tap(first, "Accept")).refusal


async def test_a_given_character_is_erased_with_its_new_player_and_not_with_its_old(gauntlet):
    ann, bob = gauntlet.ann, gauntlet.bob
    await bob.tap(await ann.do("character give", to=bob.actor), "Accept")
    await ann.tap(await ann.do("privacy forget"), "Erase")
    assert gauntlet.record("Sigrid")["owner"] == bob.id
    assert str(ann.id) not in (await (await gauntlet.gm.do("campaign export")).file()).decode()
    await bob.tap(await bob.do("privacy forget"), "Erase")
    assert "Sigrid" not in (await (await gauntlet.gm.do("campaign export")).file()).decode()


async def test_a_member_who_never_answered_an_offer_can_still_be_erased(server):
    await server.ann.do("character create", *[3] * 9, name="Ada", kin="manling")
    await server.ann.do("character give", to=server.bob.actor)
    await server.bob.tap(await server.bob.do("privacy forget"), "Erase")
    assert str(server.bob.id) not in (await (await server.gm.do("campaign export")).file()).decode()


async def test_coin_given_to_the_party_is_split_evenly_and_the_giver_keeps_the_odd_ones(d20):
    await d20.gm.do("character create", name="Wren")
    await d20.gm.do("gm set", who="Mira", field="coin", value="100")
    assert "party" in await d20.ann.suggestions("item give", "to")
    assert "will not go round 3" in (await d20.ann.do("item give", item="coin", to="party", quantity=2)).refusal
    assert "only 100 coin" in (await d20.ann.do("item give", item="coin", to="party", quantity=101)).refusal
    await d20.ann.do("item give", item="coin", to="party", quantity=32)
    assert [coin_of(d20, name) for name in ("Mira", "Oskar", "Wren")] == [80, 10, 10]
    assert "26 each" in (await d20.ann.do("item give", item="coin", to="Party")).public
    assert [coin_of(d20, name) for name in ("Mira", "Oskar", "Wren")] == [28, 36, 36]


async def test_a_tapped_action_takes_a_line_afterwards_from_whoever_tapped(gauntlet):
    gm, ann = gauntlet.gm, gauntlet.ann
    assert "Add a line" not in (await ann.do("roll luck", 3)).labels
    rolled = await ann.tap(await gm.do("gm ask", who="Sigrid", stat="str"), "Sigrid", 2)
    assert "Only whoever" in (await gm.tap(rolled, "Add a line")).refusal
    await gauntlet.restart()
    refused = await ann.submit(await ann.tap(rolled, "Add a line"), text="Hup [[d6]]")
    assert "cannot roll" in refused.refusal
    added = await ann.submit(await ann.tap(refused, "Back to the form"), text="Not *today* @everyone")
    assert "“Not *today* @\u200beveryone”" in added.public
    assert "PASS" in added.public
    assert added.labels == rolled.labels
    assert "Not *today*" in (await gm.do("log")).private
    cleared = await ann.submit(await ann.tap(rolled, "Add a line"), text="")
    assert "today" not in cleared.public
    assert not cleared.private
    await gm.do("undo", entry=rolled.entry)
    assert "undone" in (await ann.tap(rolled, "Add a line")).refusal


async def test_a_new_campaign_offers_copies_of_the_open_tables_characters(server):
    gm, ann, bob = server.gm, server.ann, server.bob
    await ann.do("character create", *[3] * 9, name="Ada", kin="manling")
    await ann.do("character edit", image=picture())
    await bob.do("character create", *[4] * 9, name="Bo", kin="manling")
    started = await gm.do("campaign start", name="The Bell", ruleset="gauntlet")
    assert "open table stay there: Ada and Bo" in started.public
    assert "one character of your own" in (await bob.tap(started, "Ada")).refusal
    asked = await bob.tap(started, "Bo")
    assert "already waiting" in (await bob.tap(started, "Bo")).refusal
    await gm.tap(asked, "Approve")
    before = server.state()
    brought = await gm.tap(started, "Ada")
    assert server.record("Ada", 2)["owner"] == server.record("Ada", 1)["owner"] == ann.id
    assert server.record("Bo", 2)["owner"] == bob.id
    assert (await ann.do("character show")).attachments
    assert "already" in (await gm.tap(started, "Ada")).refusal
    await gm.tap(brought, "Undo")
    assert server.state() == before

    other_game = await gm.do("campaign start", name="Docks", ruleset="d20", where=server.add_channel("docks"))
    assert "cannot be brought" in other_game.public
    assert "Ada" not in other_game.labels
