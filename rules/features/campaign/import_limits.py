"""Holding what comes from a file to the limits that play would have held it to.

Every kind of record is held to `check_sizes` and a count. One with rules of its own adds a line to `_CHECKS`.
"""

from collections.abc import Callable
from typing import Any

from rules.actions.runs import StartRun
from rules.core import limits
from rules.core.errors import RuleError
from rules.core.stored import Record
from rules.core.text import clean_name, quoted, within
from rules.engine.integrity import problems
from rules.engine.ruleset import Ruleset
from rules.engine.table import Table
from rules.features.campaign.creature_limits import (
    HOARD,
    check_creature,
    check_items,
    check_numbers,
    check_saved_foe,
    check_users,
)
from rules.features.creatures.characters import read_portrait
from rules.features.story.relations import GANG, PERSONAL
from rules.model.creature import Creature
from rules.model.grid import WALL, Grid, read_layout
from rules.model.preparation import Encounter, SavedFoe
from rules.model.records import (
    BattleMap,
    Campaign,
    Catalogue,
    Fight,
    Member,
    Party,
    Relation,
    Request,
    RevealMark,
    Store,
    UndoMark,
)
from rules.model.run import Run
from rules.model.story import Attendance, Bookmark, Note, Scene

_LONGEST_LIST = 3_000  # more than a path through every square of the largest map


def check_sizes(value: object, longest_list: int = _LONGEST_LIST) -> None:
    """For plain JSON, before a model is built from it: a million empty items would each be a fault to describe."""
    pending = [value]
    while pending:
        part = pending.pop()
        if isinstance(part, list | tuple | dict):
            if len(part) > longest_list:
                raise RuleError(f"That file has a list of {len(part):,} things, which is more than play allows.")
            pending += part.values() if isinstance(part, dict) else part


def _check_campaign(game: Ruleset, campaign: Campaign) -> None:
    clean_name(campaign.name)
    check_numbers("The campaign", campaign, {"gms": (0, limits.GMS), "foe": (0, limits.NAME)})
    check_users(campaign.gms)
    if campaign.ruleset != game.name:
        raise RuleError("That file's campaign changes its game.")
    for setting in game.settings:
        if setting.check(setting.of(campaign)) != setting.of(campaign):
            raise RuleError(f"That file has a bad value for {setting.name}.")


def _check_store(game: Ruleset, store: Store) -> None:
    check_numbers(quoted(store.name), store, {"name": (1, limits.NAME), "prices": (1, 1_000)})
    check_items(game, store.items)


def _check_fight(game: Ruleset, fight: Fight) -> None:
    check_numbers("A fight", fight, {"order": (0, limits.COMBATANTS), "round": (0, HOARD), "opened": (0, HOARD)})
    if len(set(fight.order)) < len(fight.order):
        raise RuleError("That file has someone twice in one fight.")


def _check_map(game: Ruleset, battle_map: BattleMap) -> None:
    grid = Grid(read_layout("/".join(battle_map.rows)))
    if grid.rows != battle_map.rows or any(grid.terrain(*square) == WALL for square in battle_map.tokens.values()):
        raise RuleError("That file has a map with a token in a wall.")
    if any(not 0 <= number < limits.MAP_SIDE for square in battle_map.last_move for number in square):
        raise RuleError("That file has a move that leaves its map.")


def _check_request(game: Ruleset, request: Request) -> None:
    check_users(option.user for option in request.choices)
    actions = [option.action for option in request.choices]
    if not any(actions) or (request.each and not all(actions)):
        raise RuleError("That file has a request that cannot be answered.")


def _check_relation(game: Ruleset, relation: Relation) -> None:
    check_numbers("A relationship", relation, {"history": (0, limits.HISTORY + 1)})
    if not relation.history or any(shift.level not in {**PERSONAL, **GANG} for shift in relation.history):
        raise RuleError("That file has a relationship with no level.")


def _check_encounter(game: Ruleset, encounter: Encounter) -> None:
    check_numbers("An encounter", encounter, {"name": (1, limits.NAME), "foes": (1, limits.ENCOUNTER_FOES)})
    check_items(game, encounter.loot)
    for placed in encounter.foes:
        check_saved_foe(game, placed.creature)
    squares = [*encounter.party.values(), *(placed.square for placed in encounter.foes if placed.square)]
    if encounter.rows or squares:
        _check_map(game, BattleMap(place=0, rows=encounter.rows, tokens=dict(enumerate(squares))))


