"""Dice notation: roll it, or work out its exact odds."""

from rules.dice.errors import DiceError
from rules.dice.exact import distribution
from rules.dice.roller import Roll, roll
from rules.dice.source import Dice

__all__ = ["Dice", "DiceError", "Roll", "distribution", "roll"]
