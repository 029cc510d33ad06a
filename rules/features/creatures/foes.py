"""Rolling up monsters and allies."""

from rules.actions.campaign import Reveal
from rules.actions.combat import Attack
from rules.actions.creatures import MakeMonster, RemoveMonster, RerollMonster, SetField
from rules.actions.fights import StartFight
from rules.core import limits
from rules.core.errors import RuleError
from rules.core.text import listed
from rules.engine.context import Context
from rules.features.creatures.characters import displace, numbered_names, only_fields, take_out_of_play
from rules.features.creatures.fields import IMMUNE, find_field
from rules.features.creatures.tactics import ENDURE
from rules.model.creature import Creature
from rules.model.item import Item
from rules.model.item_text import item_line


def make_monster(context: Context, action: MakeMonster) -> None:
    game, table = context.game, context.table
    names_of_fields = [each.name for each in game.fields]
    only_fields(context, action.fields, names_of_fields)
    if len(table.creatures) - len(table.characters()) + action.count > limits.FOES:
        raise RuleError(f"A campaign holds {limits.FOES} foes and allies. Clear some away with /gm remove.")
    if action.secret and not context.has_gm:
        raise RuleError("A secret foe needs a GM to keep the secret, and this table has none.")
    template = Creature(
        name=action.name or table.campaign.foe or "Monster",
        kind=action.kind,
        place=context.caller.place,
        secret=action.secret,
        private=context.caller.private,
        scores=dict.fromkeys(game.stats, 10),
        hp=1,
        base_hp=1,
        items=[Item(name="Attack", category="weapon", damage="d6", properties=["natural"])],
    )
    for name, text in action.fields.items():
        find_field(game, f"max_{name}" if f"max_{name}" in names_of_fields else name).write(template, text)
    game.roll_monster(context, template, action.fields)

    names, group = numbered_names(context, template.name, action.count, past_secrets=action.secret), []
    for name in names:
        displace(context, name)
        group.append(context.mention(table.creatures.add(template.model_copy(update={"name": name}, deep=True))))
    fight = table.fight_in(context.caller.place)
    for creature in group:
        creature.group = group[0].id
        if fight and not creature.secret:
            context.pending.joining.append((creature, fight))
    who = listed(names) if len(names) < 3 else f"{names[0]} to {names[-1]}"
    verb = "lurk" if action.secret else "appear"
    context.report.headline(f"{who} {verb}{'s' if len(names) == 1 else ''}", "bad" if template.foe else "good")
    _describe(context, group[0])
    if action.secret:
        context.report.offer("Reveal", Reveal(who=group[0].ref), primary=True)
    elif template.foe:
        context.report.offer("Attack", Attack(target=group[0].ref if len(group) == 1 else None), primary=True)
        if not fight:
            context.report.offer("Start fight", StartFight(), discreet=True)
    context.report.offer("Remove", RemoveMonster(who=group[0].ref, group=True), discreet=True)


def _describe(context: Context, monster: Creature) -> None:
    context.report.note(" · ".join([f"HP {monster.hp}", *context.game.sheet(context, monster).lines[1:]]), monster)
    context.report.note(listed(map(item_line, monster.items)), monster)
    if monster.tactic:
        context.report.note(f"Tactic: {monster.tactic}", monster)
    if monster.tactic == ENDURE and IMMUNE.read(monster) == "nothing":
        for kind in ("fire", "ice", "blades"):
            immunity = SetField(who=monster.ref, field="immune", value=kind, group=True)
            context.report.offer(f"Immune to {kind}", immunity, discreet=True)
    if context.report.rolls:
        context.report.offer("Reroll", RerollMonster(who=monster.ref), discreet=True)


def group_of(context: Context, creature: Creature) -> list[Creature]:
    """Those rolled together with it that are still in play."""
    group = [context.mention(c) for c in context.table.creatures if creature.group and c.group == creature.group]
    return group or [context.in_play(creature)]


def _monster(context: Context, who: str | None) -> Creature:
    creature = context.subject(who)
    if creature.kind == "character":
        raise RuleError(f"{creature.name} is a player's character. Its owner can /character retire it.")
    return creature


def reroll_monster(context: Context, action: RerollMonster) -> None:
    first, *rest = group = group_of(context, _monster(context, action.who))
    if any(context.game.health(creature) != "unhurt" for creature in group):
        raise RuleError("Blood has been drawn, so it is too late to reroll. Use /gm set instead.")
    context.game.roll_monster(context, first, ())
    for creature in rest:
        creature.scores, creature.tactic = dict(first.scores), first.tactic
        creature.hp = creature.base_hp = first.base_hp
    context.report.headline(f"Rerolled: {listed(creature.name for creature in group)}")
    _describe(context, first)


def remove_monster(context: Context, action: RemoveMonster) -> None:
    named = [context.subject(action.who)] if action.group else context.find_all(action.who or "")
    monsters = [_monster(context, creature.ref) for creature in named]
    monsters = group_of(context, monsters[0]) if action.group else monsters
    for monster in monsters:
        take_out_of_play(context, monster)
    context.report.headline(f"Removed: {listed(monster.name for monster in monsters)}")
