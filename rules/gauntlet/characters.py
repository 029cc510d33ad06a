"""Rolling a character, and its sheet."""

from rules import limits
from rules.actions.base import Offer
from rules.actions.creatures import CreateCharacter, MakeMonster
from rules.common.characters import enrol, make_room, only_fields
from rules.common.item_fields import item_from_text
from rules.common.sheets import item_line
from rules.creature import Creature
from rules.errors import Blank, FormNeeded, Question
from rules.gauntlet.harm import armour_of
from rules.item import TALENTS
from rules.names import fold, pick
from rules.page import Page
from rules.scene import Scene
from rules.text import when
from rules.topics import read_data

STATS = ("str", "dex", "wil")
KIN = ("longshank", "manling", "stoneheart")
_KITS = read_data("rules.gauntlet", "kits.toml")
_ALL_ITEMS = [*_KITS["potions"], *(text for kin in KIN for kit in _KITS[kin] for text in kit["items"])]
CATALOGUE = [item_from_text(STATS, text) for text in dict.fromkeys(_ALL_ITEMS)]


def create_character(scene: Scene, action: CreateCharacter) -> None:
    only_fields(scene, action.fields, ["kin"], "The dice decide: give only a name and a kin.")
    if action.name is None:
        raise FormNeeded("A new character", action, [Blank("name", "Name", required=True, length=limits.NAME)])
    make_room(scene, action.name, scene.caller.user)
    if not action.fields.get("kin"):
        offers = [Offer(kin.capitalize(), action.but(fields={"kin": kin}), "primary") for kin in KIN]
        raise Question(f"What kin is {action.name}? It decides which kits the dice can give.", offers)
    kin = pick(fold(action.fields["kin"]).removesuffix("s"), KIN, "There is no kin called {}.")

    scores = {}
    for stat in STATS:
        throw = scene.roll("3d6", stat)
        scene.show_roll(stat.upper(), throw)
        scores[stat] = throw.total
    kit = next(kit for kit in _KITS[kin] if max(scores.values()) <= kit["top"])
    items = [item_from_text(STATS, text) for text in kit["items"]]
    character = Creature(
        name=action.name, kind="character", kin=kin, scores=scores, hp=kit["hp"], base_hp=kit["hp"], items=items
    )
    scene.announce(f"{character.name} the {kin} joins, with {character.hp} HP", "good")
    for item in items:
        scene.note(f"• {item_line(item)}")
    enrol(scene, character, scene.caller.user)
    if scene.runs_table:
        scene.offer("Roll a monster", MakeMonster())


def sheet(scene: Scene, creature: Creature) -> Page:
    def score(stat: str) -> str:
        now, full = creature.score(stat), creature.scores[stat]
        return f"{stat.upper()} {now}" + (f"/{full}" if now != full else "")

    numbers = [*map(score, STATS), f"Armour {armour_of(scene, creature)}", *when(creature.lethal, "lethal")]
    page = Page(creature.name, [(creature.kin or "Monster").capitalize(), " · ".join(numbers)])
    page.sections = {
        "Attacks": [item_line(item) for item in creature.items if item.attacks],
        "Gear": [item_line(item) for item in creature.items if not item.attacks and item.category not in TALENTS],
        "Traits": [item_line(item) for item in creature.items if not item.attacks and item.category in TALENTS],
    }
    return page
