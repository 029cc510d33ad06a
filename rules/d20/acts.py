"""The smaller actions of /act, examining, and the menu of what a turn can hold."""

import re
from collections.abc import Callable

from rules.actions.base import Action, Offer
from rules.actions.belongings import Equip, Repair
from rules.actions.combat import Act, Aid, Capture, Demotivate, Encourage, Escape, Examine, Move, Push, Taunt, Use
from rules.common.board import speed_left
from rules.common.maps import require_mobile
from rules.common.sheets import item_line
from rules.common.using import usable
from rules.conditions import apply_effect, expire_named
from rules.creature import Creature, creature_name
from rules.d20.checks import check_against
from rules.d20.distances import EXAMINING, require_reach
from rules.d20.grapples import knock_down
from rules.d20.movement import pay_for_movement, sprint
from rules.d20.recovery import needing_aid
from rules.d20.settings import DEFAULT_DC
from rules.d20.words import intimidate
from rules.effect import PRONE, Effect, Mod
from rules.errors import RuleError
from rules.holds import release
from rules.item import item_name
from rules.names import exactly, fold, pick
from rules.outcome import Noted
from rules.scene import Scene
from rules.targets import aim, friends, reveal
from rules.text import listed
from rules.turns import spend


def _sprint(scene: Scene, actor: Creature, action: Act) -> None:
    require_mobile(scene, actor)
    sprint(scene, actor)
    scene.announce(f"{actor.name} breaks into a run")


def _reload(scene: Scene, actor: Creature, action: Act) -> None:
    fired = sorted((item for item in actor.items if item.ranged and item.used), key=lambda item: not item.equipped)
    if not fired:
        raise RuleError(f"{actor.name} has nothing that needs reloading.")
    weapon = pick(action.target, fired, "There is no {} to reload.", item_name) if action.target else fired[0]
    spend(scene, actor, weapon.action or "bonus")
    scene.change(actor, f"{weapon.name} loaded", weapon.uses - weapon.used, weapon.uses)
    weapon.used = 0
    scene.announce(f"{actor.name} reloads {weapon.name}")


def _repair(scene: Scene, actor: Creature, action: Act) -> None:
    worn = sorted((item for item in actor.items if item.attacks and item.wear), key=lambda item: not item.equipped)
    if not (action.target or worn):
        raise RuleError(f"{actor.name} has no weapon that needs repair.")
    scene.run(Repair(who=actor.ref, item=action.target or worn[0].name, override=action.override))


def _equip(scene: Scene, actor: Creature, action: Act) -> None:
    scene.run(Equip(who=actor.ref, item=action.target, override=action.override))


def _help_up(scene: Scene, actor: Creature, action: Act) -> None:
    scene.run(Aid(who=actor.ref, target=action.target, override=action.override))


def _dodge(scene: Scene, actor: Creature, action: Act) -> None:
    spend(scene, actor, "reaction")
    apply_effect(scene, actor, Effect(name="dodging", modifiers={Mod.EVASIVE: 1}, ends=["attacked", "fight"]))
    scene.announce(f"{actor.name} is ready to dodge the next attack")


def _react(scene: Scene, actor: Creature, action: Act) -> None:
    spend(scene, actor, "reaction")
    scene.announce(f"{actor.name} reacts")
    scene.note("The GM rules on what comes of it.")


def _stand(scene: Scene, actor: Creature, action: Act) -> None:
    if not expire_named(scene, actor, PRONE.name):
        raise RuleError(f"{actor.name} is not prone.")
    spend(scene, actor, "free")
    pay_for_movement(scene, actor, actor.pace // 2, "Standing up")
    scene.announce(f"{actor.name} stands up")


ACTS: dict[str, Callable[[Scene, Creature, Act], None]] = {
    "dodge": _dodge,
    "react": _react,
    "intimidate": intimidate,
    "knock down": knock_down,
    "help up": _help_up,
    "sprint": _sprint,
    "stand": _stand,
    "reload": _reload,
    "repair": _repair,
    "equip": _equip,
    "release": lambda scene, actor, action: release(scene, actor),
}


def act(scene: Scene, action: Act) -> None:
    spelling = re.sub(r"[-_]|(?<=knock)(?=down)", " ", fold(action.action))
    rule = ACTS[pick(spelling, ACTS, "/act has no action called {}.")]
    actor = scene.able_actor()
    reveal(scene, actor)
    rule(scene, actor, action)


def examine(scene: Scene, action: Examine) -> None:
    actor = scene.able_actor()
    in_view = [*actor.items, *(item for store in scene.table.stores if store.open for item in store.items)]
    names = [*(creature.name for creature in scene.known()), *(item.name for item in in_view)]
    name = action.target
    if name and not name.startswith("#"):
        name = pick(name, names, "There is no {} to examine.")
    item = exactly(name, in_view, item_name) if name and not exactly(name, scene.known(), creature_name) else None
    if item:
        stat, name, findings = "wis", item.name, [item_line(item, full=True), item.note]
    else:
        target = aim(scene, actor, name)
        require_reach(scene, actor, target, EXAMINING + actor.modifier(Mod.SIGHT), "a close look")
        sheet = scene.game.sheet(scene, target)
        stat, name = "int", target.name
        findings = [
            f"HP {target.hp}/{target.max_hp}",
            *sheet.lines[1:],
            listed(map(item_line, target.items)),
            target.notes,
        ]
    spend(scene, actor, "bonus")
    dc = int(scene.setting(DEFAULT_DC))
    if not check_against(scene, actor, stat, action.mode, dc).reaches(dc):
        scene.announce(f"{actor.name} learns nothing about {name}", "bad")
        return
    scene.announce(f"{actor.name} examines {name}, and learns something", "good")
    for finding in filter(None, findings):
        scene.tell(Noted(text=finding, shown="private"))


def turn_menu(scene: Scene, actor: Creature) -> list[Offer]:
    spent = actor.turn.spent if actor.turn else []
    if not actor.acting:
        return [Offer(name.capitalize(), Act(action=name)) for name in ("dodge", "react") if "reaction" not in spent]
    held, prone = len(scene.table.hold(actor)) > 1, bool(actor.because(Mod.CLUMSY))
    bonus_actions: list[tuple[object, str, Action]] = [
        (True, "Push", Push()),
        (not actor.holding, "Capture", Capture()),
        (scene.table.captors(actor), "Escape", Escape()),
        (True, "Taunt", Taunt()),
        (True, "Demotivate", Demotivate()),
        (friends(scene, actor), "Encourage", Encourage()),
        (needing_aid(scene, actor), "Aid", Aid()),
        (True, "Examine", Examine()),
        (True, "Intimidate", Act(action="intimidate")),
        (True, "Knock down", Act(action="knock down")),
        (not held, "Sprint", Act(action="sprint")),
        (any(item.attacks and item.wear for item in actor.items), "Repair", Act(action="repair")),
    ]
    options: list[tuple[object, str, Action]] = [
        (not held and speed_left(actor), "Move", Move()),
        (usable(actor), "Use an item or ability", Use()),
        (any(item.ranged and item.used for item in actor.items), "Reload", Act(action="reload")),
        *(bonus_actions if "bonus" not in spent else []),
        (any(i.category in ("weapon", "armour") and i.takes_slot for i in actor.items), "Equip", Equip()),
        ("reaction" not in spent, "Dodge", Act(action="dodge")),
        (prone, "Stand up", Act(action="stand")),
        (actor.holding, "Let go", Act(action="release")),
    ]
    return [Offer(label, action) for fits, label, action in options if fits]
