"""One creature holding another. Only the captor records it, so the two sides cannot disagree."""

from rules.creature import Creature
from rules.errors import RuleError
from rules.scene import Scene


def require_free_hands(scene: Scene, actor: Creature, target: Creature) -> None:
    if captive := scene.table.creatures.get(actor.holding):
        raise RuleError(f"{actor.name} is already holding {captive.name}.")
    if target.holding == actor.id:
        raise RuleError(f"{target.name} is holding {actor.name}. /escape comes first.")
    if target.status != "up":
        raise RuleError(f"{target.name} is down, and needs no holding.")


def require_captors(scene: Scene, actor: Creature) -> list[Creature]:
    if captors := scene.table.captors(actor):
        return captors
    raise RuleError(f"Nobody is holding {actor.name}.")


def end_escape(scene: Scene, actor: Creature, escaped: bool) -> None:
    if escaped:
        for captor in scene.table.captors(actor):
            captor.holding = None
    scene.announce(f"{actor.name} {'breaks free' if escaped else 'is still held'}", "good" if escaped else "bad")


def release(scene: Scene, actor: Creature) -> None:
    captive = scene.table.creatures.get(actor.holding)
    if captive is None:
        raise RuleError(f"{actor.name} is holding nobody.")
    actor.holding = None
    scene.announce(f"{actor.name} lets go of {scene.mention(captive).name}")
