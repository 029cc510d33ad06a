"""Attacks, with their ammo and their wear."""

from rules.actions.base import Offer
from rules.actions.combat import Act, Attack
from rules.bags import part_with
from rules.common.handling import take_up
from rules.common.item_fields import read_part
from rules.conditions import apply_effect, taunter_of, trigger
from rules.creature import Creature
from rules.d20.checks import Attempt, armour_class, bonus, roll_d20, worn_on
from rules.d20.distances import out_of_reach, require_reach
from rules.d20.harm import strike
from rules.d20.settings import CRIT, WEAR
from rules.effect import Mod
from rules.errors import RuleError
from rules.formula import doubled, maximised, plus
from rules.item import Item, Part, add_to, item_name, take_from
from rules.names import fold, pick
from rules.outcome import Tone
from rules.scene import Scene
from rules.targets import attack_edge, attack_target, attack_verb, choose_weapon, offer_next_blow
from rules.tokens import shared_map
from rules.turns import spend


def attack(scene: Scene, action: Attack) -> None:
    actor = scene.able_actor()
    part = read_part(action.part) if action.part else None
    target = attack_target(scene, actor, action)
    unarmed = Item(name="Unarmed", category="weapon", damage="d4", attack=bonus(actor, "str"), properties=["natural"])
    in_hand = [item for item in actor.items if item.attacks and item.equipped and not scene.caller.tapped]
    weapon = choose_weapon(scene, actor, action.weapon, unarmed, in_hand or _ready(scene, actor, target))
    ammo = _require_usable(actor, weapon, action)
    if target:
        _require_fair_target(scene, actor, target, weapon)
    edge = attack_edge(scene, actor, target, action.mode)
    if not (weapon.innate or weapon.equipped or _leaves_the_hand(weapon)):
        weapon = take_up(scene, actor, weapon)
        scene.note(f"{actor.name} draws {weapon.name}.", actor)
    spend(scene, actor, (weapon.action if weapon.innate else None) or "main")
    scene.action = action.but(who=actor.ref, target=target and target.ref, weapon=weapon.name)

    rolled = roll_d20(scene, "to hit", weapon.attack + actor.modifier(Mod.ATTACK), edge)
    ac = armour_class(target, part) if target else None
    hit = rolled.reaches(ac) if ac is not None else rolled.natural != 1
    word = "CRITICAL HIT" if rolled.natural == 20 else "MISS" if not hit else "HIT" if target else ""
    scene.show_roll(
        weapon.name,
        rolled.throw,
        f"vs {f'{part} ' if part else ''}AC {ac}" if target else "",
        word,
        by=actor,
        at=target,
    )
    edge.explain(scene)
    trigger(scene, actor, "action", "attack")
    amount = _roll_damage(scene, actor, weapon, ammo, critical=rolled.natural == 20) if hit else 0
    if target:
        trigger(scene, target, "attacked")
        if hit:
            _land(scene, target, amount, weapon, ammo)
            _wear_armour(scene, target, part, rolled)
        _announce(scene, actor, target, weapon, word.lower() + (f" to the {part}" if part and hit else ""), hit)
    else:
        scene.announce(
            f"{actor.name} rolls {rolled.throw.total} to hit, for {amount} damage" if hit else f"{actor.name} misses"
        )
    _use_up(scene, actor, weapon, ammo, rolled)


def _ready(scene: Scene, actor: Creature, target: Creature | None) -> list[Item]:
    """The weapons that could be used now, the one in hand first. Those in reach, if any is."""
    weapons = [item for item in actor.items if item.attacks]
    weapons.sort(key=lambda item: (not item.equipped, item.category == "ability"))
    loaded = [item for item in weapons if not item.exhausted and (not item.ranged or _ammo_for(actor, item))]
    in_reach = [item for item in loaded if target and not out_of_reach(scene, actor, target, item.range, "")]
    return in_reach or loaded or [item for item in weapons if item.equipped]


def _ammo_for(actor: Creature, weapon: Item) -> list[Item]:
    """Equipped ammo first, and plain before special."""
    fits = [
        item
        for item in actor.items
        if item.category == "ammo" and weapon.ammo in ("", item.ammo or fold(item.name).removesuffix("s"))
    ]
    return sorted(fits, key=lambda item: (not item.equipped, bool(item.damage or item.effect)))


