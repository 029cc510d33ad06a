"""Attacks, with their ammo and their wear."""

from rules.actions.combat import Act, Attack
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.core.names import fold, pick
from rules.engine.context import Context
from rules.features.items.fields import read_part
from rules.features.items.handling import equip_item
from rules.games.d20.checks import Attempt, armour_class, bonus, roll_d20, worn_on
from rules.games.d20.distances import out_of_reach, require_reach
from rules.games.d20.harm import hurt
from rules.games.d20.settings import CRIT, WEAR
from rules.mechanics.bags import part_with
from rules.mechanics.conditions import apply_effect, taunter_of, trigger
from rules.mechanics.targets import attack_edge, attack_target, attack_verb, choose_weapon, offer_next_blow
from rules.mechanics.tokens import shared_map
from rules.mechanics.turns import spend
from rules.model.creature import Creature
from rules.model.effect import Mod
from rules.model.formula import doubled, maximised, plus
from rules.model.item import Item, Part, add_to, item_name, take_from
from rules.model.outcome import Tone


def attack(context: Context, action: Attack) -> None:
    actor = context.able_actor()
    part = read_part(action.part) if action.part else None
    target = attack_target(context, actor, action)
    unarmed = Item(name="Unarmed", category="weapon", damage="d4", attack=bonus(actor, "str"), properties=["natural"])
    in_hand = [item for item in actor.items if item.attacks and item.equipped and not context.caller.tapped]
    weapon = choose_weapon(context, actor, action.weapon, unarmed, in_hand or _ready(context, actor, target))
    ammo = _require_usable(actor, weapon, action)
    if target:
        _require_fair_target(context, actor, target, weapon)
    edge = attack_edge(context, actor, target, action.mode)
    if not (weapon.innate or weapon.equipped or _leaves_the_hand(weapon)):
        weapon = equip_item(context, actor, weapon)
        context.report.note(f"{actor.name} draws {weapon.name}.", actor)
    spend(context, actor, (weapon.action if weapon.innate else None) or "main")
    context.report.action = action.but(who=actor.ref, target=target and target.ref, weapon=weapon.name)

    rolled = roll_d20(context, "to hit", weapon.attack + actor.modifier(Mod.ATTACK), edge)
    ac = armour_class(target, part) if target else None
    hit = rolled.reaches(ac) if ac is not None else rolled.natural != 1
    word = "CRITICAL HIT" if rolled.natural == 20 else "MISS" if not hit else "HIT" if target else ""
    context.report.show_roll(
        weapon.name,
        rolled.throw,
        f"vs {f'{part} ' if part else ''}AC {ac}" if target else "",
        word,
        by=actor,
        at=target,
    )
    edge.explain(context)
    trigger(context, actor, "action", "attack")
    amount = _roll_damage(context, actor, weapon, ammo, critical=rolled.natural == 20) if hit else 0
    if target:
        trigger(context, target, "attacked")
        if hit:
            _land(context, target, amount, weapon, ammo)
            _wear_armour(context, target, part, rolled)
        _announce(context, actor, target, weapon, word.lower() + (f" to the {part}" if part and hit else ""), hit)
    else:
        context.report.headline(
            f"{actor.name} rolls {rolled.throw.total} to hit, for {amount} damage" if hit else f"{actor.name} misses"
        )
    _use_up(context, actor, weapon, ammo, rolled)


def _ready(context: Context, actor: Creature, target: Creature | None) -> list[Item]:
    """The weapons that could be used now, the one in hand first. Those in reach, if any is."""
    weapons = [item for item in actor.items if item.attacks]
    weapons.sort(key=lambda item: (not item.equipped, item.category == "ability"))
    loaded = [item for item in weapons if not item.exhausted and (not item.ranged or _ammo_for(actor, item))]
    in_reach = [item for item in loaded if target and not out_of_reach(context, actor, target, item.range, "")]
    return in_reach or loaded or [item for item in weapons if item.equipped]


def _ammo_for(actor: Creature, weapon: Item) -> list[Item]:
    """Equipped ammo first, and plain before special."""
    fits = [
        item
        for item in actor.items
        if item.category == "ammo" and weapon.ammo in ("", item.ammo or fold(item.name).removesuffix("s"))
    ]
    return sorted(fits, key=lambda item: (not item.equipped, bool(item.damage or item.effect)))


