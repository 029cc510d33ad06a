"""A sheet that the player types in."""

import re
from collections.abc import Callable, Mapping
from typing import get_args

from rules import limits
from rules.actions.base import Offer
from rules.actions.creatures import CreateCharacter, EditSheet, LevelMenu
from rules.bags import bag, slots_of
from rules.common.catalogue import catalogue
from rules.common.characters import enrol, make_room, only_fields
from rules.common.fields import read_field, write_field
from rules.common.item_fields import build_item, item_from_text
from rules.common.sheets import item_line
from rules.creature import Creature
from rules.d20.checks import armour_class, bonus
from rules.errors import Blank, FormNeeded, RuleError
from rules.item import TALENTS, Item, Part, item_name
from rules.names import exactly, pick
from rules.page import Page
from rules.scene import Scene
from rules.text import clean_name, pieces, signed, when
from rules.topics import read_data

STATS = ("str", "dex", "con", "int", "wis", "cha")
CATALOGUE = [item_from_text(STATS, text) for text in read_data("rules.d20", "catalogue.toml")["items"]]
_NUMBERS = ("hp", "ac", "speed")
_STARTING_ABILITIES = 3
_STARTING_AMMO = 20
_WEAPON = re.compile(
    r"(?P<name>.*?)[ ,:]*(?P<before>[+-][0-9]+)?[ ,]*\b(?P<damage>[0-9]*d[0-9]+(?:[+-]\w+)*)"
    r"[ ,]*(?P<type>[^\W\d]+)?[ ,]*(?P<after>[+-][0-9]+)?",
    re.IGNORECASE,
)


def _blank_sheet(name: str) -> Creature:
    return Creature(name=name, kind="character", scores=dict.fromkeys(STATS, 10), hp=20, base_hp=20)


def _blanks(creature: Creature) -> list[Blank]:
    abilities = ", ".join(item.name for item in creature.items if item.category == "ability")
    return [
        Blank("scores", " ".join(STATS).upper(), " ".join(str(creature.scores[stat]) for stat in STATS), required=True),
        Blank("numbers", "HP, base AC and speed", f"{creature.base_hp} {creature.ac} {creature.speed}", required=True),
        Blank("abilities", "Three abilities, with commas between", abilities, "Second wind, Tracking, Lockpicking"),
    ]


def _write_sheet(scene: Scene, character: Creature, fields: Mapping[str, str]) -> None:
    values = dict(fields)
    for packed, names in (("scores", STATS), ("numbers", _NUMBERS)):
        if packed in values:
            numbers = re.findall(r"-?[0-9]+", values[packed])
            if len(numbers) != len(names):
                raise RuleError(
                    f"Give {len(names)} numbers, in the order {' '.join(names).upper()}; I found {len(numbers)}."
                )
            values.update(zip(names, numbers, strict=True))
    for name in (*STATS, *_NUMBERS):
        if name in values:
            write_field(scene.game, character, "max_hp" if name == "hp" else name, values[name])
    named = [clean_name(name) for name in pieces(values.get("abilities", ""))]
    new = [name for name in dict.fromkeys(named) if not exactly(name, character.items, item_name)]
    had = sum(item.category == "ability" for item in character.items)
    if new and had + len(new) > _STARTING_ABILITIES:
        raise RuleError("A character starts with three abilities; levels bring more. /item edit renames one.")
    character.items += [Item(name=name, category="ability") for name in new]


def _starter_weapon(scene: Scene, text: str) -> list[Item]:
    weapons = [item for item in catalogue(scene) if item.category == "weapon"]
    text, _, details = text.partition(";")
    if typed := _WEAPON.fullmatch(text.strip()):
        name = clean_name(typed["name"] or "Weapon")
        fields = {
            "damage": typed["damage"],
            "attack": typed["before"] or typed["after"] or "",
            "type": typed["type"] or "",
        }
        weapon = build_item(STATS, exactly(name, weapons, item_name) or Item(name=name), fields)
    else:
        missing = "The catalogue has no weapon called {}. Type your own like this: Longbow +2 d8; range 20, ammo arrow."
        weapon = pick(text, weapons, missing, item_name)
    weapon = build_item(STATS, weapon, {"details": details})
    weapon.price = 0  # or making and retiring characters would be a living
    ammo = [item for item in catalogue(scene) if item.category == "ammo" and weapon.ranged and item.ammo == weapon.ammo]
    return [
        weapon.model_copy(update={"equipped": True}, deep=True),
        *(
            item.model_copy(update={"quantity": _STARTING_AMMO, "price": 0}, deep=True)
            for item in sorted(ammo, key=lambda i: i.price)[:1]
        ),
    ]


