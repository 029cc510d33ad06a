"""How a run stands, with the buttons that move it on."""

from typing import Literal

from rules.actions.creatures import ShowSheet
from rules.actions.runs import Choose, GoOnWithout, JoinRun, SetHatedFoe, ShowRun, StartRun
from rules.core import limits
from rules.core.action import Offer, Picker
from rules.core.text import listed, when
from rules.engine.context import Context
from rules.engine.table import Table
from rules.features.fights.board import board, in_its_place, turn_buttons
from rules.features.story.attendance import players_of
from rules.games.gauntlet.bestiary import HATED_FOES
from rules.games.gauntlet.characters import KIN
from rules.games.gauntlet.harm import disabled_by
from rules.games.gauntlet.run.foes import describe_foes
from rules.games.gauntlet.run.options import options_of
from rules.games.gauntlet.run.party import run_at_hand, runners
from rules.games.gauntlet.run.route import has_lost_its_way, stage_of, street_of
from rules.games.gauntlet.run.scenario import city, coloured, heat_of
from rules.model.creature import Creature, names_of
from rules.model.page import CityPicture, Page
from rules.model.run import Run

_HOW_TO_JOIN = "Tap a kin to roll a character, or Join with one that you have."

_LOOKING_BACK = (3, 6)  # the stages at which the sky is described


def city_picture(table: Table, run: Run) -> CityPicture:
    def health(character: Creature) -> float | None:
        if character.gone or disabled_by(character):
            return None
        return (character.hp + character.current("str")) / (character.max_hp + character.scores["str"])

    everyone = sorted(table.creatures.get_all(run.party), key=lambda each: each.gone)
    return CityPicture(
        caption="The bell is ringing" if run.ending == "rung" else stage_of(run).name,
        stages=len(city().stages),
        route=[(passage.taken, passage.ways) for passage in run.route[: len(city().stages)]],
        ways_ahead=0 if run.ending else len(run.ways),
        fire=run.fire,
        fire_limit=run.fire_limit,
        party=[(each.name, health(each)) for each in everyone[: limits.RUNNERS]],
        rung=run.ending == "rung",
    )


def kin_offers(run: Run, *, primary: bool) -> list[Offer]:
    style: Literal["primary", "secondary"] = "primary" if primary else "secondary"
    return [Offer(f"Roll a {kin}", JoinRun(run=run.id, kin=kin), style) for kin in KIN]


def choice_offers(table: Table, run: Run) -> list[Offer]:
    """The sensible choice is highlighted, unless a fight has its own way on."""
    options = options_of(table, run)
    sensible = None if run.is_fighting else min(options, key=lambda option: option.cost(), default=None)
    return [
        Offer(
            option.label,
            Choose(run=run.id, step=run.step, option=option.name),
            "primary" if option is sensible else "secondary",
        )
        for option in options
    ]


def run_offers(table: Table, run: Run) -> list[Offer]:
    if run.is_fighting and (fight := table.fight_in(run.place)):
        return turn_buttons(table, fight)
    if run.phase == "muster":
        return _muster_offers(table, run)
    absent = [each for each in runners(table, run) if each.id in run.missed and not table.is_away(each)]
    return [
        *choice_offers(table, run),
        *(Offer(f"Go on without {each.name}", GoOnWithout(run=run.id, who=each.ref)) for each in absent),
        Offer("My sheet", ShowSheet()),
        Offer("Join", JoinRun(run=run.id)),
    ]


def _muster_offers(table: Table, run: Run) -> list[Offer]:
    """Until someone has joined, the way on is Join if there are characters to join with, and otherwise a kin."""
    setting_out, anyone = choice_offers(table, run), bool(table.characters())
    foes = Picker("foe", [(foe.name.capitalize(), foe.name) for foe in HATED_FOES])
    return [
        *setting_out,
        Offer("Join", JoinRun(run=run.id), "primary" if anyone and not setting_out else "secondary"),
        *kin_offers(run, primary=not anyone),
        Offer("Name our own foe", SetHatedFoe(run=run.id)),
        Offer(f"Hated foe: {run.foe}", SetHatedFoe(run=run.id), picker=foes),
    ]


def run_page(table: Table, run: Run) -> Page:
    """For the muster, a junction or a street. A fight has its board instead."""
    party, options = runners(table, run), options_of(table, run)
    page = Page("What do you do?", offers=run_offers(table, run), public=True)
    if run.phase == "muster":
        page.title = "Who goes?"
        page.lines = [f"Going: {listed(each.name for each in party)}." if party else _HOW_TO_JOIN]
        page.sections = {} if party else {kin.capitalize(): [its.about] for kin, its in city().kin.items()}
        return page
    page.sections = {option.label: [option.terms()] for option in options}
    if run.phase == "junction":
        page.title = f"{stage_of(run).name} ({min(len(run.route) + 1, len(city().stages))} of {len(city().stages)})"
        page.lines = [stage_of(run).text, *when(len(run.route) in _LOOKING_BACK, city().skies[heat_of(run)])]
        page.picture = city_picture(table, run)
    else:
        page.lines = [*run.gauges(), " · ".join(map(_condition, party))]
    return page


def _condition(runner: Creature) -> str:
    strength = f", STR {runner.current('str')}" if "str" in runner.lost else ""
    return f"{runner.name} HP {runner.hp}/{runner.max_hp}{strength}"


def yet_to_vote(table: Table, run: Run) -> list[Creature]:
    return [each for each in runners(table, run) if set(players_of(table, [each])) - set(run.votes)]


def show_run(context: Context, query: ShowRun) -> Page:
    table, run = context.table, run_at_hand(context)
    if run is None:
        line = "Cross the burning city and ring the alarum bell. It takes one to six players, and no GM."
        return Page("The gauntlet", [line], offers=[Offer("Run the gauntlet", StartRun(), "primary")])
    fight = table.fight_in(run.place) if run.is_fighting else None
    if fight:
        page = board(context.unattended(run.place, run.parent, private=run.private), fight, public=False)
        page.sections = {option.label: [option.terms()] for option in options_of(table, run)}
        page.offers = [*choice_offers(table, run), *(each for each in page.offers if each.action != query)]
    else:
        page = run_page(table, run)
    if run.phase == "street" and not has_lost_its_way(run):
        page.title = street_of(run).name
        page.lines[:0] = [coloured(run, street_of(run).text), *([describe_foes(run)] if run.lurking else [])]
    if run.votes:
        page.lines.append(f"Still to vote: {names_of(yet_to_vote(table, run))}.")
    page.picture, page.public = page.picture or city_picture(table, run), False
    return in_its_place(page, context, run)
