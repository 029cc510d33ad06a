"""Push, capture and taunt, which the rulebook lacks and this house rule adds."""

from rules.actions.combat import Aid, Capture, Escape, Manoeuvre, Move, Push, Taunt, Use
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.core.text import when
from rules.engine.context import Context
from rules.features.fights.maps import require_mobile
from rules.features.items.using import usable
from rules.games.gauntlet.saves import saves
from rules.games.gauntlet.settings import MANOEUVRES
from rules.mechanics.conditions import apply_effect
from rules.mechanics.holds import end_escape, release, require_captors, require_free_hands
from rules.mechanics.targets import aim, friends
from rules.mechanics.tokens import move_token, require_free
from rules.mechanics.turns import spend
from rules.model.creature import Creature
from rules.model.effect import Effect, Mod
from rules.model.grid import Grid, square_name


def _require_house_rule(context: Context) -> None:
    if context.setting(MANOEUVRES) == "off":
        raise RuleError("This table has the manoeuvres house rule off. Describe it with /say, then /roll save.")
    context.report.note("House rule.")
    context.report.explain("Push, capture and taunt")


def _begin(context: Context, action: Manoeuvre) -> tuple[Creature, Creature]:
    _require_house_rule(context)
    if action.mode or getattr(action, "wall", None) is not None:
        raise RuleError("In Gauntlet the target just saves, so there is no mode or wall to give.")
    actor = context.able_actor()
    target = aim(context, actor, action.target)
    if target.status != "up":
        raise RuleError(f"{target.name} is already down.")
    return actor, target


def _overcomes(context: Context, actor: Creature, target: Creature, stat: str, verb: str) -> bool:
    spend(context, actor, "main")
    if saves(context, target, stat):
        context.report.headline(f"{actor.name} fails to {verb} {target.name}", "bad")
        return False
    context.report.headline(f"{actor.name} {verb}{'es' if verb == 'push' else 's'} {target.name}", "good")
    return True


def push(context: Context, action: Push) -> None:
    actor, target = _begin(context, action)
    if _overcomes(context, actor, target, "str", "push"):
        apply_effect(
            context, target, Effect(name="off balance", modifiers={Mod.EXPOSED: 1}, ends=["attacked", "fight"])
        )
        context.report.note("The next attack on it is enhanced.")


def capture(context: Context, action: Capture) -> None:
    actor, target = _begin(context, action)
    require_free_hands(context, actor, target)
    if _overcomes(context, actor, target, "str", "capture"):
        actor.holding = target.id
        context.report.note(f"Neither can move, and {target.name}'s attacks are impaired until it can /escape.")


def taunt(context: Context, action: Taunt) -> None:
    actor, target = _begin(context, action)
    if _overcomes(context, actor, target, "wil", "taunt"):
        apply_effect(context, target, Effect(name="taunted", taunter=actor.id, ends=["attack", "fight"]))
        context.report.note("It will be impaired the first time that it turns on someone else.")


def escape(context: Context, action: Escape) -> None:
    actor = context.able_actor()
    if actor.holding and not context.table.captors(actor):
        release(context, actor)
        return
    require_captors(context, actor)
    context.report.note("House rule.")
    spend(context, actor, "main")
    end_escape(context, actor, saves(context, actor, "str"))


def move(context: Context, action: Move) -> None:
    """Tokens only show where everyone is. No distance is enforced."""
    actor = context.able_actor()
    require_mobile(context, actor)
    battle_map = context.table.map_of(actor)
    if battle_map is None or action.to is None:
        raise RuleError("Gauntlet counts no squares: describe it with /say. With a /map set, /move takes a square.")
    square = Grid(battle_map.rows).square(action.to)
    require_free(context.table, battle_map, actor, square)
    move_token(context, battle_map, actor, [battle_map.tokens[actor.id], square])
    context.report.headline(f"{actor.name} moves to {square_name(square)}")


def turn_menu(context: Context, actor: Creature) -> list[Offer]:
    offers = when(usable(actor), Offer("Use an item", Use()))
    offers += when(any(other.status == "dying" for other in friends(context, actor)), Offer("Aid", Aid()))
    if context.setting(MANOEUVRES) == "on":
        offers += [Offer("Push", Push()), Offer("Capture", Capture()), Offer("Taunt", Taunt())]
    if len(context.table.hold(actor)) > 1:
        offers.append(Offer("Escape" if context.table.captors(actor) else "Let go", Escape()))
    return offers