def lacks_ammo(context: Context, owner: Creature, weapon: Item) -> bool:
    return weapon.ranged and not _ammo_for(owner, weapon)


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


def _require_fair_target(context: Context, actor: Creature, target: Creature, weapon: Item) -> None:
    longer = [item for item in _ready(context, actor, target) if item.range > weapon.range]
    others = [Offer(f"Use {item.name}", context.action.but(weapon=item.name)) for item in longer]
    require_reach(context, actor, target, weapon.range, weapon.name, others)
    taunter = taunter_of(context.table, actor)
    if taunter is None or taunter is target or shared_map(context.table, actor, taunter) is None:
        return
    if any(
        not out_of_reach(context, actor, taunter, item.range, "") for item in (weapon, *_ready(context, actor, taunter))
    ):
        instead = Offer(f"Attack {taunter.name}", context.action.but(target=taunter.ref, weapon=None), "primary")
        context.forbid(f"{actor.name} is taunted, and must go for {taunter.name}, who is in reach.", offers=[instead])


def _roll_damage(context: Context, actor: Creature, weapon: Item, ammo: Item | None, *, critical: bool) -> int:
    formula = f"{weapon.damage}+{ammo.damage}" if ammo and ammo.damage else weapon.damage
    formula = plus(formula, actor.modifier(Mod.DAMAGE) + weapon.rank - 1)
    if critical:
        formula = maximised(formula) if context.setting(CRIT) == "max" else doubled(formula)
    throw = context.roll(formula, "damage", actor)
    context.report.show_roll(f"{_damage_kind(weapon, ammo)} damage".strip().capitalize(), throw, by=actor)
    return max(0, throw.total)


def _damage_kind(weapon: Item, ammo: Item | None) -> str:
    return (ammo.type if ammo else "") or weapon.type


def _land(context: Context, target: Creature, amount: int, weapon: Item, ammo: Item | None) -> None:
    hurt(context, target, amount, _damage_kind(weapon, ammo))
    for item in (weapon, ammo):
        if item and item.effect and not target.gone:
            apply_effect(context, target, item.effect)


def _announce(context: Context, actor: Creature, target: Creature, weapon: Item, result: str, hit: bool) -> None:
    fate = f", {context.game.statuses[target.status]}" if hit and target.status != "up" else ""
    tone: Tone = "plain" if not hit else "good" if target.foe else "bad"
    context.report.headline(f"{actor.name} {attack_verb(weapon)} {target.name}: {result}{fate}", tone)
    offer_next_blow(context, actor, target)


def _leaves_the_hand(weapon: Item) -> bool:
    return weapon.has("one use") or weapon.has("thrown")


def _use_up(context: Context, actor: Creature, weapon: Item, ammo: Item | None, rolled: Attempt) -> None:
    if ammo:
        context.report.change(actor, ammo.name, ammo.quantity, ammo.quantity - 1)
        take_from(actor.items, ammo, 1)
    if weapon.uses:
        count_use(context, actor, weapon)
    if weapon.has("one use"):
        part_with(context, actor, weapon)
    elif weapon.has("thrown") and not weapon.innate:
        add_to(context.table.ground().items, take_from(actor.items, weapon, 1))
        context.report.note(f"{weapon.name} lies where it fell. /item take picks it up.")
    elif context.setting(WEAR) == "always" or (context.setting(WEAR) == "fumble" and rolled.natural == 1):
        _wear(context, actor, weapon)


def count_use(context: Context, actor: Creature, item: Item) -> None:
    item.used += 1
    left = item.uses - item.used
    context.report.change(actor, f"{item.name} {'loaded' if item.ranged else 'uses'}", left + 1, left)


def _wear_armour(context: Context, target: Creature, part: Part | None, rolled: Attempt) -> None:
    if context.setting(WEAR) == "always" or (context.setting(WEAR) == "fumble" and rolled.natural == 20):
        for armour in worn_on(target, part) if part else []:
            _wear(context, target, armour)


def _wear(context: Context, owner: Creature, item: Item) -> None:
    if not item.durability:
        return
    item.wear += 1
    left = item.durability - item.wear
    context.report.change(owner, f"{item.name} durability", left + 1, left)
    if left == 0:
        take_from(owner.items, item, 1)
        context.report.note(f"{owner.name}'s {item.name} breaks.")
