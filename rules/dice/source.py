"""Where faces come from."""

import secrets
from typing import Protocol


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """One face, from 1 to `sides`."""


class SystemDice:
    """Draws from the operating system, so no roll says anything about the next."""

    def roll(self, sides: int) -> int:
        return secrets.randbelow(sides) + 1
