"""Choosing whom to act on, and weighing what helps or hinders."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.actions.base import Offer
from rules.actions.combat import Attack
from rules.actions.fights import JoinFight
from rules.conditions import taunter_of
from rules.creature import Creature
from rules.effect import Mod
from rules.errors import RuleError
from rules.item import Item, item_name
from rules.names import pick
from rules.scene import Scene
from rules.text import when


def opponents(scene: Scene, actor: Creature) -> list[Creature]:
    others = [other for other in around(scene, actor) if other.foe != actor.foe]
    return sorted(others, key=lambda other: other.status != "up")


def friends(scene: Scene, actor: Creature) -> list[Creature]:
    return [other for other in around(scene, actor) if other.foe == actor.foe]


def around(scene: Scene, actor: Creature) -> list[Creature]:
    fight = scene.table.fight_of(actor)
    others = scene.known(scene.table.combatants(fight) if fight else None)
    return [other for other in others if other is not actor and not other.secret]


def aim(scene: Scene, actor: Creature, name: str | None, likely: Sequence[Creature] | None = None) -> Creature:
    """The creature that `actor` acts on. With no name, the player picks among the `likely` ones."""
    if name is not None:
        target = scene.find(name)
    elif likely := opponents(scene, actor) if likely is None else likely:
        answers = [(f"{other.name} ({other.health})", other.ref, other) for other in likely]
        target = scene.mention(scene.choose(f"Who is {actor.name}'s target?", "target", answers))
    else:
        raise RuleError(f"There is nobody here for {actor.name} to do that to.")
    if target is actor:
        raise RuleError(f"{actor.name} needs a target other than themselves.")
    _engage(scene, actor, target)
    return target


def _engage(scene: Scene, actor: Creature, target: Creature) -> None:
    """Nobody reaches into a fight from outside it, and whoever is dragged into one takes a place."""
    ours, theirs = scene.table.fight_of(actor), scene.table.fight_of(target)
    if theirs and ours is None and actor.kind == "character":
        join_first = Offer("Join the fight", JoinFight(who=actor.ref, fight=theirs.id), "primary")
        raise RuleError(f"{target.name} is in a fight that {actor.name} has not joined.", [join_first])
    if ours and theirs and ours is not theirs:
        raise RuleError(f"{target.name} is in a different fight.")
    for creature in (actor, target):
        reveal(scene, creature)
        if fight := ours or theirs:
            scene.joining.append((creature, fight))


def reveal(scene: Scene, creature: Creature) -> None:
    creature.private &= creature.place == scene.caller.place
    if creature.secret:
        creature.secret = False
        scene.note(f"{creature.name} appears.")
        if fight := scene.table.fight_in(scene.caller.place):
            scene.joining.append((creature, fight))


@dataclass
class Edge:
    """The reasons for the better and the worse way to roll. They cancel, and never stack."""

    helps: list[str]
    hinders: list[str]

    @property
    def sign(self) -> int:
        return bool(self.helps) - bool(self.hinders)

    def explain(self, scene: Scene) -> None:
        sides = zip(scene.game.modes, (self.helps, self.hinders), strict=True)
        if text := "; ".join(f"{mode} ({', '.join(reasons)})" for mode, reasons in sides if reasons):
            scene.note(f"{text[0].upper()}{text[1:]}{'' if self.sign else ': they cancel'}.")


def declared_edge(scene: Scene, mode: str | None) -> Edge:
    better, worse = scene.game.modes
    chosen = pick(mode, (better, worse, "normal"), f"{scene.game.title} has no mode {{}}.") if mode else None
    return Edge(when(chosen == better, "declared"), when(chosen == worse, "declared"))


def action_edge(scene: Scene, actor: Creature, mode: str | None) -> Edge:
    edge = declared_edge(scene, mode)
    return Edge(edge.helps + actor.because(Mod.ADVANTAGE), edge.hinders + actor.because(Mod.DISADVANTAGE))


def attack_edge(scene: Scene, actor: Creature, target: Creature | None, mode: str | None) -> Edge:
    edge = action_edge(scene, actor, mode)
    edge.hinders += actor.because(Mod.CLUMSY)
    if target:
        edge.helps += [f"target {cause}" for cause in target.because(Mod.EXPOSED)]
        edge.hinders += [f"target {cause}" for cause in target.because(Mod.EVASIVE)]
    if (taunter := taunter_of(scene.table, actor)) and taunter is not target:
        edge.hinders.append(f"taunted by {taunter.name}")
    return edge


def attack_target(scene: Scene, actor: Creature, action: Attack) -> Creature | None:
    """A typed attack may have no target. A tapped one asks for it."""
    if action.target is None and not scene.caller.tapped:
        reveal(scene, actor)
        return None
    return aim(scene, actor, action.target)


def choose_weapon(scene: Scene, actor: Creature, name: str | None, unarmed: Item, ready: Sequence[Item]) -> Item:
    """The weapon named. Otherwise a tap is asked to choose among those `ready`, and a command takes the first."""
    if name is not None:
        weapons = [item for item in actor.items if item.attacks]
        weapons.sort(key=lambda item: item not in ready)
        return pick(name, [*weapons, unarmed], f"{actor.name} has no weapon called {{}}.", item_name)
    if scene.caller.tapped and ready:
        answers = {item.name: (f"{item.name} ({item.damage})", item.name, item) for item in ready}
        return scene.choose("With what?", "weapon", list(answers.values()))
    # Nobody means to throw their only bomb by default.
    return next((item for item in ready if not item.has("one use")), unarmed)


def attack_verb(weapon: Item) -> str:
    return "shoots" if weapon.ranged and not weapon.has("thrown") else "attacks"


def offer_next_blow(scene: Scene, actor: Creature, target: Creature) -> None:
    """With no fight to keep turns, the likely next step is the blow in return."""
    if actor.turn is None and target.turn is None and not target.helpless:
        if scene.controls(target) or not target.foe:
            scene.offer(f"{target.name} strikes back", Attack(who=target.ref, target=actor.ref), primary=True)
        if not scene.veiled(actor, public=True):
            scene.offer("Attack again", Attack(who=actor.ref, target=target.ref))
