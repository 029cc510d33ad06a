"""/odds: what the real rules would do, worked out on a copy of the table."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from rules.actions.combat import Attack
from rules.actions.rolls import AttackOdds, DiceOdds, Save, SaveOdds
from rules.conditions import taunter_of
from rules.creature import Creature
from rules.dice.counting import Weights
from rules.dice.exact import odds, single_line
from rules.dice.plans import EXPLOSION_DEPTH
from rules.dice.syntax import COMPARISONS, Constant
from rules.effect import Effect, Mod
from rules.errors import RuleError
from rules.item import item_name
from rules.names import exactly
from rules.page import ChartPicture, Page
from rules.scene import Scene
from rules.shelf import Snapshot
from rules.table import Table
from rules.text import when
from rules.whatif import WhatIf

_MOST_BARS = 40
_MOST_WEAPONS = 6
_ASSUMED_HP = 7


def percent(chance: Fraction | float) -> str:
    """Never rounds a possibility to nothing, or a risk to a certainty."""
    if 0 < chance < 0.001 or 0.999 < chance < 1:
        return "<0.1%" if chance < 0.5 else ">99.9%"
    return f"{float(chance) * 100:.1f}".removesuffix(".0") + "%"


def dice_odds(scene: Scene, query: DiceOdds) -> Page:
    creature = scene.subject(query.who) if query.who else scene.own_character()
    stats = scene.stats_of(None if creature is None or scene.veiled(creature) else creature)
    result, line = odds(query.dice, stats), single_line(query.dice, stats)
    ways, everything = result.ways, sum(result.ways.values())
    mean = sum(total * count for total, count in ways.items()) / everything
    page = Page(query.dice, [f"Mean {mean:,.2f} · range {min(ways):,} to {max(ways):,}"])
    if result.passing is not None:
        exact = f" (exactly {result.passing})" if 1 < result.passing.denominator < 10**6 else ""
        page.lines.insert(0, f"Chance to pass: {percent(result.passing)}{exact}")
    if result.explodes:
        page.lines.append(f"Each die is taken to explode {EXPLOSION_DEPTH} times at most.")

    def passes(total: int) -> bool:
        symbol, target = line.comparison or ("", None)
        return isinstance(target, Constant) and COMPARISONS[symbol](total, target.value)

    page.picture = ChartPicture(_bars(ways, everything, passes))
    return page


def _bars(ways: Weights, everything: int, passes: Callable[[int], bool]) -> list[tuple[str, float, bool]]:
    """One bar a total. A wide spread loses its invisible tails, and then shares bars."""
    totals = list(ways)
    if len(totals) > _MOST_BARS:
        tallest = max(ways.values())
        visible = [total for total in totals if ways[total] * 500 >= tallest]
        totals = [total for total in totals if visible[0] <= total <= visible[-1]]
    width = 1 if len(totals) <= _MOST_BARS else (totals[-1] - totals[0]) // _MOST_BARS + 1
    bins = [list(group) for _, group in groupby(totals, key=lambda total: (total - totals[0]) // width)]
    return [(str(each[0]), sum(map(ways.__getitem__, each)) / everything, all(map(passes, each))) for each in bins]


def _readable(scene: Scene, who: str | None) -> Creature:
    creature = scene.in_play(scene.subject(who))
    if scene.veiled(creature):
        raise RuleError(f"The GM keeps {creature.name}'s numbers hidden.")
    return creature


def _copy(scene: Scene, creatures: Iterable[Creature]) -> Snapshot:
    """Just these creatures, out of any fight and off any map, so that only the dice matter."""
    loose = [creature.model_copy(update={"turn": None, "secret": False}) for creature in creatures]
    return Snapshot([("campaign", scene.table.campaign), *(("creature", creature) for creature in loose)])


def save_odds(scene: Scene, query: SaveOdds) -> Page:
    creature = _readable(scene, query.who)
    save = Save(who=creature.ref, stat=query.stat, dc=query.dc, mode=query.mode)
    what_if = WhatIf(
        _copy(scene, [creature]), scene.game, scene.caller, save, lambda end: end.outcome.tone == "good", True
    )
    chance = what_if.chances().get(True, Fraction())
    stat = scene.stat(query.stat)
    return Page(
        f"{creature.name}'s {stat.upper()} save: {percent(chance)} to pass",
        [f"{stat.upper()} {creature.score(stat)}{f' against DC {query.dc}' if query.dc else ''}. Exactly {chance}."],
    )


def _stand_in(scene: Scene, foe: Creature) -> Creature:
    """An ordinary monster in the foe's place, with only the conditions that anyone can see."""
    seen = (Mod.EXPOSED, Mod.EVASIVE)
    effects = [Effect(name=e.name, modifiers={k: 1 for k in seen if k in e.modifiers}) for e in foe.effects]
    scores = dict.fromkeys(scene.game.stats, 10)
    return Creature(
        id=foe.id,
        name=foe.name,
        kind="minion",
        scores=scores,
        hp=_ASSUMED_HP,
        base_hp=_ASSUMED_HP,
        effects=effects,
        holding=foe.holding,
    )


