"""Today's code beside the first release's, and a crowded table beside a small one."""

import asyncio
import os
import shutil
import statistics
import subprocess
import sys
from contextlib import contextmanager
from subprocess import PIPE

from benchmarks.measure import report
from benchmarks.probe import ATTACKS
from tests.loopback import ROOT

FIRST_RELEASE = "d9b4a74"


@contextmanager
def probe(checkout):
    """Gives a function that has a process in that checkout do some work, and says how long it took."""
    command = [sys.executable, "-P", ROOT / "benchmarks" / "probe.py"]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=environment, text=True) as process:

        def cost(work):
            print(work, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield cost


def first_release(folder):
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, stdout=PIPE, check=True)
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


def in_turns(rounds, *works):
    """The median cost in milliseconds of each (probe, work)."""
    costs = [[cost(work) for cost, work in works] for _ in range(rounds)]
    return [statistics.median(column) * 1e3 for column in zip(*costs, strict=True)]


async def battle_map(folder):
    with probe(ROOT) as today, probe(first_release(folder)) as released:
        first = today("map 30 20") * 1e3
        [small] = in_turns(21, (today, "map 30 20"))
        report("30 × 30 map with 20 tokens", small, "ms", at_most=100, note=f"first: {first:.0f} ms")
        ours, theirs = in_turns(31, (today, "map 52 50"), (released, "map 52 50"))
        note = f"{ours:.0f} ms against {theirs:.0f}"
        report(f"52 × 52, 50 tokens: speed against {FIRST_RELEASE}", theirs / ours, "×", at_least=4, note=note)


async def attack_cost(folder):
    def compare(what, most, *works):
        ours, other = (cost / ATTACKS for cost in in_turns(101, *works))
        report(what, ours / other, "×", at_most=most, note=f"{ours:.2f} ms against {other:.2f}")

    with probe(ROOT) as today, probe(first_release(folder)) as released:
        for ruleset in ("gauntlet", "d20"):
            for setting in ("free", "fight"):
                usual, crowded = (f"attacks {ruleset} {creatures} {setting}" for creatures in (8, 300))
                what = f"{ruleset} attack{' in a fight' * (setting == 'fight')}"
                compare(f"{what}: cost against {FIRST_RELEASE}", 1, (today, usual), (released, usual))
                compare("  among 300 creatures, against 8", 2, (today, crowded), (today, usual))


async def released_fight(folder):
    first_release(folder)
    for name in ("fighting.py", "released_fighting.py"):
        shutil.copy(ROOT / "benchmarks" / name, folder / "benchmarks")
    command = [sys.executable, "-m", "benchmarks.released_fighting"]
    process = await asyncio.create_subprocess_exec(*command, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)})
    assert await process.wait() == 0