def create_character(scene: Scene, action: CreateCharacter) -> None:
    only_fields(scene, action.fields, (*STATS, *_NUMBERS, "scores", "numbers", "weapon", "abilities"))
    if action.name is None:
        name, weapon = (
            Blank("name", "Name", required=True, length=limits.NAME),
            Blank("weapon", "Weapon: a name, or like Rapier +2 d8", "Shortsword"),
        )
        raise FormNeeded("A new character", action, [name, *_blanks(_blank_sheet("")), weapon])
    make_room(scene, action.name, scene.caller.user)
    character = _blank_sheet(action.name)
    _write_sheet(scene, character, action.fields)
    character.items += _starter_weapon(scene, action.fields.get("weapon") or "Shortsword")
    scene.announce(f"{character.name} joins", "good")
    _declare(scene, character)
    enrol(scene, character, scene.caller.user)
    scene.offer("Change the numbers", EditSheet(who=character.ref))


def edit_sheet(scene: Scene, action: EditSheet) -> None:
    character = scene.actor()
    if character.kind != "character":
        raise RuleError(f"Change {character.name}'s numbers with /gm set.")
    if not action.fields:
        raise FormNeeded(f"{character.name}'s numbers", action, _blanks(character))
    before = {name: read_field(scene.game, character, name) for name in (*STATS, "max_hp", "ac", "speed")}
    _write_sheet(scene, character, action.fields)
    for name, value in before.items():
        scene.change(character, name.replace("_", " ").upper(), value, read_field(scene.game, character, name))
    scene.announce(f"{character.name}'s sheet is changed")
    _declare(scene, character)


def _declare(scene: Scene, character: Creature) -> None:
    scene.note(f"Declared: HP {character.max_hp} · base AC {character.ac} · speed {character.speed}")
    for row in (STATS[:3], STATS[3:]):
        scene.note(" · ".join(f"{stat.upper()} {character.scores[stat]}" for stat in row))
    for item in character.items:
        scene.note(f"• {item_line(item)}")


def sheet(scene: Scene, creature: Creature) -> Page:
    def score(stat: str) -> str:
        return f"{stat.upper()} {creature.score(stat)} ({signed(bonus(creature, stat))})"

    def lines(wanted: Callable[[Item], object]) -> list[str]:
        return [item_line(item) for item in creature.items if wanted(item)]

    who = (
        [f"Level {creature.level}", f"{creature.xp:,} XP"]
        if creature.kind == "character"
        else [creature.kind.replace("npc", "NPC")]
    )
    who += [f"{creature.coin:,} coin", *when(creature.injury, f"injured {creature.injury}%")]
    who += when(creature.status != "up" and creature.ko_failures, f"{creature.ko_failures} KO saves failed")
    parts = " · ".join(f"{part} {armour_class(creature, part)}" for part in get_args(Part))
    page = Page(creature.name, [" · ".join(who), " · ".join(map(score, STATS[:3])), " · ".join(map(score, STATS[3:]))])
    page.lines += [f"Speed {creature.pace} · AC {armour_class(creature)}", parts.capitalize()]
    page.sections = {
        "Equipped": lines(lambda item: not item.takes_slot and item.category not in (*TALENTS, "coin")),
        "Abilities": lines(lambda item: item.category == "ability"),
        "Feats": lines(lambda item: item.category in ("feat", "trait")),
        f"Bag ({len(bag(creature))} of {slots_of(scene, creature)})": lines(lambda item: item.takes_slot),
    }
    if creature.kind == "character" and scene.controls(creature) and not creature.gone:
        spend = Offer("Spend level rewards", LevelMenu(who=creature.ref), "primary")
        page.offers = [*when(creature.points or creature.rewards, spend), Offer("Numbers", EditSheet(who=creature.ref))]
    return page
