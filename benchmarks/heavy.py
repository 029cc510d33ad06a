"""What other servers notice while one of them asks for the heaviest things that it can."""

import asyncio
import gzip
import json
import time
from io import BytesIO

from PIL import Image

from benchmarks.measure import peak_megabytes, report
from benchmarks.seed import player_at, seed
from benchmarks.serving import ATTACK, UNLIMITED
from tests.loopback import Loopback

ENTRIES, OTHERS = 100_000, 8
ORDINARY = [ATTACK, ("log", {}), ("recap", {}), ("odds dice", {"dice": "3d6"})]


async def slowest_meanwhile(api, job):
    """The slowest first answer to 20 commands a second in other servers, and the job's own result."""

    async def first_answer(number):
        (command, options), guild, start = ORDINARY[number % 4], 1 + number // 4 % OTHERS, time.perf_counter()
        return (await api.ask(command, guild=guild, user=player_at(guild, 0), **options)).at - start

    job, others = asyncio.ensure_future(job), []
    while not job.done() or len(others) < 10:
        others.append(asyncio.create_task(first_answer(len(others))))
        await asyncio.sleep(0.05)
    api.calls = asyncio.Queue()
    return max(await asyncio.gather(*others)), job.result()


def endless_journal(entries):
    head = b'{"format":"alarum-campaign","version":1,"home":1,"places":[],"records":[],"journal":['
    return gzip.compress(head + b"{}," * (entries - 1) + b"{}]}")


def huge_picture():
    Image.new("RGBA", (5_000, 5_000), "red").save(file := BytesIO(), "WEBP", lossless=True)
    return file.getvalue()


async def heavy_jobs(folder):
    seed(folder / "alarum.db", 1 + OTHERS, entries=ENTRIES)
    bomb, picture, user = endless_journal(16_000_000), huge_picture(), player_at(0, 1)
    async with Loopback(1 + OTHERS) as api, api.bot(folder, **UNLIMITED) as process:

        def play(command, **options):
            return api.play(command, user=user, seconds=600, **options)

        async def measure(what, job):
            start = time.perf_counter()
            slowest, result = await slowest_meanwhile(api, job)
            note = f"took {time.perf_counter() - start:.1f} s: {result.text.splitlines()[0][:60]}"
            report(what, slowest, "s", at_most=0.5, note=note)
            return result

        async def erase_during_download():
            download = asyncio.create_task(play("log", download=True))
            erased = await api.tap(await play("privacy forget"), "Erase", user=user, seconds=600)
            await download
            return erased

        await asyncio.sleep(6)
        await asyncio.gather(*(api.play("odds fight", guild=guild) for guild in (1, 2)))  # every worker has started
        await slowest_meanwhile(api, asyncio.sleep(2))
        empty = await api.add_channel()
        character = json.loads(*(await play("character export")).files.values())
        character["character"]["items"] = [{}] * 120_000
        print("Other servers' slowest first answer during:")
        file = api.attachment("x.gz", bomb)
        await measure("  an import of 16 million empty entries", play("campaign import", file=file, channel=empty))
        file = api.attachment("x.json", json.dumps(character).encode())
        await measure("  a character of 120,000 empty items", play("character import", file=file))
        await measure("  a 25-megapixel WebP", play("character edit", image=api.attachment("x.webp", picture)))
        await measure("  a forecast", play("odds fight"))
        await measure(f"  a transcript of {ENTRIES:,} entries", play("log", download=True))
        export = await measure("  their export", play("campaign export"))
        file = api.attachment("x.gz", *export.files.values())
        await measure("  their import", play("campaign import", file=file, channel=empty))
        await measure("  their author's erasure, during a transcript", erase_during_download())
        report("The bot's own peak memory", peak_megabytes(process), "MB", at_most=200)
