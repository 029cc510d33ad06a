"""Setting out a map and placing tokens on it."""

from rules import limits
from rules.actions.combat import Act
from rules.actions.fights import ClearMap, PlaceToken, SetMap, ShowMap
from rules.common.fights import at_hand
from rules.conditions import break_holds
from rules.creature import Creature
from rules.effect import Mod
from rules.errors import Blank, FormNeeded, RuleError
from rules.grid import Grid, read_layout, square_name
from rules.page import Page
from rules.records import BattleMap
from rules.scene import Scene
from rules.tokens import map_picture, move_token, place_automatically, require_free, squares_apart


def current_map(scene: Scene) -> BattleMap:
    if chart := scene.map_here():
        return chart
    raise RuleError("There is no map in this channel. /map set lays one out.")


def set_map(scene: Scene, action: SetMap) -> None:
    table, old = scene.table, scene.map_here()
    if not action.layout:
        hint = ". floor  # wall  ^ difficult  ~ water  + climb"
        blank = Blank(
            "layout",
            "A size such as 12x8, or rows of terrain",
            "\n".join(old.rows) if old else "",
            hint,
            True,
            limits.SPEECH,
        )
        raise FormNeeded("Battle map", action, [blank])
    if old is None and len(table.maps) >= limits.MAPS:
        raise RuleError(f"A campaign can have {limits.MAPS} maps. /map clear one first.")
    grid = Grid(read_layout(action.layout))
    if not (floor := set(grid.open_squares())):
        raise RuleError("That map is all wall. Use . for floor.")
    chart = old or table.maps.add(BattleMap(place=scene.caller.place, rows=[]))
    chart.rows, chart.last_move = list(grid.rows), []
    displaced = [c for c in table.creatures if c.id in chart.tokens and chart.tokens[c.id] not in floor]
    chart.tokens = {token: square for token, square in chart.tokens.items() if square in floor}
    fight = table.fight_in(chart.place)
    place_automatically(table, chart, displaced + (table.combatants(fight) if fight else at_hand(scene)))
    scene.announce(f"A map of {len(chart.rows[0])} × {len(chart.rows)} squares")
    scene.picture = map_picture(scene, chart, public=True)
    scene.action = action.but(layout=None)


def place_token(scene: Scene, action: PlaceToken) -> None:
    chart, creature = current_map(scene), scene.find(action.who or "")
    if action.at is None:
        raise RuleError("Say where, as in at:C4.")
    square = Grid(chart.rows).square(action.at)
    require_free(scene.table, chart, creature, square)
    if (elsewhere := scene.table.map_of(creature)) and elsewhere is not chart:
        del elsewhere.tokens[creature.id]
    touching = [other for other in scene.table.hold(creature)[1:] if squares_apart(scene.table, creature, other) == 1]
    move_token(scene, chart, creature, [square])
    if any(squares_apart(scene.table, creature, other) != 1 for other in touching):
        break_holds(scene, creature)
    scene.announce(f"{creature.name} is placed on {square_name(square)}")


def clear_map(scene: Scene, action: ClearMap) -> None:
    scene.table.maps.remove(current_map(scene))
    scene.announce("The map is put away")


def show_map(scene: Scene, query: ShowMap) -> Page:
    picture = map_picture(scene, current_map(scene), public=query.public)
    return Page("The map", picture=picture, public=query.public)


def require_mobile(scene: Scene, actor: Creature) -> None:
    if len(scene.table.hold(actor)) > 1:
        letting_go = actor.holding and Act in scene.game.rules
        scene.forbid(
            f"{actor.name} is in a hold and cannot move. Use {'/act release' if letting_go else '/escape'} first."
        )
    if causes := actor.because(Mod.NO_MOVEMENT):
        scene.forbid(f"{actor.name} is {causes[0]} and cannot move.")
