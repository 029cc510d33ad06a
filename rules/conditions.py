"""Putting effects on creatures and taking them off, and what follows when one drops."""

from collections.abc import Callable

from rules.creature import Creature, Status
from rules.effect import Effect, Trigger
from rules.names import fold, is_named
from rules.outcome import Gained
from rules.scene import Scene
from rules.table import Table


def apply_effect(scene: Scene, creature: Creature, effect: Effect, *, from_next_turn: bool = False) -> None:
    """Effects of one name never stack: the newest replaces the last."""
    effect = effect.model_copy(deep=True)
    if effect.turns and creature.acting and not from_next_turn:
        effect.turns -= 1
    expire(scene, creature, lambda old: fold(old.name) == fold(effect.name), quietly=True)
    creature.effects.append(effect)
    scene.tell(Gained(who=creature.name, thing=effect_label(scene.table, effect)))


def expire(scene: Scene, creature: Creature, over: Callable[[Effect], bool], *, quietly: bool = False) -> bool:
    ended = [effect for effect in creature.effects if over(effect)]
    for effect in ended:
        creature.effects.remove(effect)
        if not quietly:
            scene.tell(Gained(who=creature.name, thing=effect.name, lost=True))
        if effect.boosted:
            stat, before = effect.boosted
            scene.set_score(creature, stat, min(creature.current(stat), before))
    return bool(ended)


def expire_named(scene: Scene, creature: Creature, *names: str) -> bool:
    return expire(scene, creature, lambda effect: is_named(effect.name, names))


def trigger(scene: Scene, creature: Creature, *events: Trigger) -> None:
    """Use up the effects that were waiting for this. The roll's own line has already named them."""
    expire(scene, creature, lambda effect: any(event in effect.ends for event in events), quietly=True)


def effect_label(table: Table, effect: Effect) -> str:
    taunter = table.creatures.get(effect.taunter)
    return f"{effect.name} by {taunter.name}" if taunter else effect.name


def taunter_of(table: Table, creature: Creature) -> Creature | None:
    return next((table.creatures.get(effect.taunter) for effect in creature.effects if effect.taunter), None)


def break_holds(scene: Scene, creature: Creature) -> None:
    if len(scene.table.hold(creature)) > 1:
        scene.note(f"{creature.name} is out of the hold.")
    for holder in [creature, *scene.table.captors(creature)]:
        holder.holding = None


def after_guards(scene: Scene, creature: Creature, amount: int, kind: str) -> int:
    """Damage after immunity and resistance."""
    if kind and creature.modifier(f"immune {kind}"):
        scene.note(f"{creature.name} is immune to {kind}.")
        return 0
    if kind and creature.modifier(f"resist {kind}"):
        scene.note(f"{creature.name} resists {kind}: half damage.", creature)
        return amount // 2
    return amount


def withdraw(scene: Scene, creature: Creature) -> None:
    """End whatever needs the creature to be on its feet."""
    break_holds(scene, creature)
    for other in scene.table.creatures:
        expire(scene, other, lambda effect: effect.taunter == creature.id, quietly=other.secret)


def fall(scene: Scene, creature: Creature, status: Status) -> None:
    scene.watch(creature)
    if creature.status == "up" or status == "dead":
        scene.fallen.append(creature)
    creature.status = status
    withdraw(scene, creature)
