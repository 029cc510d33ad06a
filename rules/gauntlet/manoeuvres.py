"""Push, capture and taunt, which the rulebook lacks and this house rule adds."""

from rules.actions.base import Offer
from rules.actions.combat import Aid, Capture, Escape, Manoeuvre, Move, Push, Taunt, Use
from rules.common.maps import require_mobile
from rules.common.using import usable
from rules.conditions import apply_effect
from rules.creature import Creature
from rules.effect import Effect, Mod
from rules.errors import RuleError
from rules.gauntlet.saves import saves
from rules.gauntlet.settings import MANOEUVRES
from rules.grid import Grid, square_name
from rules.holds import end_escape, release, require_captors, require_free_hands
from rules.scene import Scene
from rules.targets import aim, friends
from rules.text import when
from rules.tokens import move_token, require_free
from rules.turns import spend


def _require_house_rule(scene: Scene) -> None:
    if scene.setting(MANOEUVRES) == "off":
        raise RuleError("This table has the manoeuvres house rule off. Describe it with /say, then /roll save.")
    scene.note("House rule.")
    scene.explain("Push, capture and taunt")


def _begin(scene: Scene, action: Manoeuvre) -> tuple[Creature, Creature]:
    _require_house_rule(scene)
    if action.mode or getattr(action, "wall", None) is not None:
        raise RuleError("In Gauntlet the target just saves, so there is no mode or wall to give.")
    actor = scene.able_actor()
    target = aim(scene, actor, action.target)
    if target.status != "up":
        raise RuleError(f"{target.name} is already down.")
    return actor, target


def _overcomes(scene: Scene, actor: Creature, target: Creature, stat: str, verb: str) -> bool:
    spend(scene, actor, "main")
    if saves(scene, target, stat):
        scene.announce(f"{actor.name} fails to {verb} {target.name}", "bad")
        return False
    scene.announce(f"{actor.name} {verb}{'es' if verb == 'push' else 's'} {target.name}", "good")
    return True


def push(scene: Scene, action: Push) -> None:
    actor, target = _begin(scene, action)
    if _overcomes(scene, actor, target, "str", "push"):
        apply_effect(scene, target, Effect(name="off balance", modifiers={Mod.EXPOSED: 1}, ends=["attacked", "fight"]))
        scene.note("The next attack on it is enhanced.")


def capture(scene: Scene, action: Capture) -> None:
    actor, target = _begin(scene, action)
    require_free_hands(scene, actor, target)
    if _overcomes(scene, actor, target, "str", "capture"):
        actor.holding = target.id
        scene.note(f"Neither can move, and {target.name}'s attacks are impaired until it can /escape.")


def taunt(scene: Scene, action: Taunt) -> None:
    actor, target = _begin(scene, action)
    if _overcomes(scene, actor, target, "wil", "taunt"):
        apply_effect(scene, target, Effect(name="taunted", taunter=actor.id, ends=["attack", "fight"]))
        scene.note("It will be impaired the first time that it turns on someone else.")


def escape(scene: Scene, action: Escape) -> None:
    actor = scene.able_actor()
    if actor.holding and not scene.table.captors(actor):
        release(scene, actor)
        return
    require_captors(scene, actor)
    scene.note("House rule.")
    spend(scene, actor, "main")
    end_escape(scene, actor, saves(scene, actor, "str"))


def move(scene: Scene, action: Move) -> None:
    """Tokens only show where everyone is. No distance is enforced."""
    actor = scene.able_actor()
    require_mobile(scene, actor)
    chart = scene.table.map_of(actor)
    if chart is None or action.to is None:
        raise RuleError("Gauntlet counts no squares: describe it with /say. With a /map set, /move takes a square.")
    square = Grid(chart.rows).square(action.to)
    require_free(scene.table, chart, actor, square)
    move_token(scene, chart, actor, [chart.tokens[actor.id], square])
    scene.announce(f"{actor.name} moves to {square_name(square)}")


def turn_menu(scene: Scene, actor: Creature) -> list[Offer]:
    offers = when(usable(actor), Offer("Use an item", Use()))
    offers += when(any(other.status == "dying" for other in friends(scene, actor)), Offer("Aid", Aid()))
    if scene.setting(MANOEUVRES) == "on":
        offers += [Offer("Push", Push()), Offer("Capture", Capture()), Offer("Taunt", Taunt())]
    if len(scene.table.hold(actor)) > 1:
        offers.append(Offer("Escape" if scene.table.captors(actor) else "Let go", Escape()))
    return offers
