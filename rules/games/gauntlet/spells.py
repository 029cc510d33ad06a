"""Spells, which turn unreliable when cast twice without a rest."""

from rules.actions.combat import SpellCost
from rules.engine.context import Context
from rules.games.gauntlet.harm import lose_score
from rules.games.gauntlet.saves import saves
from rules.games.gauntlet.settings import SPELL_FAILURE
from rules.mechanics.conditions import apply_effect
from rules.mechanics.requests import ask, choice
from rules.model.creature import Creature
from rules.model.effect import Effect
from rules.model.item import Item


def cast(context: Context, caster: Creature, spell: Item) -> bool:
    """False if the spell fails, in which case the outcome has been told."""
    if not spell.used:
        spell.used = int(not spell.uses)  # one with uses is counted along with the rest
        context.report.note(f"{spell.name} is now spent: casting it again before a rest takes a WIL save.", caster)
        return True
    context.report.explain("Spells")
    if saves(context, caster, "wil"):
        return True
    context.report.headline(f"{caster.name}'s {spell.name} fails", "bad")
    if context.has_gm and context.setting(SPELL_FAILURE) == "gm" and not context.in_run:
        labels = {"d4 WIL": "wil", "The eye of the gods": "eye", "Worse": "worse", "Nothing": "nothing"}
        choices = [
            choice(label, SpellCost.model_validate({"who": caster.ref, "cost": cost})) for label, cost in labels.items()
        ]
        ask(context, "The GM chooses what it costs.", choices, for_gm=True)
    else:
        _lose_wil(context, caster)
    return False


def spell_cost(context: Context, action: SpellCost) -> None:
    caster = context.actor()
    if action.cost == "nothing":
        context.report.headline(f"{caster.name} gets away with it", "good")
        return
    context.report.headline(f"{caster.name} pays for the spell", "bad")
    if action.cost == "wil":
        _lose_wil(context, caster)
    elif action.cost == "eye":
        apply_effect(context, caster, Effect(name="watched by the gods"))
    else:
        context.report.note("Something worse is coming. The GM will say what.")


def _lose_wil(context: Context, caster: Creature) -> None:
    throw = context.roll("d4", "WIL loss")
    context.report.show_roll("WIL loss", throw)
    lose_score(context, caster, "wil", throw.total)
