"""Actions that concern Discord or the stored data rather than the game. Like the rest, they live on in buttons."""

from rules.actions.base import Action, Query


class ReopenForm(Query):
    form: str
    answers: dict[str, str]


class ShowLog(Query):
    before: int | None = None


class ShowEntry(Query):
    entry: int


class ShowHelp(Query):
    topic: str | None = None


class EditPost(Action):
    entry: int
    text: str | None = None


class DeleteCampaign(Action):
    last: int  # the last entry in the export that was handed over


class ForgetMe(Action):
    pass