def attack_odds(scene: Scene, query: AttackOdds) -> Page:
    actor, target = _readable(scene, query.who), scene.find(query.target)
    page = Page(f"{actor.name} attacks {target.name}")
    involved = [*scene.table.hold(actor), *scene.table.hold(target), *filter(None, [taunter_of(scene.table, actor)])]
    source = _copy(scene, (_stand_in(scene, c) if scene.veiled(c) else c for c in involved))
    if scene.veiled(target):
        page.lines.append(
            f"Its numbers are hidden: this assumes an unhurt minion with {_ASSUMED_HP} HP, scores of 10 and no armour."
        )
    weapons = sorted((item for item in actor.items if item.attacks), key=lambda item: not item.equipped)
    names = [query.weapon] if query.weapon else list(dict.fromkeys(item.name for item in weapons)) or ["Unarmed"]
    refusals = []
    for name in names[:_MOST_WEAPONS]:
        attack = Attack(who=actor.ref, target=target.ref, weapon=name, mode=query.mode, part=query.part)
        weapon = exactly(name, weapons, item_name)
        heading = f"{weapon.name} ({weapon.damage})" if weapon else name
        try:
            page.sections[heading] = [_attack_line(scene, source, attack)]
        except RuleError as error:
            refusals.append(error)
            page.sections[heading] = [str(error)]
    if len(refusals) == len(page.sections):
        raise RuleError(str(refusals[0]))
    if len(names) > _MOST_WEAPONS:
        page.lines.append(f"These are the first {_MOST_WEAPONS} weapons. Name any other in weapon.")
    return page


def _attack_line(scene: Scene, source: Snapshot, attack: Attack) -> str:
    before = Table(source)

    def judge(end: Scene) -> tuple[bool, ...]:
        target = end.look_up(attack.target or "")
        was = before.creatures.get(target.id)
        assert was is not None
        hit = any(throw.purpose == "damage" for throw in end.rolls)
        hurt = (target.hp, target.lost, target.status) != (was.hp, was.lost, was.status)
        return hit, hurt, target.status != "up", target.status == "dead", end.out_of_ammo

    chances = WhatIf(source, scene.game, replace(scene.caller, tapped=False), attack, judge, True).chances()
    hit, hurt, down, dead, empty = (
        sum((p for result, p in chances.items() if result[at]), Fraction()) for at in range(5)
    )
    parts = [
        f"hit {percent(hit)}",
        *when(hurt != hit, f"wound {percent(hurt)}"),
        *when(down != dead, f"drop {percent(down)}"),
    ]
    return " · ".join([*parts, f"kill {percent(dead)}", *when(empty > 0, f"out of ammo {percent(empty)}")]).capitalize()
