"""The ways a rule stops without changing anything."""

from collections.abc import Sequence

from rules.core.action import Action, Offer
from rules.core.forms import FormField, fingerprint


class RuleError(Exception):
    """A refusal. The message names the cause and the way out, which may also be a button."""

    def __init__(self, message: str, offers: Sequence[Offer] = ()) -> None:
        super().__init__(message)
        self.offers = list(offers)


class Question(RuleError):
    """Nothing is wrong, but the player has a choice to make first. Each offer is one answer."""


class FormNeeded(RuleError):
    """The action needs text that only a form can supply."""

    def __init__(self, title: str, action: Action, form_fields: Sequence[FormField]) -> None:
        super().__init__(title)
        self.action = action
        self.form_fields = form_fields


class NearMiss(RuleError):
    """A name that was nearly right. The referee turns it into a button."""

    def __init__(self, message: str, typed: str, meant: str) -> None:
        super().__init__(message)
        self.typed = typed
        self.meant = meant


class Ambiguous(Question):
    """A name that fits several things. The referee turns each (label, value) into a button."""

    def __init__(self, message: str, typed: str, answers: Sequence[tuple[str, str]]) -> None:
        super().__init__(message)
        self.typed = typed
        self.answers = answers


def require_unchanged(form: Sequence[FormField], seen: int | None, name: str) -> None:
    """A form sends back every field, so one that was left open would put old text over new."""
    if seen not in (None, fingerprint(form)):
        raise RuleError(f"{name} has been changed since that form was opened. Read it again before you save over it.")
