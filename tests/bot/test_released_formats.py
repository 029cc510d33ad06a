"""What a release stored must open whole in every later one. Never regenerate these fixtures: add a folder."""

import json
import shutil
from pathlib import Path

import pytest

from rules.core.stored import Model
from storage.backups import check
from storage.schema import open_migrated
from tests.harness import simulated_server
from tests.loopback import ROOT

RELEASED = sorted((ROOT / "tests" / "fixtures").glob("format-*"))


def stored_fields(model=Model):
    """The default of each field of each model, or "required"."""
    found = {}
    for each in model.__subclasses__():
        defaults = {name: field.get_default(call_default_factory=True) for name, field in each.model_fields.items()}
        found[each.__name__] = {
            name: "required" if each.model_fields[name].is_required() else value for name, value in defaults.items()
        }
        found |= stored_fields(each)
    return found


@pytest.mark.parametrize("release", RELEASED, ids=lambda path: path.name)
def test_stored_records_and_posted_buttons_keep_their_meaning(release):
    now = stored_fields()
    now["Strike"] = now["UndoMark"]
    for model, fields in json.loads((release / "fields.json").read_text()).items():
        assert {name: now[model].get(name, "gone") for name in fields} == fields, model
        assert "required" not in [default for name, default in now[model].items() if name not in fields], model


async def play_on(server):
    """The d20 campaign was left in a fight, with an attack to undo."""
    sheet = await server.gm.do("character show", who="Mira")
    assert "Level 2 · 100 XP · 40 coin" in sheet.private
    assert sheet.attachments[0].filename == "portrait.webp"
    assert "Thug 1 HP 4 → 9" in (await server.gm.do("log", entry=(await server.gm.do("undo")).entry)).private
    assert "waiting for Mira and Oskar" in (await server.gm.do("fight show")).private


@pytest.mark.parametrize("release", RELEASED, ids=lambda path: path.name)
async def test_a_released_database_opens_and_plays_on(release, tmp_path):
    path = Path(shutil.copy(release / "alarum.db", tmp_path))
    open_migrated(path).close()
    assert "2 campaigns, and a journal of 23" in check(path)
    async with simulated_server(path) as server:  # the simulator gives out the same ids each time
        await server.wait(1)  # so that new interactions do not repeat the stored ones' ids
        await play_on(server)
        assert "Smash: d8+str" in (await server.ann.do("macro list")).private


@pytest.mark.parametrize("release", RELEASED, ids=lambda path: path.name)
async def test_released_exports_import(release, server):
    def file(name):
        return name, (release / name).read_bytes()

    assert "Sigrid arrives" in (await server.ann.do("character import", file=file("character.json"))).public
    await server.gm.do("campaign import", file=file("campaign.json"))
    await play_on(server)
