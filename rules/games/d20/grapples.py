"""Strength against AC: pushing, knocking down, capturing and escaping."""

from rules.actions.combat import Act, Capture, Escape, HitWall, Manoeuvre, Push
from rules.core.text import counted
from rules.engine.context import Context
from rules.games.d20.checks import Attempt, armour_class, check_against
from rules.games.d20.harm import hurt
from rules.mechanics.conditions import apply_effect, break_holds
from rules.mechanics.holds import end_escape, escape_snare, require_free_hands
from rules.mechanics.orders.moves import Moves, capturable
from rules.mechanics.reach import require_touch
from rules.mechanics.requests import ask, choice
from rules.mechanics.targets import aim
from rules.mechanics.tokens import move_token, shared_map, standing
from rules.mechanics.turns import finish_turn, spend
from rules.model.conditions import PRONE
from rules.model.creature import Creature
from rules.model.grid import Grid, Square
from rules.model.records import BattleMap


def _overpower(context: Context, actor: Creature, target: Creature, action: Manoeuvre, verb: str) -> Attempt | None:
    """The roll, if it succeeds. A natural 1 puts the actor on the floor."""
    require_touch(context, actor, target)
    spend(context, actor, "bonus")
    ac = armour_class(target)
    rolled = check_against(context, actor, "str", action.mode, ac, target)
    if rolled.reaches(ac):
        return rolled
    context.report.headline(f"{actor.name} fails to {verb} {target.name}", "bad")
    if rolled.natural == 1:
        apply_effect(context, actor, PRONE)
    return None


def push(context: Context, action: Push) -> None:
    actor = context.able_actor()
    target = _within_reach(context, actor, action.target)
    battle_map = shared_map(context.table, actor, target)
    if battle_map and action.wall is not None:
        context.forbid("The map knows where the walls are. Leave out wall.")
    if not (rolled := _overpower(context, actor, target, action, "push")):
        return
    throw = context.roll("d4", "push distance")
    context.report.show_roll("Squares", throw)
    break_holds(context, target)
    moved, lost = throw.total, 0
    if action.wall is not None:
        context.report.note(f"Declared: {counted(action.wall, 'free square')} before a wall.")
        moved, lost = min(moved, action.wall), max(0, moved - action.wall)
    elif battle_map:
        moved, lost = slide(context, battle_map, battle_map.tokens[actor.id], target, throw.total)
    else:
        walls = [choice(f"Wall after {free}", HitWall(who=target.ref, squares=moved - free)) for free in range(moved)]
        prompt, fight = "Is there a wall, and after how many free squares?", context.table.fight_of(target)
        ask(context, prompt, [*walls, choice("No wall")], for_gm=True, during=fight)
    if rolled.natural == 20:
        apply_effect(context, target, PRONE)
    context.report.headline(
        f"{actor.name} pushes {target.name} back {counted(moved, 'square')}{', into a wall' if lost else ''}", "good"
    )
    if lost:
        crash(context, target, lost)


def slide(context: Context, battle_map: BattleMap, origin: Square, target: Creature, squares: int) -> tuple[int, int]:
    """Move a token straight away from a square. Gives the squares moved, and those that a wall cut short."""
    path, lost = Grid(battle_map.rows).shove(
        origin, battle_map.tokens[target.id], squares, standing(context.table, battle_map)
    )
    moved = len(path) - 1
    if moved:
        move_token(context, battle_map, target, path)
    if moved + lost < squares:
        context.report.note("Someone is in the way, so there is no damage.")
    return moved, lost


def _within_reach(context: Context, actor: Creature, name: str | None) -> Creature:
    moves = Moves(context, actor)
    return aim(context, actor, name, moves.near(moves.opponents) or moves.opponents)


def hit_wall(context: Context, action: HitWall) -> None:
    target = context.actor()
    crash(context, target, action.squares)
    context.report.headline(f"{target.name} hits the wall")


def crash(context: Context, target: Creature, squares: int) -> None:
    throw = context.roll(f"{squares}d4", "wall damage")
    context.report.show_roll(f"{target.name}, wall damage", throw)
    hurt(context, target, throw.total, "")


def knock_down(context: Context, actor: Creature, action: Act) -> None:
    target = _within_reach(context, actor, action.target)
    if _overpower(context, actor, target, action, "knock down"):
        apply_effect(context, target, PRONE)
        context.report.headline(f"{actor.name} knocks down {target.name}", "good")


def capture(context: Context, action: Capture) -> None:
    actor = context.able_actor()
    target = aim(context, actor, action.target, capturable(Moves(context, actor)) or None)
    require_free_hands(context, actor, target)
    if _overpower(context, actor, target, action, "capture"):
        actor.holding = target.id
        finish_turn(actor)
        context.report.headline(f"{actor.name} captures {target.name}", "good")
        context.report.note("Neither can move, and they share any damage.")
        context.report.explain("Capture")


def escape(context: Context, action: Escape) -> None:
    actor = context.able_actor()
    if not context.table.captors(actor):
        escape_snare(context, actor, "bonus")
        return
    captor = max(context.table.captors(actor), key=armour_class)
    spend(context, actor, "bonus")
    ac = armour_class(captor)
    end_escape(context, actor, check_against(context, actor, "str", action.mode, ac, captor).reaches(ac))
