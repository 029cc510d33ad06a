"""Creatures and tables that come from a file, and so are trusted with nothing."""

from collections.abc import Iterable, Sized

from pydantic import ValidationError

from rules.actions.creatures import ImportCharacter
from rules.core import limits
from rules.core.errors import RuleError
from rules.core.text import clean_name, clean_text, listed, quoted, within
from rules.core.wire import unpack
from rules.engine.context import Context
from rules.engine.integrity import problems
from rules.engine.ruleset import Ruleset
from rules.engine.table import Table
from rules.features.creatures.characters import PORTRAIT, enrol, make_room
from rules.features.items.fields import write_item_field
from rules.features.story.relations import GANG, PERSONAL
from rules.mechanics.requests import ask, choice
from rules.model.creature import Creature
from rules.model.grid import WALL, Grid, read_layout
from rules.model.item import Item
from rules.model.item_text import item_line


def check_creature(game: Ruleset, creature: Creature) -> None:
    """Hold a creature to the limits that play would have held it to."""
    clean_text(creature.name, "a name", limits.NAME + 10)
    clean_text(creature.notes, "the notes", limits.NOTES)
    if set(creature.scores) != set(game.stats) or not set(creature.lost) <= set(game.stats):
        raise RuleError(f"{creature.name} does not have the stats of {game.title}.")
    for stat in game.stats:
        within(creature.scores[stat], f"{creature.name}'s {stat.upper()}", 1, limits.NUMBER)
        within(creature.current(stat), f"{creature.name}'s {stat.upper()}", 0, limits.NUMBER)
    within(creature.base_hp, f"{creature.name}'s maximum HP", 1, limits.NUMBER)
    within(creature.injury, f"{creature.name}'s injury", 0, 50)
    within(creature.hp, f"{creature.name}'s HP", 0, creature.max_hp if not creature.gone else limits.NUMBER * 2)
    within(creature.level, f"{creature.name}'s level", 1, 20)
    for name in ("armour", "ac", "speed", "points", "ko_failures"):
        within(getattr(creature, name), f"{creature.name}'s {name}", 0, limits.NUMBER)
    within(len(creature.effects), f"{creature.name}'s number of conditions", 0, limits.EFFECTS)
    within(
        len(creature.items), f"{creature.name}'s number of items", 0, limits.SLOTS + limits.WORN + limits.TALENTS + 1
    )
    if any(effect.boosted and effect.boosted[0] not in game.stats for effect in creature.effects):
        raise RuleError(f"{creature.name} has a boost to a stat that {game.title} lacks.")
    if creature.portrait and not PORTRAIT.fullmatch(creature.portrait):
        raise RuleError(f"{creature.name}'s portrait is not an https address.")
    check_items(game, creature.items)


def check_items(game: Ruleset, items: Iterable[Item]) -> None:
    for item in items:
        if (
            item.quantity < 1
            or not 0 <= item.price <= limits.QUANTITY
            or (item.durability and item.wear >= item.durability)
        ):
            raise RuleError(f"{quoted(item.name)} has an impossible quantity, price or wear.")
        for name in ("name", "damage", "heal", "boost", "text", "attack", "range", "armour", "uses", "durability"):
            write_item_field(game.stats, item.model_copy(), name, str(getattr(item, name)))


def portable(creature: Creature, *, with_notes: bool) -> Creature:
    """A character as it leaves its campaign, with nothing that points back into it."""
    copy = creature.model_copy(update={"id": 0, "owner": None, "place": 0, "turn": None, "holding": None}, deep=True)
    copy.effects = [effect for effect in copy.effects if effect.taunter is None]
    for item in copy.items:
        item.note = item.note if with_notes else ""
    return copy


def import_character(context: Context, action: ImportCharacter) -> None:
    if action.ruleset != context.game.name:
        raise RuleError(
            f"That character is for {quoted(action.ruleset)}, and this campaign plays {context.game.title}."
        )
    character = portable(action.creature, with_notes=True)
    character.name = clean_name(character.name)
    check_creature(context.game, character)
    if character.kind != "character" or character.status == "dead":
        raise RuleError("Only a living player character can be imported.")
    character.secret = character.retired = False
    make_room(context, character.name, action.owner)
    context.report.note(" · ".join([f"HP {character.max_hp}", *context.game.sheet(context, character).lines]))
    context.report.note(listed(map(item_line, character.items), most=30))
    if context.caller.delegated or context.runs_table:
        enrol(context, character, action.owner)
        context.report.headline(f"{character.name} arrives from elsewhere", "good")
        context.game.apply_consequences(context, character)
    else:
        context.report.headline(f"May {character.name} join?")
        ask(
            context,
            "An imported character needs the GM's approval.",
            [choice("Approve", action), choice("Refuse")],
            for_gm=True,
        )


def check_table(game: Ruleset, table: Table) -> None:
    campaign = table.campaign
    clean_name(campaign.name)
    for setting in game.settings:
        if setting.check(setting.of(campaign)) != setting.of(campaign):
            raise RuleError(f"That file has a bad value for {setting.name}.")
    counts: list[tuple[str, Sized, int]] = [
        ("GMs", campaign.gms, limits.GMS),
        ("creatures", table.creatures, limits.CHARACTERS + limits.FOES),
        ("fights", table.fights, limits.FIGHTS),
        ("maps", table.maps, limits.MAPS),
        ("open requests", table.requests, limits.OPEN_REQUESTS),
        ("chests and shops", table.stores, 2 * limits.STORES + 1),
        ("people and gangs", table.parties, limits.PARTIES),
        ("relationships", table.relations, limits.PARTIES**2),
    ]
    for what, things, most in counts:
        within(len(things), f"The number of {what}", 0, most)
    for creature in [*table.creatures, *table.creatures.recently_gone()]:
        check_creature(game, creature)
    for items in [*(store.items for store in table.stores), *(each.items for each in table.catalogues)]:
        within(len(items), "The number of items in one place", 0, 2 * limits.CATALOGUE)
        check_items(game, items)
    for battle_map in table.maps:
        grid = Grid(read_layout("/".join(battle_map.rows)))
        if grid.rows != battle_map.rows or any(grid.terrain(*square) == WALL for square in battle_map.tokens.values()):
            raise RuleError("That file has a map with a token in a wall.")
    for request in table.requests:
        try:
            readable = [unpack(option.action) for option in request.choices if option.action]
        except ValidationError:
            readable = []
        if not readable or (request.each and len(readable) < len(request.choices)):
            raise RuleError("That file has a request that cannot be answered.")
    if any(not each.history or each.history[-1].level not in {**PERSONAL, **GANG} for each in table.relations):
        raise RuleError("That file has a relationship with no level.")
    if problem := next(problems(table), None):
        raise RuleError(f"That file does not hold together: {problem}.")
