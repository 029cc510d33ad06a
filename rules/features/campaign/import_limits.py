"""Holding what comes from a file to the limits that play would have held it to.

Every kind of record is held to `check_sizes` and a count. One with rules of its own adds a line to `_CHECKS`.
"""

from collections.abc import Callable, Iterable, Sized
from functools import lru_cache
from typing import Any, get_args

from pydantic import ValidationError

from rules.actions.creatures import TakeReward
from rules.actions.runs import StartRun
from rules.core import limits
from rules.core.errors import RuleError
from rules.core.stored import Record
from rules.core.text import clean_name, clean_text, quoted, within
from rules.core.wire import unpack
from rules.engine.integrity import problems
from rules.engine.ruleset import Ruleset
from rules.engine.table import Table
from rules.features.creatures.characters import PORTRAIT, read_portrait
from rules.features.items.fields import write_item_field
from rules.features.story.relations import GANG, PERSONAL
from rules.model.creature import Creature, Declared
from rules.model.effect import Effect
from rules.model.grid import WALL, Grid, read_layout
from rules.model.item import Item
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
_HOARD = 1_000 * limits.QUANTITY  # coin, stacks and XP have a limit on each gift, and none on the sum
_LEVELS = 20
_TYPED_FIELDS = ("name", "damage", "heal", "boost", "attack", "range", "armour", "uses", "durability")
_REWARDS = set(get_args(TakeReward.model_fields["reward"].annotation))


def check_sizes(value: object, longest_list: int = _LONGEST_LIST) -> None:
    """For plain JSON, before a model is built from it: a million empty items would each be a fault to describe."""
    pending = [value]
    while pending:
        part = pending.pop()
        if isinstance(part, list | tuple | dict):
            if len(part) > longest_list:
                raise RuleError(f"That file has a list of {len(part):,} things, which is more than play allows.")
            pending += part.values() if isinstance(part, dict) else part


def _check_numbers(owner: str, thing: object, ranges: dict[str, tuple[int, int]]) -> None:
    for name, (low, high) in ranges.items():
        value = getattr(thing, name)
        number = len(value) if isinstance(value, Sized) else value
        if number is not None and not low <= number <= high:
            within(number, f"{owner}: {'the number of ' if number is not value else ''}{name}", low, high)


def _check_users(users: Iterable[int | None]) -> None:
    if any(user is not None and not 0 < user < 2**63 for user in users):
        raise RuleError("That file names a member by an impossible id.")


_CREATURE_RANGES = {
    **dict.fromkeys(("armour", "ac", "speed", "points", "ko_failures"), (0, limits.NUMBER)),
    "injury": (0, 50),
    "level": (1, _LEVELS),
    "xp": (0, _HOARD),
    "slots": (0, limits.SLOTS),
    "notes": (0, limits.NOTES),
    "portrait": (0, limits.NOTES),
    "kin": (0, limits.NAME),
    "tactic": (0, limits.NOTES),
    "fed": (0, 2),
    "rewards": (0, _LEVELS),
    "effects": (0, limits.EFFECTS),
    "items": (0, limits.SLOTS + limits.WORN + limits.TALENTS + 1),
}


def check_creature(game: Ruleset, creature: Creature) -> None:
    name = clean_text(creature.name, "a name", limits.NAME + 10)
    if set(creature.scores) != set(game.stats) or not set(creature.lost) <= set(game.stats):
        raise RuleError(f"{name} does not have the stats of {game.title}.")
    for stat in game.stats:
        within(creature.scores[stat], f"{name}'s {stat.upper()}", 1, limits.NUMBER)
        within(creature.current(stat), f"{name}'s {stat.upper()}", 0, limits.NUMBER)
    _check_users([creature.owner])
    if creature.declared:
        _check_declared(name, creature.declared)
    _check_numbers(name, creature, _CREATURE_RANGES)
    if any(not choices or not set(choices) <= _REWARDS for choices in creature.rewards):
        raise RuleError(f"{name} has a level reward that does not exist.")
    if creature.portrait and not PORTRAIT.fullmatch(creature.portrait):
        raise RuleError(f"{name}'s portrait is not an https address.")
    for effect in creature.effects:
        _check_effect(game, effect)
    _check_items(game, creature.items)
    within(creature.base_hp, f"{name}'s maximum HP", 1, limits.NUMBER)
    within(creature.hp, f"{name}'s HP", 0, limits.NUMBER * 2 if creature.gone else creature.max_hp)


