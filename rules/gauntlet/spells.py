"""Spells, which turn unreliable when cast twice without a rest."""

from rules.actions.combat import SpellCost
from rules.conditions import apply_effect
from rules.creature import Creature
from rules.effect import Effect
from rules.gauntlet.harm import lose_score
from rules.gauntlet.saves import saves
from rules.gauntlet.settings import SPELL_FAILURE
from rules.item import Item
from rules.requests import ask, choice
from rules.scene import Scene


def cast(scene: Scene, caster: Creature, spell: Item) -> bool:
    """False if the spell fails, in which case the outcome has been told."""
    if not spell.used:
        spell.used = 1
        return True
    scene.explain("Spells")
    if saves(scene, caster, "wil"):
        return True
    scene.announce(f"{caster.name}'s {spell.name} fails", "bad")
    if scene.has_gm and scene.setting(SPELL_FAILURE) == "gm":
        labels = {"d4 WIL": "wil", "The eye of the gods": "eye", "Worse": "worse", "Nothing": "nothing"}
        choices = [
            choice(label, SpellCost.model_validate({"who": caster.ref, "cost": cost})) for label, cost in labels.items()
        ]
        ask(scene, "The GM chooses what it costs.", choices, for_gm=True)
    else:
        _lose_wil(scene, caster)
    return False


def spell_cost(scene: Scene, action: SpellCost) -> None:
    caster = scene.actor()
    if action.cost == "nothing":
        scene.announce(f"{caster.name} gets away with it", "good")
        return
    scene.announce(f"{caster.name} pays for the spell", "bad")
    if action.cost == "wil":
        _lose_wil(scene, caster)
    elif action.cost == "eye":
        apply_effect(scene, caster, Effect(name="watched by the gods"))
    else:
        scene.note("Something worse is coming. The GM will say what.")


def _lose_wil(scene: Scene, caster: Creature) -> None:
    throw = scene.roll("d4", "WIL loss")
    scene.show_roll("WIL loss", throw)
    lose_score(scene, caster, "wil", throw.total)
