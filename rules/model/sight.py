"""What each audience may see of an outcome. A foe's numbers are hidden here and nowhere else."""

from dataclasses import dataclass

from rules.model.outcome import Outcome, Rolled


@dataclass(frozen=True)
class Sight:
    veiled: bool = False
    private: bool = False
    working: bool = False  # every event, even of an outcome that has a brief


def as_seen(outcome: Outcome, sight: Sight) -> Outcome:
    shown = {"always": True, "numbers": not sight.veiled, "words": sight.veiled, "private": sight.private}
    told = outcome.events if sight.working else outcome.brief or outcome.events
    events = [event for event in told if shown[event.shown]]
    if not sight.veiled:
        return outcome.model_copy(update={"brief": [], "events": events})
    events = [_veil(event) if isinstance(event, Rolled) else event for event in events]
    return outcome.model_copy(update={"brief": [], "events": events, "say_rolls": list(map(_veil, outcome.say_rolls))})


def _veil(roll: Rolled) -> Rolled:
    """A foe's roll keeps its verdict or, if it has none, its total."""
    hidden: dict[str, object] = {"against": ""} if roll.against_foe else {}
    if roll.by_foe:
        hidden |= {"working": "", "total": 0} if roll.verdict else {"working": str(roll.total)}
    return roll.model_copy(update=hidden)