def _check_declared(name: str, declared: Declared) -> None:
    _check_users([declared.by])
    try:
        unpack(declared.action)
    except (RuleError, ValidationError) as error:
        raise RuleError(f"{name} has declared an action that does not exist.") from error


def _check_effect(game: Ruleset, effect: Effect) -> None:
    name = quoted(effect.name)
    ranges = {"name": (0, limits.LINE), "modifiers": (0, limits.LINE), "turns": (0, limits.SCORE + 1)}
    _check_numbers(name, effect, ranges)
    for modifier, amount in effect.modifiers.items():
        clean_text(modifier, "a modifier", limits.NAME * 2)
        within(amount, f"{name}: {modifier}", -limits.SCORE, limits.SCORE)
    if effect.boosted:
        stat, score = effect.boosted
        if stat not in game.stats or not 0 <= score <= limits.NUMBER:
            raise RuleError(f"{name} is an impossible boost in {game.title}.")


_ITEM_RANGES = {
    "quantity": (1, _HOARD),
    "price": (0, limits.QUANTITY),
    "used": (0, limits.NUMBER),
    "rank": (1, _LEVELS),
    **dict.fromkeys(("text", "note", "type", "ammo"), (0, limits.LINE)),
    **dict.fromkeys(("properties", "cures", "requires"), (0, limits.MODIFIERS * 2)),
}


def _check_items(game: Ruleset, items: list[Item]) -> None:
    within(len(items), "The number of items in one place", 0, 2 * limits.CATALOGUE)
    stats = tuple(game.stats.items())
    for item in items:
        _check_item(stats, item.stored())
        if item.effect:
            _check_effect(game, item.effect)


@lru_cache(maxsize=2_000)  # a history has the same items in it again and again
def _check_item(stats: tuple[tuple[str, str], ...], stored: str) -> None:
    item = Item.model_validate_json(stored)
    _check_numbers(quoted(item.name), item, _ITEM_RANGES | {"wear": (0, max(item.durability - 1, 0))})
    for word in (*item.properties, *item.cures, *item.requires):
        clean_text(word, "an item's property", limits.NAME)
    for name in _TYPED_FIELDS:
        write_item_field(dict(stats), item, name, str(getattr(item, name)))


def _check_campaign(game: Ruleset, campaign: Campaign) -> None:
    clean_name(campaign.name)
    _check_numbers("The campaign", campaign, {"gms": (0, limits.GMS), "foe": (0, limits.NAME)})
    _check_users(campaign.gms)
    if campaign.ruleset != game.name:
        raise RuleError("That file's campaign changes its game.")
    for setting in game.settings:
        if setting.check(setting.of(campaign)) != setting.of(campaign):
            raise RuleError(f"That file has a bad value for {setting.name}.")


def _check_store(game: Ruleset, store: Store) -> None:
    _check_numbers(quoted(store.name), store, {"name": (1, limits.NAME), "prices": (1, 1_000)})
    _check_items(game, store.items)


def _check_fight(game: Ruleset, fight: Fight) -> None:
    _check_numbers("A fight", fight, {"order": (0, limits.COMBATANTS), "round": (0, _HOARD), "opened": (0, _HOARD)})
    if len(set(fight.order)) < len(fight.order):
        raise RuleError("That file has someone twice in one fight.")


def _check_map(game: Ruleset, battle_map: BattleMap) -> None:
    grid = Grid(read_layout("/".join(battle_map.rows)))
    if grid.rows != battle_map.rows or any(grid.terrain(*square) == WALL for square in battle_map.tokens.values()):
        raise RuleError("That file has a map with a token in a wall.")
    if any(not 0 <= number < limits.MAP_SIDE for square in battle_map.last_move for number in square):
        raise RuleError("That file has a move that leaves its map.")


