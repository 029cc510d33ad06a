"""Rolling up monsters and allies."""

from rules import limits
from rules.actions.campaign import Reveal
from rules.actions.combat import Attack
from rules.actions.creatures import MakeMonster, RemoveMonster, RerollMonster, SetField
from rules.actions.fights import StartFight
from rules.common.characters import displace, numbered_names, only_fields, take_out_of_play
from rules.common.fields import field_names, read_field, write_field
from rules.common.sheets import item_line
from rules.creature import Creature
from rules.errors import RuleError
from rules.item import Item
from rules.outcome import Rolled
from rules.scene import Scene
from rules.text import listed
from rules.topics import read_data

_TACTICS = read_data("rules.common", "tactics.toml")
_ENDURE = _TACTICS["rows"][-1]["tactics"][-1]


def tactic(strength: int, hp: int) -> str:
    """Numbers past the table's edge take its last row or column."""
    row = next((row for row in _TACTICS["rows"] if strength <= row["str"]), _TACTICS["rows"][-1])
    return str(row["tactics"][sum(hp > top for top in _TACTICS["hp"][:-1])])


def make_monster(scene: Scene, action: MakeMonster) -> None:
    game, table = scene.game, scene.table
    only_fields(scene, action.fields, field_names(game))
    if len(table.creatures) - len(table.characters()) + action.count > limits.FOES:
        raise RuleError(f"A campaign holds {limits.FOES} foes and allies. Clear some away with /gm remove.")
    if action.secret and not scene.has_gm:
        raise RuleError("A secret foe needs a GM to keep the secret, and this table has none.")
    template = Creature(
        name=action.name or table.campaign.foe or "Monster",
        kind=action.kind,
        place=scene.caller.place,
        secret=action.secret,
        private=scene.caller.private,
        scores=dict.fromkeys(game.stats, 10),
        hp=1,
        base_hp=1,
        items=[Item(name="Attack", category="weapon", damage="d6", properties=["natural"])],
    )
    for name, text in action.fields.items():
        write_field(game, template, f"max_{name}" if name in ("hp", *game.stats) else name, text)
    _roll_up(scene, template, strength=game.rolls_strength(action.fields), hp="hp" not in action.fields)

    names, group = numbered_names(scene, template.name, action.count, past_secrets=action.secret), []
    for name in names:
        displace(scene, name)
        group.append(scene.mention(table.creatures.add(template.model_copy(update={"name": name}, deep=True))))
    fight = table.fight_in(scene.caller.place)
    for creature in group:
        creature.group = group[0].id
        if fight and not creature.secret:
            scene.joining.append((creature, fight))
    who = listed(names) if len(names) < 3 else f"{names[0]} to {names[-1]}"
    verb = "lurk" if action.secret else "appear"
    scene.announce(f"{who} {verb}{'s' if len(names) == 1 else ''}", "bad" if template.foe else "good")
    _describe(scene, group[0])
    if action.secret:
        scene.offer("Reveal", Reveal(who=group[0].ref), primary=True)
    elif template.foe:
        scene.offer("Attack", Attack(target=group[0].ref if len(group) == 1 else None), primary=True)
        if not fight:
            scene.offer("Start fight", StartFight(), discreet=True)
    scene.offer("Remove", RemoveMonster(who=group[0].ref, group=True), discreet=True)


def _roll_up(scene: Scene, monster: Creature, *, strength: bool, hp: bool) -> None:
    if strength:
        throw = scene.roll("3d6", "monster STR")
        scene.tell(Rolled(label="STR", working=throw.working, total=throw.total), monster)
        monster.scores["str"], monster.lost = throw.total, {}
    if hp:
        throw = scene.roll("2d6", "monster HP")
        scene.tell(Rolled(label="HP", working=throw.working, total=throw.total), monster)
        monster.hp = monster.base_hp = throw.total
    monster.tactic = tactic(monster.scores["str"], monster.base_hp)


def _describe(scene: Scene, monster: Creature) -> None:
    scene.note(" · ".join([f"HP {monster.hp}", *scene.game.sheet(scene, monster).lines[1:]]), monster)
    scene.note(listed(map(item_line, monster.items)), monster)
    scene.note(f"Tactic: {monster.tactic}", monster)
    if monster.tactic == _ENDURE and read_field(scene.game, monster, "immune") == "nothing":
        for kind in ("fire", "ice", "blades"):
            immunity = SetField(who=monster.ref, field="immune", value=kind, group=True)
            scene.offer(f"Immune to {kind}", immunity, discreet=True)
    if scene.rolls:
        scene.offer("Reroll", RerollMonster(who=monster.ref), discreet=True)


def group_of(scene: Scene, creature: Creature) -> list[Creature]:
    """Those rolled together with it that are still in play."""
    group = [scene.mention(c) for c in scene.table.creatures if creature.group and c.group == creature.group]
    return group or [scene.in_play(creature)]


def _monster(scene: Scene, who: str | None) -> Creature:
    creature = scene.subject(who)
    if creature.kind == "character":
        raise RuleError(f"{creature.name} is a player's character. Its owner can /character retire it.")
    return creature


def reroll_monster(scene: Scene, action: RerollMonster) -> None:
    first, *rest = group = group_of(scene, _monster(scene, action.who))
    if any(creature.health != "unhurt" for creature in group):
        raise RuleError("Blood has been drawn, so it is too late to reroll. Use /gm set instead.")
    _roll_up(scene, first, strength=True, hp=True)
    for creature in rest:
        creature.scores["str"], creature.tactic = first.scores["str"], first.tactic
        creature.hp = creature.base_hp = first.base_hp
    scene.announce(f"Rerolled: {listed(creature.name for creature in group)}")
    _describe(scene, first)


def remove_monster(scene: Scene, action: RemoveMonster) -> None:
    named = [scene.subject(action.who)] if action.group else scene.find_all(action.who or "")
    monsters = [_monster(scene, creature.ref) for creature in named]
    monsters = group_of(scene, monsters[0]) if action.group else monsters
    for monster in monsters:
        take_out_of_play(scene, monster)
    scene.announce(f"Removed: {listed(monster.name for monster in monsters)}")
