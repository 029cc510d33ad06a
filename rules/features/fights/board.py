"""The state of a fight, and the buttons that play it."""

from dataclasses import replace

from rules.actions.combat import Attack
from rules.actions.creatures import ShowSheet
from rules.actions.fights import EndFight, JoinFight, Pass, ShowFight, TurnMenu, TurnScreen
from rules.core.action import Offer
from rules.core.text import counted, listed, when
from rules.engine.context import Context
from rules.engine.table import Table
from rules.features.creatures.sheets import summary
from rules.features.fights.running import current_fight
from rules.mechanics.targets import opponents
from rules.mechanics.tokens import map_picture
from rules.model.creature import Creature
from rules.model.effect import Mod
from rules.model.grid import square_name
from rules.model.page import Page
from rules.model.records import Fight

_MARKS = {"acting": "▶", "ending": "✓", "done": "✓", "waiting": "▹"}


def board(context: Context, fight: Fight, *, public: bool) -> Page:
    table = context.table
    page = Page(
        f"Round {fight.round}: waiting for {listed((c.name for c in table.awaited(fight)), most=5)}", public=public
    )
    battle_map = table.map_in(fight.place)
    for creature in table.combatants(fight):
        assert creature.turn is not None
        facts = [summary(context, creature, public=public)]
        if battle_map and creature.id in battle_map.tokens:
            facts.append(square_name(battle_map.tokens[creature.id]))
        if creature.acting:
            facts.append(left_to_spend(context, creature, public=public))
        rolled = f"{creature.turn.initiative} " if context.game.initiative else ""
        page.lines.append(f"{_MARKS[creature.turn.phase]} {rolled}{' · '.join(facts)}")
    page.picture = map_picture(context, battle_map, public=public) if battle_map else None
    page.offers = turn_buttons(table, fight)
    if fight.stalled:
        page.title = f"Round {fight.round}: {'nobody can act' if fight.order else 'nobody is here yet'}"
        page.lines.append("The fight has stopped until someone can act. Use /fight add, skip or end.")
    return page


def speed_left(creature: Creature) -> int:
    speed = max(0, creature.pace)
    return max(0, speed * (1 + creature.turn.running) - creature.turn.moved) if creature.turn else speed


def left_to_spend(context: Context, creature: Creature, *, public: bool) -> str:
    spent = [*(creature.turn.spent if creature.turn else ()), *when(creature.modifier(Mod.NO_MAIN), "main")]
    spent += [] if creature.acting else ["main", "bonus"]
    left: list[str] = [cost for cost in context.game.costs if cost not in (*spent, "swap", "free")]
    if "bonus" not in context.game.costs:
        left = ["an action"] * len(left)
    if (
        context.game.counts_squares
        and not context.hides_numbers(creature, public=public)
        and creature.acting
        and speed_left(creature)
    ):
        left.append(counted(speed_left(creature), "square"))
    return f"has {', '.join(left) or 'nothing left'}"


def turn_buttons(table: Table, fight: Fight) -> list[Offer]:
    stamp = fight.opened
    if fight.stalled:
        return [Offer("Join", JoinFight(fight=fight.id)), Offer("End fight", EndFight(fight=fight.id), "primary")]
    awaited = table.awaited(fight)
    many_foes = len(awaited) > 1 and all(creature.kind != "character" for creature in awaited)
    return [
        Offer("Attack", TurnScreen(stamp=stamp) if many_foes else Attack(stamp=stamp), "primary"),
        Offer("Other", TurnMenu(stamp=stamp)),
        Offer("Pass", Pass(stamp=stamp)),
        Offer("My sheet", ShowSheet()),
    ]


def show_fight(context: Context, query: ShowFight) -> Page:
    return board(context, current_fight(context), public=query.public)


def turn_menu(context: Context, query: TurnMenu) -> Page:
    own = context.own_character()
    bystander = own and own.turn and not own.acting and "reaction" in context.game.costs and not context.runs_table
    actor = own if own and bystander and query.who is None else context.able_actor()
    offers = context.game.turn_menu(context, actor)
    if actor.acting:
        may_attack = actor.turn and ("main" not in actor.turn.spent or actor.modifier(Mod.QUICK))
        offers = [*when(may_attack, Offer("Attack", Attack(), "primary")), *offers, Offer("End turn", Pass())]
    return Page(
        f"{actor.name}'s turn" if actor.acting else f"It is not {actor.name}'s turn",
        menu=True,
        lines=[summary(context, actor, public=False), left_to_spend(context, actor, public=False).capitalize()],
        offers=[replace(offer, action=offer.action.but(who=actor.ref, stamp=query.stamp)) for offer in offers],
    )


def turn_screen(context: Context, query: TurnScreen) -> Page:
    """Takes the waiting creatures one at a time, with a button for each target."""
    fight = current_fight(context)
    waiting, stamp = context.waiting_on_caller(fight), fight.opened
    fresh = [creature for creature in waiting if creature.turn and "main" not in creature.turn.spent]
    page = Page(f"{fresh[0].name} attacks…" if fresh else "Anything else?", menu=True)
    page.lines = [f"{summary(context, c, public=False)} · {left_to_spend(context, c, public=False)}" for c in waiting]
    for actor in fresh[:1]:
        page.lines += when(actor.tactic and not context.hides_numbers(actor), f"Tactic: {actor.tactic}")
        page.offers = [
            Offer(
                f"{target.name} ({context.game.health(target)})",
                Attack(who=actor.ref, target=target.ref, stamp=stamp),
                "primary",
            )
            for target in opponents(context, actor)
        ]
    page.offers.append(Offer("Other", TurnMenu(stamp=stamp)))
    if len(waiting) > 1:
        page.offers += [Offer(f"Pass {actor.name}", Pass(who=actor.ref, stamp=stamp)) for actor in fresh[:1]]
        page.offers.append(Offer("End all their turns", Pass(stamp=stamp, everyone=True)))
    else:
        page.offers.append(Offer("End turn", Pass(who=waiting[0].ref, stamp=stamp)))
    return page
