"""The parts of a sheet that every game shares."""

from rules.actions.base import Offer
from rules.actions.belongings import ListItems
from rules.actions.creatures import EditCharacter, ShowSheet
from rules.conditions import effect_label
from rules.creature import Creature
from rules.effect import Effect, Mod, describe_modifiers
from rules.item import Item
from rules.page import Page, bar
from rules.scene import Scene
from rules.text import counted, listed, signed, when


def show_sheet(scene: Scene, query: ShowSheet) -> Page:
    fight = scene.fight_here() if scene.is_gm and query.who is None and not scene.own_character() else None
    creature = next(iter(scene.table.awaited(fight) if fight else ()), None) or scene.subject(query.who)
    public = query.public and not creature.secret
    if scene.veiled(creature, public=public):
        page = Page(creature.name, [summary(scene, creature, public=True), "The GM keeps its numbers hidden."])
    else:
        page = scene.game.sheet(scene, creature)
        page.lines[:0] = [f"HP {bar(creature.hp, creature.max_hp)} {creature.hp}/{creature.max_hp}"]
        page.lines += [line for line in (creature.tactic and f"Tactic: {creature.tactic}",) if line]
        page.sections = {"State": states(scene, creature, detail=True), **page.sections, "Notes": [creature.notes]}
        if scene.controls(creature) and not creature.gone:
            page.offers += [Offer("Items", ListItems(who=creature.ref)), Offer("Edit", EditCharacter(who=creature.ref))]
    page.portrait, page.public = creature.portrait, public
    return page


def states(scene: Scene, creature: Creature, *, detail: bool = False) -> list[str]:
    table = scene.table
    words = when(creature.status != "up", scene.game.statuses[creature.status])
    words += when(
        creature.status == "up" and creature.helpless not in ["", *creature.because(Mod.NO_ACTIONS)], creature.helpless
    )
    words += when(creature.secret, "secret") + when(table.is_away(creature), "away")
    for effect in creature.effects:
        extras = when(detail and bool(effect.modifiers), describe_modifiers(effect.modifiers))
        if effect.turns is not None:
            extras.append(counted(effect.turns + creature.acting, "turn"))
        extras += when(detail and effect.permanent, "permanent")
        words.append(effect_label(table, effect) + (f" ({'; '.join(extras)})" if extras else ""))
    if captive := table.creatures.get(creature.holding):
        words.append(f"holding {captive.name}")
    if captors := table.captors(creature):
        words.append(f"held by {listed(captor.name for captor in captors)}")
    return words


def summary(scene: Scene, creature: Creature, *, public: bool) -> str:
    """One line: the name, the health as far as the reader may know it, and any conditions."""
    if scene.veiled(creature, public=public):
        health = when(creature.status == "up", creature.health)
    else:
        health = [f"HP {creature.hp}/{creature.max_hp}"]
        health += [f"{stat.upper()} {creature.current(stat)}/{creature.scores[stat]}" for stat in creature.lost]
    return " · ".join([creature.name, *health, *states(scene, creature)])


def item_line(item: Item, *, full: bool = False) -> str:
    facts = [
        item.attack and f"{signed(item.attack)} to hit",
        f"{item.damage} {item.type}".strip() if item.damage else "",
        item.range > 1 and f"range {item.range}",
        item.armour and f"armour {item.armour}{f' {item.part}' if item.part else ''}",
        item.heal and f"heals {item.heal}",
        item.cures and f"cures {listed(item.cures)}",
        item.boost and f"boosts {item.boost.upper()}",
        item.effect and _effect_text(item.effect, item.name),
        item.requires and f"needs {listed(item.requires)}",
        item.rank > 1 and f"rank {item.rank}",
        *(quality for quality in item.properties if quality not in ("natural", "illegal")),
        item.uses and f"{item.uses - item.used}/{item.uses} {'loaded' if item.ranged else 'uses'}",
        item.used and not item.uses and ("out of ammo" if item.ranged else item.has("spell") and "cast"),
        item.durability and f"durability {item.durability - item.wear}/{item.durability}",
        (item.category == "illegal" or item.has("illegal")) and "⚠ illegal",
        full and item.ammo and item.category != "ammo" and f"fires {item.ammo}",
        full and item.equipped and "equipped",
    ]
    line = item.label() + (f" ({', '.join(str(fact) for fact in facts if fact)})" if any(facts) else "")
    return f"{line}: {item.text}" if full and item.text else line


def _effect_text(effect: Effect, item: str) -> str:
    name = "" if effect.name == item else effect.name
    text = ": ".join(filter(None, [name, describe_modifiers(effect.modifiers)]))
    return f"{text} for {counted(effect.turns, 'round')}" if effect.turns else text
