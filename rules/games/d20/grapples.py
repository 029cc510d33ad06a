"""Strength against AC: pushing, knocking down, capturing and escaping."""

from rules.actions.combat import Act, Capture, Escape, HitWall, Manoeuvre, Push
from rules.core.text import counted
from rules.engine.context import Context
from rules.games.d20.checks import Attempt, armour_class, check_against
from rules.games.d20.distances import require_touch
from rules.games.d20.harm import hurt
from rules.mechanics.conditions import apply_effect, break_holds
from rules.mechanics.holds import end_escape, require_captors, require_free_hands
from rules.mechanics.requests import ask, choice
from rules.mechanics.targets import aim
from rules.mechanics.tokens import move_token, shared_map, standing
from rules.mechanics.turns import finish_turn, spend
from rules.model.creature import Creature
from rules.model.effect import PRONE
from rules.model.grid import Grid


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
    target = aim(context, actor, action.target)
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
        ends = battle_map.tokens[actor.id], battle_map.tokens[target.id]
        path, lost = Grid(battle_map.rows).shove(*ends, throw.total, standing(context.table, battle_map))
        moved = len(path) - 1
        if moved:
            move_token(context, battle_map, target, path)
        if moved + lost < throw.total:
            context.report.note("Someone is in the way, so there is no damage.")
    else:
        walls = [choice(f"Wall after {free}", HitWall(who=target.ref, squares=moved - free)) for free in range(moved)]
        ask(context, "Is there a wall, and after how many free squares?", [*walls, choice("No wall")], for_gm=True)
    if rolled.natural == 20:
        apply_effect(context, target, PRONE)
    context.report.headline(
        f"{actor.name} pushes {target.name} {counted(moved, 'square')}{', into a wall' if lost else ''}", "good"
    )
    if lost:
        _crash(context, target, lost)


def hit_wall(context: Context, action: HitWall) -> None:
    target = context.actor()
    _crash(context, target, action.squares)
    context.report.headline(f"{target.name} hits the wall")


def _crash(context: Context, target: Creature, squares: int) -> None:
    throw = context.roll(f"{squares}d4", "wall damage")
    context.report.show_roll("Wall damage", throw)
    hurt(context, target, throw.total, "")


def knock_down(context: Context, actor: Creature, action: Act) -> None:
    target = aim(context, actor, action.target)
    if _overpower(context, actor, target, action, "knock down"):
        apply_effect(context, target, PRONE)
        context.report.headline(f"{actor.name} knocks down {target.name}", "good")


def capture(context: Context, action: Capture) -> None:
    actor = context.able_actor()
    target = aim(context, actor, action.target)
    require_free_hands(context, actor, target)
    if _overpower(context, actor, target, action, "capture"):
        actor.holding = target.id
        finish_turn(actor)
        context.report.headline(f"{actor.name} captures {target.name}", "good")
        context.report.note("Neither can move, and they share any damage.")
        context.report.explain("Capture")


def escape(context: Context, action: Escape) -> None:
    actor = context.able_actor()
    captor = max(require_captors(context, actor), key=armour_class)
    spend(context, actor, "bonus")
    ac = armour_class(captor)
    end_escape(context, actor, check_against(context, actor, "str", action.mode, ac, captor).reaches(ac))
