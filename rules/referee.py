"""Runs one action from start to finish, and gathers everything there is to say about it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from rules.actions.base import Action, Offer
from rules.actions.campaign import Undo
from rules.actions.fights import Pass, TurnScreen
from rules.aftermath import settle
from rules.common.board import board
from rules.dice import Dice
from rules.dice.source import SystemDice
from rules.errors import NearMiss, RuleError
from rules.games import GAMES
from rules.journal import Entry
from rules.page import Page, Picture
from rules.records import Fight
from rules.scene import Scene
from rules.seat import Caller
from rules.settings import foes_hidden
from rules.shelf import Row
from rules.table import Table
from rules.waits import fight_awaits


@dataclass
class Notice:
    """A page for a particular channel, and the people it is meant to reach."""

    place: int
    page: Page
    pings: list[int]
    parent: int | None = None


@dataclass
class Played:
    entry: Entry
    rows: list[tuple[str, Row]]
    offers: list[Offer]
    pings: list[int]
    boards: list[Notice]
    picture: Picture | None
    next_page: Page | None
    veiled: bool
    discreet: bool  # a GM is to see the numbers privately, and the table a separate post


def resolve(table: Table, caller: Caller, action: Action, dice: Dice) -> Played:
    """Change the table by the rules. After a `RuleError` the table must be thrown away."""
    scene = Scene(table, GAMES[table.campaign.ruleset], caller, dice)
    by_gm = scene.is_gm
    scene.outcome.say = action.say or ""
    with _offering_near_misses(action):
        scene.run(action)
    settle(scene)
    _offer_end_of_turn(scene)
    changes = table.changes()
    entry = Entry(
        number=table.number,
        user=caller.user,
        place=caller.place,
        by_gm=by_gm,
        action=scene.action.pack(),
        creatures=list(scene.mentioned),
        rolls=scene.rolls,
        d20s=scene.d20s,
        outcome=scene.finish(),
        changes=[change for change, _ in changes],
    )
    if changes:
        scene.offer("Undo this" if isinstance(scene.action, Undo) else "Undo", Undo(entry=entry.number))
    veiled = foes_hidden(table.campaign)
    shown = {event.shown for event in entry.outcome.events}
    tells_secrets = "private" in shown or (veiled and ("numbers" in shown or _mentions_foe(scene)))
    return Played(
        entry=entry,
        rows=[(change.kind, row) for change, row in changes],
        offers=scene.offers,
        pings=scene.pings,
        boards=[_handover(scene, fight) for fight in scene.handovers if table.fights.get(fight.id)],
        picture=scene.picture,
        next_page=_next_page(scene),
        veiled=veiled,
        discreet=by_gm and scene.action.discreet and tells_secrets,
    )


def look(table: Table, caller: Caller, query: Action) -> Page:
    with _offering_near_misses(query):
        return Scene(table, GAMES[table.campaign.ruleset], caller, SystemDice()).view(query)


@contextmanager
def _offering_near_misses(action: Action) -> Iterator[None]:
    try:
        yield
    except NearMiss as miss:
        options = [option for option, value in action if value == miss.typed and option != "say"]
        miss.offers += [Offer(miss.meant, action.but(**{option: miss.meant}), "primary") for option in options[:1]]
        raise


def _next_page(scene: Scene) -> Page | None:
    with suppress(RuleError):
        if scene.then and scene.caller.on_screen:
            return look(scene.table, scene.caller, scene.then)
    return None


def _mentions_foe(scene: Scene) -> bool:
    return any(creature.foe for creature in scene.mentioned.values())


def _handover(scene: Scene, fight: Fight) -> Notice:
    users = [user for user in fight_awaits(scene.table, fight) if user != scene.caller.user]
    return Notice(fight.place, board(scene, fight, public=True), users, fight.parent)


def _offer_end_of_turn(scene: Scene) -> None:
    actor = scene.acted_as or (next(iter(scene.mentioned.values()), None) if isinstance(scene.action, Pass) else None)
    fight = scene.table.fight_of(actor) if actor else None
    if actor is None or fight is None or fight in scene.handovers:
        return
    if actor.acting:
        scene.offer("End turn", Pass(who=actor.ref, stamp=fight.opened), primary=True)
    if scene.action.stamp is not None and any(map(scene.controls, scene.table.awaited(fight))):
        scene.then = TurnScreen(stamp=fight.opened)
