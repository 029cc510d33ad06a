"""The d20 game's house rules."""

from rules.core.text import whole_number
from rules.engine.settings import Setting

DEFAULT_DC = Setting(
    "default_dc",
    "The number to meet when no DC is given, from 1 to 40",
    ("11", "10", "13", "15"),
    lambda text: str(whole_number(text, "default_dc", 1, 40)),
)
CRIT = Setting("crit", "What a critical hit does: the damage dice twice, or maximum damage", ("dice", "max"))
TURN_ORDER = Setting("turn_order", "Who may post together, from the next fight on", ("blocks", "strict", "sides"))
TURN_ENDS = Setting("turn_ends", "Whether a turn ends on a pass, or with the main action", ("pass", "main"))
KO_BONUS = Setting("ko_bonus", "What is added to a KO save", ("none", "con"))
CAPTURE_DAMAGE = Setting("capture_damage", "Whether the one struck in a hold takes half or all", ("half", "splash"))
WEAR = Setting("wear", "When things lose durability", ("fumble", "always", "off"))
RATIONS = Setting("rations", "Whether a long rest uses up food and drink", ("on", "off"))