def _check_scene(game: Ruleset, scene: Scene) -> None:
    check_numbers("A scene", scene, {"name": (0, limits.NAME), "called": (0, HOARD)})
    for creature in scene.who:
        within(creature, "A scene's creature", 1, HOARD)


def _check_note(game: Ruleset, note: Note) -> None:
    lengths = {"name": (1, limits.NAME), "text": (0, limits.NOTE_TEXT), "secret": (0, limits.NOTE_TEXT)}
    check_numbers("A note", note, lengths | {"portrait": (0, limits.NOTES)})
    check_users(note.writers)
    if note.portrait:
        read_portrait(note.portrait)


def _check_run(game: Ruleset, run: Run) -> None:
    if StartRun not in game.rules:
        raise RuleError(f"That file has a run of the gauntlet, which {game.title} lacks.")
    counts = dict.fromkeys(("refills", "locked_refills", "tolls_left", "rounds_burnt"), (0, limits.NUMBER))
    lengths = {"foe": (1, limits.NAME), "route": (0, limits.SCORE), "ways": (0, 3), "lurking": (0, limits.GROUP)}
    check_numbers("A run", run, counts | lengths | {"fire_limit": (1, limits.SCORE), "fire": (0, run.fire_limit)})
    check_users(run.votes)
    for creature in run.party:
        within(creature, "A run's character", 1, HOARD)
    for foe in run.lurking:
        check_saved_foe(game, foe)
    if not all(0 <= passage.taken < passage.ways <= 3 for passage in run.route):
        raise RuleError("That file has a run that took a way which was not there.")


_CHECKS: dict[type[Record], Callable[[Ruleset, Any], None]] = {
    BattleMap: _check_map,
    Campaign: _check_campaign,
    Catalogue: lambda game, catalogue: check_items(game, catalogue.items),
    Creature: check_creature,
    Encounter: _check_encounter,
    Bookmark: lambda game, bookmark: check_numbers("A bookmark", bookmark, {"read_to": (0, HOARD)}),
    Fight: _check_fight,
    Note: _check_note,
    Run: _check_run,
    Scene: _check_scene,
    SavedFoe: lambda game, saved: check_saved_foe(game, saved.creature),
    Party: lambda game, party: check_numbers("A relationship's end", party, {"name": (1, limits.NAME + 10)}),
    Relation: _check_relation,
    Request: _check_request,
    Store: _check_store,
}
_USUAL_COUNT = 1_000
_COUNTS: dict[type[Record], int] = {
    BattleMap: limits.MAPS,
    Campaign: 1,
    Catalogue: 1,
    Creature: limits.CHARACTERS + limits.FOES,
    Encounter: limits.ENCOUNTERS,
    Fight: limits.FIGHTS,
    SavedFoe: limits.BESTIARY,
    Member: limits.QUANTITY,
    Party: limits.PARTIES,
    Relation: limits.PARTIES**2,
    Request: 2 * limits.OPEN_REQUESTS,  # an undo can bring back one that had made room for another
    Store: 2 * limits.STORES + limits.SCENES + 1,
    Attendance: limits.QUANTITY,
    Bookmark: limits.QUANTITY,
    Note: limits.NOTEBOOK,
    Run: limits.SCENES,
    Scene: limits.SCENES,
    RevealMark: limits.QUANTITY,
    UndoMark: limits.QUANTITY,
}


def check_record(game: Ruleset, record: Record) -> None:
    if check := _CHECKS.get(type(record)):
        check(game, record)


def check_table(game: Ruleset, table: Table) -> None:
    for kind, repository in table.repositories.items():
        in_play = list(table.source.rows(kind, gone=False))
        count = sum(row.data is not None for row in in_play)
        within(count, f"The number of {kind} records", 0, _COUNTS.get(repository.model, _USUAL_COUNT))
        for row in (*in_play, *table.source.rows(kind, gone=True)):
            if row.data:
                check_record(game, repository.model.model_validate_json(row.data))
    if problem := next(problems(table), None):
        raise RuleError(f"That file does not hold together: {problem}.")
