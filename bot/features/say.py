"""Posts in character: through a webhook where that is allowed, and as an embed where it is not."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.delivery.announce import announce_boards, announce_sequels, remember_posts, with_portrait
from bot.delivery.send import reply
from bot.pipeline.dispatch import commit
from bot.render.message import MESSAGE_LENGTH, Post, private_note
from bot.render.outcomes import outcome_lines, speech_text
from bot.render.text import COLOURS, escape, fit, split_markup
from bot.runtime.client import Interaction
from bot.runtime.context import UNDELIVERED, await_or_defer, where_of
from bot.runtime.state import state_of
from rules.actions.rolls import Say
from rules.core.errors import RuleError
from rules.features.creatures.characters import UPLOADED
from rules.model.journal import Entry
from rules.model.outcome import Speech
from rules.model.sight import Sight
from storage.history import Posted

log = logging.getLogger(__name__)
_EMBED_LENGTH = 1_600  # still fits a plain message, which is what it becomes where embeds are not allowed


async def speak(action: Say, interaction: Interaction) -> None:
    state_of(interaction).unsent = action.text
    recorded = await commit(interaction, action)
    entry, campaign = recorded.played.entry, recorded.campaign
    parts = SpeechParts(entry, Sight(veiled=recorded.played.veiled))
    sent = await await_or_defer(interaction, _through_webhook(interaction, parts))
    posts = [Posted(message, campaign, entry.number, entry.place, True) for message in sent]
    if posts:
        hint = "Posted. To change it, hold or right-click the post and choose Apps."
        await reply(interaction, private_note(hint))
    else:
        for post in await parts.posts(interaction, webhook=False):
            if (message := await reply(interaction, post)) is None:
                raise RuleError(f"I could not post that here. It is saved as #{entry.number} in /log.")
            posts.append(Posted(message, campaign, entry.number, entry.place, False))
    await remember_posts(interaction, posts)
    await announce_boards(interaction, campaign, recorded.played.boards)
    await announce_sequels(interaction, recorded)


@dataclass(frozen=True)
class SpeechParts:
    """One post, cut to fit. Its rolls go in an embed of their own under the last part."""

    entry: Entry
    sight: Sight

    @property
    def speech(self) -> Speech:
        assert self.entry.outcome.speech is not None
        return self.entry.outcome.speech

    def rolls(self) -> list[discord.Embed]:
        lines = outcome_lines(self.entry.outcome, self.sight)
        embed = discord.Embed(description=fit(lines, 2_500), colour=COLOURS["plain"])
        return [embed.set_footer(text=f"#{self.entry.number}")] if lines else []

    async def posts(self, interaction: Interaction, *, webhook: bool) -> list[Post]:
        speech, rolls, title = self.speech, self.rolls(), escape(self.speech.name)
        texts = split_markup(speech_text(self.entry.outcome), MESSAGE_LENGTH if webhook else _EMBED_LENGTH)
        posts = [
            Post(content=text) if webhook else Post([discord.Embed(title=title, description=text)], verbatim=True)
            for text in texts
        ]
        # A webhook's avatar must be an address, so an uploaded portrait goes beside the text instead.
        if speech.portrait.startswith(UPLOADED) if webhook else speech.portrait:
            first = replace(posts[0], embeds=posts[0].embeds or [discord.Embed(title=title)])
            posts[0] = await with_portrait(interaction, first, speech.portrait)
        if rolls and not webhook and len(texts[-1]) > _EMBED_LENGTH // 2:
            return [*posts, Post(rolls)]
        return [*posts[:-1], posts[-1].joined(Post(rolls))]


def thread_of(interaction: Interaction) -> Any:
    return interaction.channel if isinstance(interaction.channel, discord.Thread) else discord.utils.MISSING


async def webhook_for(interaction: Interaction) -> discord.Webhook | None:
    """The bot's own webhook for this channel. A thread uses its parent's.

    It is looked up each time, since an admin can move one to another channel and it would go on working there.
    """
    bot, where = interaction.client, where_of(interaction)
    channel = bot.get_channel(where.parent or where.channel)
    has_webhooks = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel
    if not interaction.app_permissions.manage_webhooks or not isinstance(channel, has_webhooks):
        return None
    ours = [hook for hook in await channel.webhooks() if hook.token and hook.user == bot.user]
    return ours[0] if ours else await channel.create_webhook(name="Alarum")


def allowed_version(interaction: Interaction, post: Post, *, webhook: bool) -> Post:
    """A webhook's text is already at the limit, so its embeds cannot be folded into it."""
    permissions = interaction.app_permissions | discord.Permissions(embed_links=webhook)
    return next(post.versions(permissions))


async def send_part(interaction: Interaction, hook: discord.Webhook, speech: Speech, post: Post) -> int:
    post = allowed_version(interaction, post, webhook=True)
    message = await hook.send(
        post.content,
        username=speech.name,
        avatar_url=speech.portrait if speech.portrait.startswith("https:") else None,
        embeds=post.embeds,
        files=[upload.file() for upload in post.uploads] or discord.utils.MISSING,
        allowed_mentions=discord.AllowedMentions.none(),
        thread=thread_of(interaction),
        wait=True,
    )
    return message.id


async def _through_webhook(interaction: Interaction, parts: SpeechParts) -> list[int]:
    """The ids of the messages, or none if any part failed and the whole post must go another way."""
    sent: list[int] = []
    if re.search("clyde|discord", parts.speech.name, re.IGNORECASE):  # names that Discord refuses
        return sent
    hook = None
    try:
        if hook := await webhook_for(interaction):
            for post in await parts.posts(interaction, webhook=True):
                sent.append(await send_part(interaction, hook, parts.speech, post))
    except UNDELIVERED as error:
        log.warning("A webhook post failed: %s, code %s", type(error).__name__, getattr(error, "code", 0))
        while hook and sent:
            with suppress(*UNDELIVERED):
                await hook.delete_message(sent.pop(), thread=thread_of(interaction))
        return []
    return sent