def _require_usable(actor: Creature, weapon: Item, action: Attack) -> Item | None:
    """Refuse a weapon that cannot be used, and give the ammo that it will fire."""
    if weapon.exhausted and weapon.ranged:
        reload = Offer("Reload", Act(who=actor.ref, action="reload", target=weapon.name), "primary")
        raise RuleError(f"{weapon.name} needs reloading: /act reload.", [reload])
    if weapon.exhausted:
        raise RuleError(f"{weapon.name} has no uses left until a long rest.")
    if not weapon.ranged:
        if action.ammo:
            raise RuleError(f"{weapon.name} takes no ammo.")
        return None
    if not (ammo := _ammo_for(actor, weapon)):
        raise RuleError(
            f"{actor.name} has no ammo for {weapon.name}.", [Offer("Attack unarmed", action.but(weapon="Unarmed"))]
        )
    return pick(action.ammo, ammo, f"{weapon.name} cannot fire {{}}.", item_name) if action.ammo else ammo[0]


def _require_fair_target(scene: Scene, actor: Creature, target: Creature, weapon: Item) -> None:
    longer = [item for item in _ready(scene, actor, target) if item.range > weapon.range]
    others = [Offer(f"Use {item.name}", scene.action.but(weapon=item.name)) for item in longer]
    require_reach(scene, actor, target, weapon.range, weapon.name, others)
    taunter = taunter_of(scene.table, actor)
    if taunter is None or taunter is target or shared_map(scene.table, actor, taunter) is None:
        return
    if any(
        not out_of_reach(scene, actor, taunter, item.range, "") for item in (weapon, *_ready(scene, actor, taunter))
    ):
        instead = Offer(f"Attack {taunter.name}", scene.action.but(target=taunter.ref, weapon=None), "primary")
        scene.forbid(f"{actor.name} is taunted, and must go for {taunter.name}, who is in reach.", offers=[instead])


def _roll_damage(scene: Scene, actor: Creature, weapon: Item, ammo: Item | None, *, critical: bool) -> int:
    formula = f"{weapon.damage}+{ammo.damage}" if ammo and ammo.damage else weapon.damage
    formula = plus(formula, actor.modifier(Mod.DAMAGE) + weapon.rank - 1)
    if critical:
        formula = maximised(formula) if scene.setting(CRIT) == "max" else doubled(formula)
    throw = scene.roll(formula, "damage", actor)
    scene.show_roll(f"{_damage_kind(weapon, ammo)} damage".strip().capitalize(), throw, by=actor)
    return max(0, throw.total)


def _damage_kind(weapon: Item, ammo: Item | None) -> str:
    return (ammo.type if ammo else "") or weapon.type


def _land(scene: Scene, target: Creature, amount: int, weapon: Item, ammo: Item | None) -> None:
    strike(scene, target, amount, _damage_kind(weapon, ammo))
    for item in (weapon, ammo):
        if item and item.effect and not target.gone:
            apply_effect(scene, target, item.effect)


def _announce(scene: Scene, actor: Creature, target: Creature, weapon: Item, result: str, hit: bool) -> None:
    fate = f", {scene.game.statuses[target.status]}" if hit and target.status != "up" else ""
    tone: Tone = "plain" if not hit else "good" if target.foe else "bad"
    scene.announce(f"{actor.name} {attack_verb(weapon)} {target.name}: {result}{fate}", tone)
    offer_next_blow(scene, actor, target)


def _leaves_the_hand(weapon: Item) -> bool:
    return weapon.has("one use") or weapon.has("thrown")


def _use_up(scene: Scene, actor: Creature, weapon: Item, ammo: Item | None, rolled: Attempt) -> None:
    if ammo:
        scene.change(actor, ammo.name, ammo.quantity, ammo.quantity - 1)
        take_from(actor.items, ammo, 1)
        scene.out_of_ammo = not _ammo_for(actor, weapon)
    if weapon.uses:
        count_use(scene, actor, weapon)
    if weapon.has("one use"):
        part_with(scene, actor, weapon)
    elif weapon.has("thrown") and not weapon.innate:
        add_to(scene.table.ground().items, take_from(actor.items, weapon, 1))
        scene.note(f"{weapon.name} lies where it fell. /item take picks it up.")
    elif scene.setting(WEAR) == "always" or (scene.setting(WEAR) == "fumble" and rolled.natural == 1):
        _wear(scene, actor, weapon)


def count_use(scene: Scene, actor: Creature, item: Item) -> None:
    item.used += 1
    left = item.uses - item.used
    scene.change(actor, f"{item.name} {'loaded' if item.ranged else 'uses'}", left + 1, left)


def _wear_armour(scene: Scene, target: Creature, part: Part | None, rolled: Attempt) -> None:
    if scene.setting(WEAR) == "always" or (scene.setting(WEAR) == "fumble" and rolled.natural == 20):
        for armour in worn_on(target, part) if part else []:
            _wear(scene, target, armour)


def _wear(scene: Scene, owner: Creature, item: Item) -> None:
    if not item.durability:
        return
    item.wear += 1
    left = item.durability - item.wear
    scene.change(owner, f"{item.name} durability", left + 1, left)
    if left == 0:
        take_from(owner.items, item, 1)
        scene.note(f"{owner.name}'s {item.name} breaks.")
