import pytest


@pytest.fixture
async def split(gauntlet):
    """Sigrid is in the channel's scene, and Bruni in a thread's."""
    gauntlet.thread = await gauntlet.add_thread(gauntlet.gm)
    await gauntlet.gm.do("scene open", name="The cellar", who="Bruni", where=gauntlet.thread)
    await gauntlet.gm.do("scene open", name="The gate")
    return gauntlet


async def test_party_fights_and_foes_mean_those_in_the_scene(split):
    gm, thread = split.gm, split.thread
    await gm.do("monster", name="Rat", str=5, hp=5, where=thread)
    await gm.do("monster", name="Bat", str=5, hp=5)
    assert "another scene" in (await split.ann.do("attack", target="Rat")).refusal
    await gm.do("gm damage", who="party", amount="1", where=thread)
    assert "Bruni" not in (await gm.do("rest")).text
    board = (await gm.do("fight start", where=thread)).public
    assert [name in board for name in ("Bruni", "HP 4/5", "Rat", "Sigrid", "Bat")] == [True, True, True, False, False]


async def test_what_is_dropped_in_one_scene_stays_there_until_it_closes(split):
    await split.bob.do("item drop", item="Lantern", where=split.thread)
    assert "no “Lantern”" in (await split.ann.do("item take", item="Lantern")).refusal
    assert await split.ann.suggestions("item take", "item") == {}
    assert "Lantern" in (await split.gm.do("scene close", where=split.thread)).public
    assert "takes Lantern" in (await split.bob.do("item take", item="Lantern", where=split.thread)).public


async def test_a_character_is_in_one_scene_at_most_and_undo_puts_it_back(split):
    before = split.state()
    moved = await split.gm.do("scene open", who="Bruni")
    assert "Sigrid and Bruni" in moved.public
    assert "no scene here" in (await split.gm.do("scene show", where=split.thread)).refusal
    await split.gm.tap(moved, "Undo")
    assert split.state() == before


async def test_the_silent_are_reminded_once_and_the_gm_is_called_once(gauntlet):
    gm, ann, bob = gauntlet.gm, gauntlet.ann, gauntlet.bob
    await gm.do("scene open")
    await gm.do("say", text="A door. What do you do?")
    assert not (await ann.chat("I listen at it")).messages
    await gauntlet.restart()
    reminder = await gauntlet.wait(25)
    assert (reminder.pinged, "Still waiting for Bruni" in reminder.public) == ([bob.id], True)
    assert (await bob.chat("I knock")).pinged == [gm.id]
    assert not (await bob.do("say", text="Hello?")).pinged
    assert not (await gauntlet.wait(72)).messages


async def test_your_move_calls_those_who_are_not_away_and_an_action_answers_it(gauntlet):
    gm, ann = gauntlet.gm, gauntlet.ann
    opened = await gm.do("scene open")
    await gauntlet.bob.do("away")
    assert "Only the GM" in (await ann.tap(opened, "Your move")).refusal
    assert (await gm.tap(opened, "Your move")).pinged == [ann.id]
    assert (await ann.do("roll save", 3, stat="str")).pinged == [gm.id]
    shown = await gm.do("scene show")
    await gm.do("scene close")
    assert "has closed" in (await gm.tap(shown, "Your move")).refusal


async def test_scenes_notes_and_bookmarks_are_exported_and_erased(split):
    ann = split.ann
    await ann.do("note add", name="Diary", text="I hid the key")
    await split.gm.do("note edit", name="Diary", text="I hid the key well")
    await split.gm.do("say", text="Well?")
    await ann.chat("Hm")
    await ann.do("recap")
    other = await split.another()
    await other.gm.do("campaign import", file=("c.json", await (await split.gm.do("campaign export")).file()))
    assert "Sigrid" in (await other.gm.do("scene show")).private
    assert b"I hid the key" in await (await ann.do("privacy export")).file()
    await ann.tap(await ann.do("privacy forget"), "Erase my data")
    left = await (await split.gm.do("campaign export")).file()
    assert (b"hid the key" in left, str(ann.id).encode() in left) == (False, False)


async def test_a_scene_in_a_private_thread_is_not_named_to_a_player_who_cannot_see_it(gauntlet):
    thread = await gauntlet.add_thread(gauntlet.gm, private=True)
    await gauntlet.gm.do("scene open", name="The traitor's offer", who="Bruni", where=thread)
    await gauntlet.gm.do("say", text="Well?", where=thread)
    assert (await gauntlet.bob.do("recap")).private.startswith("Wanted of you\nNothing just now.")


async def test_a_foe_left_in_a_private_thread_is_not_at_hand_for_a_fight_in_the_open(gauntlet):
    gm, thread = gauntlet.gm, await gauntlet.add_thread(gauntlet.gm, private=True)
    await gm.do("monster", name="Assassin", str=5, hp=5, where=thread)
    board = (await gm.do("fight start")).public
    assert ("Sigrid" in board, "Assassin" in board) == (True, False)


async def test_targets_in_the_scene_are_suggested_first_and_a_foe_can_be_brought_in(split):
    await split.gm.do("monster", name="Rat", str=5, hp=5, where=split.thread)
    await split.gm.do("monster", name="Bat", str=5, hp=5)
    assert list(await split.ann.suggestions("attack", "target")) == ["Bat", "Rat", "Bruni"]
    assert "Here: Sigrid and Rat." in (await split.gm.do("scene open", who="Rat")).public
