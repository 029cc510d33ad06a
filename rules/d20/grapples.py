"""Strength against AC: pushing, knocking down, capturing and escaping."""

from rules.actions.combat import Act, Capture, Escape, HitWall, Manoeuvre, Push
from rules.conditions import apply_effect, break_holds
from rules.creature import Creature
from rules.d20.checks import Attempt, armour_class, check_against
from rules.d20.distances import require_touch
from rules.d20.harm import strike
from rules.effect import PRONE
from rules.grid import Grid
from rules.holds import end_escape, require_captors, require_free_hands
from rules.requests import ask, choice
from rules.scene import Scene
from rules.targets import aim
from rules.text import counted
from rules.tokens import move_token, shared_map, standing
from rules.turns import finish_turn, spend


def _overpower(scene: Scene, actor: Creature, target: Creature, action: Manoeuvre, verb: str) -> Attempt | None:
    """The roll, if it succeeds. A natural 1 puts the actor on the floor."""
    require_touch(scene, actor, target)
    spend(scene, actor, "bonus")
    ac = armour_class(target)
    rolled = check_against(scene, actor, "str", action.mode, ac, target)
    if rolled.reaches(ac):
        return rolled
    scene.announce(f"{actor.name} fails to {verb} {target.name}", "bad")
    if rolled.natural == 1:
        apply_effect(scene, actor, PRONE)
    return None


def push(scene: Scene, action: Push) -> None:
    actor = scene.able_actor()
    target = aim(scene, actor, action.target)
    chart = shared_map(scene.table, actor, target)
    if chart and action.wall is not None:
        scene.forbid("The map knows where the walls are. Leave out wall.")
    if not (rolled := _overpower(scene, actor, target, action, "push")):
        return
    throw = scene.roll("d4", "push distance")
    scene.show_roll("Squares", throw)
    break_holds(scene, target)
    moved, lost = throw.total, 0
    if action.wall is not None:
        scene.note(f"Declared: {counted(action.wall, 'free square')} before a wall.")
        moved, lost = min(moved, action.wall), max(0, moved - action.wall)
    elif chart:
        ends = chart.tokens[actor.id], chart.tokens[target.id]
        path, lost = Grid(chart.rows).shove(*ends, throw.total, standing(scene.table, chart))
        moved = len(path) - 1
        if moved:
            move_token(scene, chart, target, path)
        if moved + lost < throw.total:
            scene.note("Someone is in the way, so there is no damage.")
    else:
        walls = [choice(f"Wall after {free}", HitWall(who=target.ref, squares=moved - free)) for free in range(moved)]
        ask(scene, "Is there a wall, and after how many free squares?", [*walls, choice("No wall")], for_gm=True)
    if rolled.natural == 20:
        apply_effect(scene, target, PRONE)
    scene.announce(
        f"{actor.name} pushes {target.name} {counted(moved, 'square')}{', into a wall' if lost else ''}", "good"
    )
    if lost:
        _crash(scene, target, lost)


def hit_wall(scene: Scene, action: HitWall) -> None:
    target = scene.actor()
    _crash(scene, target, action.squares)
    scene.announce(f"{target.name} hits the wall")


def _crash(scene: Scene, target: Creature, squares: int) -> None:
    throw = scene.roll(f"{squares}d4", "wall damage")
    scene.show_roll("Wall damage", throw)
    strike(scene, target, throw.total, "")


def knock_down(scene: Scene, actor: Creature, action: Act) -> None:
    target = aim(scene, actor, action.target)
    if _overpower(scene, actor, target, action, "knock down"):
        apply_effect(scene, target, PRONE)
        scene.announce(f"{actor.name} knocks down {target.name}", "good")


def capture(scene: Scene, action: Capture) -> None:
    actor = scene.able_actor()
    target = aim(scene, actor, action.target)
    require_free_hands(scene, actor, target)
    if _overpower(scene, actor, target, action, "capture"):
        actor.holding = target.id
        finish_turn(actor)
        scene.announce(f"{actor.name} captures {target.name}", "good")
        scene.note("Neither can move, and they share any damage.")
        scene.explain("Capture")


def escape(scene: Scene, action: Escape) -> None:
    actor = scene.able_actor()
    captor = max(require_captors(scene, actor), key=armour_class)
    spend(scene, actor, "bonus")
    ac = armour_class(captor)
    end_escape(scene, actor, check_against(scene, actor, "str", action.mode, ac, captor).reaches(ac))