def _check_request(game: Ruleset, request: Request) -> None:
    _check_users(option.user for option in request.choices)
    actions = [option.action for option in request.choices]
    if not any(actions) or (request.each and not all(actions)):
        raise RuleError("That file has a request that cannot be answered.")


def _check_relation(game: Ruleset, relation: Relation) -> None:
    _check_numbers("A relationship", relation, {"history": (0, limits.HISTORY + 1)})
    if not relation.history or any(shift.level not in {**PERSONAL, **GANG} for shift in relation.history):
        raise RuleError("That file has a relationship with no level.")


def check_saved_foe(game: Ruleset, foe: Creature) -> None:
    check_creature(game, foe)
    if foe.kind == "character" or foe.owner or foe.turn or foe.holding or foe.declared or foe.status != "up":
        raise RuleError(f"{quoted(foe.name)} is not a foe as the bestiary keeps one.")


def _check_encounter(game: Ruleset, encounter: Encounter) -> None:
    _check_numbers("An encounter", encounter, {"name": (1, limits.NAME), "foes": (1, limits.ENCOUNTER_FOES)})
    _check_items(game, encounter.loot)
    for placed in encounter.foes:
        check_saved_foe(game, placed.creature)
    squares = [*encounter.party.values(), *(placed.square for placed in encounter.foes if placed.square)]
    if encounter.rows or squares:
        _check_map(game, BattleMap(place=0, rows=encounter.rows, tokens=dict(enumerate(squares))))


def _check_scene(game: Ruleset, scene: Scene) -> None:
    _check_numbers("A scene", scene, {"name": (0, limits.NAME), "called": (0, _HOARD)})
    for creature in scene.who:
        within(creature, "A scene's creature", 1, _HOARD)


def _check_note(game: Ruleset, note: Note) -> None:
    lengths = {"name": (1, limits.NAME), "text": (0, limits.NOTE_TEXT), "secret": (0, limits.NOTE_TEXT)}
    _check_numbers("A note", note, lengths | {"portrait": (0, limits.NOTES)})
    _check_users([note.author, note.secret_author])
    if note.portrait:
        read_portrait(note.portrait)


def _check_run(game: Ruleset, run: Run) -> None:
    if StartRun not in game.rules:
        raise RuleError(f"That file has a run of the gauntlet, which {game.title} lacks.")
    counts = dict.fromkeys(("refills", "locked_refills", "tolls_left", "rounds_burnt"), (0, limits.NUMBER))
    lengths = {"foe": (1, limits.NAME), "route": (0, limits.SCORE), "ways": (0, 3), "lurking": (0, limits.GROUP)}
    _check_numbers("A run", run, counts | lengths | {"fire_limit": (1, limits.SCORE), "fire": (0, run.fire_limit)})
    _check_users(run.votes)
    for creature in run.party:
        within(creature, "A run's character", 1, _HOARD)
    for foe in run.lurking:
        check_saved_foe(game, foe)
    if not all(0 <= passage.taken < passage.ways <= 3 for passage in run.route):
        raise RuleError("That file has a run that took a way which was not there.")


_CHECKS: dict[type[Record], Callable[[Ruleset, Any], None]] = {
    BattleMap: _check_map,
    Campaign: _check_campaign,
    Catalogue: lambda game, catalogue: _check_items(game, catalogue.items),
    Creature: check_creature,
    Encounter: _check_encounter,
    Bookmark: lambda game, bookmark: _check_numbers("A bookmark", bookmark, {"read_to": (0, _HOARD)}),
    Fight: _check_fight,
    Note: _check_note,
    Run: _check_run,
    Scene: _check_scene,
    SavedFoe: lambda game, saved: check_saved_foe(game, saved.creature),
    Party: lambda game, party: _check_numbers("A relationship's end", party, {"name": (1, limits.NAME + 10)}),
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
