"""Gauntlet's house rules."""

from rules.engine.settings import Setting

ARMOUR_VALUE = Setting("armour_value", "The points that each piece of armour is worth", ("1", "2"))
AMMO = Setting(
    "ammo", "Whether a top roll empties a weapon; plain spares enhanced and impaired shots", ("on", "plain", "off")
)
SPELL_FAILURE = Setting(
    "spell_failure", "Who sets the cost of a failed spell: the GM, or d4 WIL at once", ("gm", "wil")
)
MANOEUVRES = Setting("manoeuvres", "The house rule for push, capture and taunt", ("on", "off"))
