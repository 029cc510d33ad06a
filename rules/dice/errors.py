"""The limits on a roll, and the one error that reports them."""

MAX_LENGTH = 500
MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_DIGITS = 12
MAX_DEPTH = 20
MAX_RESULTS = 30
MAX_MODIFIERS = 10
MAX_TOTAL = 10**30

TOO_MANY_DICE = f"That is more than {MAX_DICE:,} dice, counting explosions and rerolls."
_CONTEXT = 20


class DiceError(ValueError):
    """The text cannot be rolled. The message says why and, where it can, points at the place."""

    def __init__(self, reason: str, text: str = "", position: int = 0) -> None:
        self.position = position if text else None
        if text:
            before, after = text[max(0, position - _CONTEXT) : position], text[position : position + _CONTEXT]
            reason = f"{reason}\n{before}▶{after}"
        super().__init__(reason)
