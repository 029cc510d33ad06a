"""Creatures on a map. Secret ones block nothing, so that no refusal can give them away."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

from rules.creature import Creature
from rules.errors import RuleError
from rules.grid import WALL, Grid, Square, distance, square_name
from rules.outcome import Changed
from rules.page import MapPicture, Token
from rules.records import BattleMap
from rules.scene import Scene
from rules.table import Table


def shared_map(table: Table, a: Creature, b: Creature) -> BattleMap | None:
    chart = table.map_of(a)
    return chart if chart and b.id in chart.tokens else None


def squares_apart(table: Table, a: Creature, b: Creature) -> int | None:
    chart = shared_map(table, a, b)
    return distance(chart.tokens[a.id], chart.tokens[b.id]) if chart else None


def standing(table: Table, chart: BattleMap) -> dict[Square, Creature]:
    """Who is openly on each square."""
    creatures = ((square, table.creatures.get(token)) for token, square in chart.tokens.items())
    return {square: creature for square, creature in creatures if creature and not creature.secret}


def require_free(table: Table, chart: BattleMap, creature: Creature, square: Square) -> None:
    if Grid(chart.rows).terrain(*square) == WALL:
        raise RuleError(f"{square_name(square)} is a wall.")
    if (other := standing(table, chart).get(square)) and other is not creature:
        raise RuleError(f"{other.name} is on {square_name(square)}.")


def move_token(scene: Scene, chart: BattleMap, creature: Creature, path: Sequence[Square]) -> None:
    before = chart.tokens.get(creature.id)
    chart.tokens[creature.id] = path[-1]
    for token, square in list(chart.tokens.items()):
        if square == path[-1] and token != creature.id:  # a secret creature, which slips aside
            del chart.tokens[token]
            _put_near(chart, token, square)
    if not creature.secret:
        chart.last_move = list(path) if len(path) > 1 else []
    after = square_name(path[-1])
    scene.tell(
        Changed(who=creature.name, what="", before=square_name(before) if before else "off the map", after=after)
    )
    scene.picture = map_picture(scene, chart, public=not creature.secret)


def _put_near(chart: BattleMap, token: int, near: Square) -> None:
    free = set(Grid(chart.rows).open_squares()) - set(chart.tokens.values())
    if free:
        chart.tokens[token] = min(free, key=lambda square: (math.dist(square, near), square))


def place_automatically(table: Table, chart: BattleMap, creatures: Iterable[Creature]) -> None:
    """The party starts on the left and the foes on the right."""
    width, middle = len(chart.rows[0]), len(chart.rows) // 2
    inset = min(1, width // 4)
    for creature in creatures:
        if not creature.secret and table.map_of(creature) is None:
            _put_near(chart, creature.id, (width - 1 - inset if creature.foe else inset, middle))


def place_newcomers(scene: Scene, chart: BattleMap) -> None:
    """Whoever fights in a map's channel, or has just been made there, gets a token on it."""
    fight = scene.table.fight_in(chart.place)
    made = [c for c in scene.mentioned.values() if c.place == chart.place and not scene.table.creatures.version(c.id)]
    for creature in scene.table.combatants(fight) if fight else []:
        if (elsewhere := scene.table.map_of(creature)) and elsewhere is not chart:
            del elsewhere.tokens[creature.id]
        made.append(creature)
    place_automatically(scene.table, chart, (c for c in made if not c.gone and scene.table.creatures.get(c.id)))


_VEILED_HEALTH = {"unhurt": 1.0, "hurt": 2 / 3, "badly hurt": 1 / 3}


def map_picture(scene: Scene, chart: BattleMap, *, public: bool) -> MapPicture:
    tokens = []
    for creature in scene.known():
        if creature.id in chart.tokens and not (creature.secret and public):
            veiled = scene.veiled(creature, public=public)
            health = _VEILED_HEALTH.get(creature.health, 0) if veiled else creature.hp / creature.max_hp
            side: Literal["foe", "party"] = "foe" if creature.foe else "party"
            name = f"{creature.name} (secret)" if creature.secret else creature.name
            tokens.append(
                Token(name, chart.tokens[creature.id], side, health, creature.status != "up", creature.acting)
            )
    return MapPicture(chart.rows, tokens, chart.last_move)
