import pytest


def webhook_posts(seen):
    return [request for request in seen.requests if "username" in (request.json or {})]


def posted(seen):
    return [message for message in seen.messages if not message.flags.ephemeral]


async def test_a_post_goes_out_under_the_characters_name_with_its_rolls(d20):
    await d20.ann.do("character edit", portrait="https://example.com/mira.png")
    thread = await d20.add_thread(d20.ann)
    said = await d20.ann.do("say", 11, text="I *heave* [[d20+str]] @everyone", where=thread)
    [request] = webhook_posts(said)
    assert (request.json["username"], request.json["avatar_url"]) == ("Mira", "https://example.com/mira.png")
    assert int(request.params["thread_id"]) == thread.id
    assert said.public == "I *heave* [14] @everyone\nd20 (11) + STR 3 = 14\n#4"


async def test_a_long_post_comes_from_a_form_and_is_split_with_nothing_lost(gauntlet):
    text = " ".join(f"word{number}" for number in range(480))
    said = await gauntlet.ann.submit(await gauntlet.ann.do("say"), text=text)
    assert len(posted(said)) == 2
    assert " ".join(message.content for message in posted(said)) == text


@pytest.mark.parametrize("trouble", ["name", "permission"])
async def test_without_a_webhook_the_post_is_an_embed(gauntlet, trouble):
    if trouble == "name":
        await gauntlet.ann.do("character edit", name="Clyde")
    else:
        gauntlet.env.inject_error("*", "/channels/*/webhooks", status=403, code=50013, times=None)
    said = await gauntlet.ann.do("say", text="Hello")
    assert (posted(said)[0].embeds[0].description, webhook_posts(said)) == ("Hello", [])
    edited = await gauntlet.ann.submit(await gauntlet.ann.menu("Edit post", posted(said)[0]), text="Goodbye")
    assert "Goodbye" in edited.public


async def test_a_refused_post_is_handed_back(gauntlet):
    refused = await gauntlet.ann.do("say", text="A long evening's work [[d6]] [[d20+]]")
    assert "A long evening's work [[d6]] [[d20+]]" in refused.refusal


async def test_the_author_edits_and_deletes_but_no_roll_changes(gauntlet):
    ann = gauntlet.ann
    [post] = posted(await ann.do("say", 2, text="I jump [[d20]]"))
    assert "someone else's" in (await gauntlet.bob.menu("Edit post", post)).refusal
    assert (
        "cannot add, drop or change"
        in (await ann.submit(await ann.menu("Edit post", post), text="I jump [[d20+9]]")).refusal
    )
    assert "[2] I trip\nd20 (2)" in (await ann.submit(await ann.menu("Edit post", post), text="[[d20]] I trip")).public
    assert (await ann.menu("Delete post", post)).public == "[2]\nd20 (2)\n#3"
    assert "has been deleted" in (await ann.menu("Edit post", post)).refusal
    assert "trip" not in (await ann.do("log")).private
    [plain_post] = posted(await ann.do("say", text="Never mind"))
    await ann.menu("Delete post", plain_post)
    assert plain_post.id not in [message.id for message in gauntlet.history(ann)]


async def test_the_gm_speaks_as_a_foe_or_anyone_else(gauntlet):
    gm = gauntlet.gm
    await gm.do("monster", str=3, hp=3)
    said = [await gm.do("say", text="Squeak", who="Rat"), await gm.do("say", text="Night falls")]
    said.append(await gm.tap(await gm.do("say", text="We're shut", who="Innkeeper"), "Use that name"))
    assert [webhook_posts(each)[0].json["username"] for each in said] == ["Rat", "Narrator", "Innkeeper"]
    assert "The GM runs Rat" in (await gauntlet.ann.do("say", text="Squeak", who="Rat")).refusal


async def test_the_transcript_is_readable_markdown_in_which_text_stays_text(gauntlet):
    await gauntlet.ann.do("say", text="*Run!* <script>x</script> ![a](https://b.c)")
    download = await gauntlet.bob.do("log", download=True)
    assert download.attachments[0].filename == "the-bell.md"
    transcript = (await download.file()).decode()
    assert transcript.startswith(
        "# The Bell\n\n## 2026-01-01\n\n**#1 Sigrid the manling joins, with 4 HP**\n\n- **STR** 3d6"
    )
    assert transcript.endswith("> *Run!* &lt;script>x&lt;/script> !\\[a](https://b.c)\n")
