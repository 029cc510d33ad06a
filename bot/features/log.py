"""The journal as members read it: /log and the transcript."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import groupby

import discord

from bot.delivery.announce import page_post
from bot.delivery.downloads import file_name, packed, send_upload, upload_limit
from bot.delivery.send import reply
from bot.features.visibility import reader_for
from bot.pipeline.dispatch import show_post
from bot.render.message import Post, Upload
from bot.render.outcomes import SECRET_ROLL, outcome_embed, outcome_lines, speech_line, speech_text
from bot.render.pages import markup_embed
from bot.render.text import clip, escape, fit, moment
from bot.runtime.actions import ShowEntry, ShowLog
from bot.runtime.client import Interaction
from bot.runtime.context import read_table
from bot.runtime.offload import read_in_worker, read_table_in_worker
from rules.actions.campaign import Reveal
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.core.markup import CUSTOM_EMOJI
from rules.core.text import when, within
from rules.engine.seat import Seat
from rules.features.rolls.fairness import fairness_page
from rules.model.outcome import Outcome
from rules.model.sight import Sight
from storage.history import Logged, Reader, d20_faces, read_entries

_PAGE = 8
_PAGE_DETAIL = 260


_TIMESTAMP = re.compile(r"(?<!\\)<t:([0-9]{1,10}):f>(?: \(<t:\1:R>\))?")


def seen_by(logged: Logged, reader: Reader) -> tuple[Outcome, Sight]:
    entry = logged.entry
    insider = reader.is_gm or entry.user == reader.user
    theirs = any(creature in reader.characters for creature in entry.creatures)
    secret = entry.outcome.audience != "all" and entry.number not in reader.revealed
    outcome = SECRET_ROLL if secret and not (insider or theirs) else entry.outcome
    return outcome, Sight(veiled=reader.veiled or (outcome.in_run and not reader.is_gm), private=insider)


def entry_heading(guild: int | None, logged: Logged, headline: str) -> str:
    entry, headline = logged.entry, escape(clip(headline, 100))
    link = f"https://discord.com/channels/{guild}/{entry.place}/{logged.message}"
    number = f"[#{entry.number}]({link})" if logged.message else f"#{entry.number}"
    return f"{number} {f'~~{headline}~~ (undone)' if logged.undone else f'**{headline}**'} {moment(logged.at)}"


def _summary(guild: int | None, logged: Logged, reader: Reader) -> str:
    outcome, sight = seen_by(logged, reader)
    lines = [speech_line(outcome)] if outcome.speech else []
    lines += outcome_lines(outcome, sight)
    detail = [fit(lines, _PAGE_DETAIL)] if lines and not logged.undone else []
    return "\n".join([entry_heading(guild, logged, outcome.headline), *detail])


async def show_log(query: ShowLog, interaction: Interaction) -> None:
    reader = await reader_for(interaction)

    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> Post:
        about = seat.look_up(query.who) if query.who else None
        found = list(
            read_entries(db, reader, creature=about.id if about else None, before=query.before, limit=_PAGE + 1)
        )
        shown = found[:_PAGE]
        lines = [_summary(interaction.guild_id, each, reader) + "\n" for each in reversed(shown)]
        offers = [Offer("Earlier", query.but(before=shown[-1].entry.number))] if len(found) > _PAGE else []
        offers += when(query.before, Offer("Latest", query.but(before=None)))
        title = f"Log: {escape((about or seat.table.campaign).name)}"
        return Post([markup_embed(title, lines or ["Nothing has happened yet."])], offers, private=True)

    await show_post(interaction, await read_table(interaction, job, slow=True))


async def show_entry(query: ShowEntry, interaction: Interaction) -> None:
    reader, number = await reader_for(interaction), within(query.entry, "An entry's number", 1, 10**9)

    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> Post:
        logged = next(read_entries(db, reader, after=number - 1, before=number + 1), None)
        if logged is None:
            raise RuleError(f"There is no entry #{number} that you can see.")
        outcome, sight = seen_by(logged, reader)
        if outcome is SECRET_ROLL:
            raise RuleError("That roll is secret: only its roller and the GM can see it.")
        embed = outcome_embed(outcome, replace(sight, working=True), f"#{number}{' · undone' if logged.undone else ''}")
        if outcome.speech:
            embed.description = clip(f"{speech_text(outcome)}\n{embed.description or ''}", 4_096)
        still_secret = outcome.audience == "roller" and not (logged.undone or number in reader.revealed)
        offers = when(seat.is_gm and still_secret, Offer("Reveal", Reveal(entry=number)))
        return Post([embed], offers, private=True, verbatim=outcome.speech is not None)

    await reply(interaction, await read_table(interaction, job))


async def send_transcript(interaction: Interaction, who: str | None) -> None:
    job = partial(_transcript, await reader_for(interaction), who, upload_limit(interaction))
    transcript = await read_table_in_worker(interaction, job, long=True)
    await send_upload(interaction, "The story so far, as far as you can see it.", transcript)


def _transcript(
    reader: Reader, who: str | None, limit: int, db: sqlite3.Connection, campaign: int, seat: Seat
) -> Upload:
    name = seat.table.campaign.name
    entries = read_entries(db, reader, creature=seat.look_up(who).id if who else None, oldest_first=True)

    def blocks() -> Iterator[str]:
        yield f"# {_inert(escape(name))}\n"
        for day, days_entries in groupby(entries, key=lambda each: datetime.fromtimestamp(each.at, UTC).date()):
            yield f"\n## {day}\n"
            yield from (f"\n{_markdown(each, reader)}\n" for each in days_entries)

    return packed(file_name(name, "md"), map(str.encode, blocks()), limit)


def _markdown(logged: Logged, reader: Reader) -> str:
    outcome, sight = seen_by(logged, reader)
    parts = [f"**#{logged.entry.number} {escape(outcome.headline)}**{' (undone)' if logged.undone else ''}"]
    if outcome.speech:  # its emphasis stays, but not its links or pictures
        parts.append(
            "\n".join(
                f"> {line}" for line in re.sub(r"(\\*)([\[`]|~~~)", r"\1\1\\\2", speech_text(outcome)).splitlines()
            )
        )
    parts.append("\n".join(f"- {line.removeprefix('• ')}" for line in outcome_lines(outcome, sight)))
    return _inert("\n\n".join(filter(None, parts)))


def _inert(markdown: str) -> str:
    """Markdown viewers, unlike Discord, run HTML."""
    markdown = _TIMESTAMP.sub(
        lambda found: f"{datetime.fromtimestamp(int(found[1]), UTC):%Y-%m-%d %H:%M} UTC", markdown
    )
    return CUSTOM_EMOJI.sub(r"\1", markdown).replace("&", "&amp;").replace("\\<", "<").replace("<", "&lt;")


async def show_dice_fairness(interaction: Interaction, member: discord.User | None) -> None:
    reader = await reader_for(interaction)
    faces = await read_in_worker(interaction, partial(d20_faces, reader=reader, member=member.id if member else None))
    page = fairness_page(member.display_name if member else "This campaign", faces)
    await reply(interaction, await page_post(interaction, page))
