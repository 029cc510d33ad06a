"""The ids on controls: the campaign, a mark, and a packed action. Posted buttons depend on this layout."""

import re
from dataclasses import dataclass

from rules.core.action import Action
from rules.core.errors import RuleError
from storage.portraits import digest_of

_LENGTH = 100
_ID = re.compile(r"(?P<campaign>[0-9]+)(?P<mark>[:?])(?:~(?P<digest>\w+)|(?P<action>\w+\{.*))", re.DOTALL)


@dataclass(frozen=True)
class ControlId:
    campaign: int
    menu: bool
    action: str | None
    digest: str | None  # of an action that was too long, and is in the database


def write_id(action: Action, campaign: int, user: int, *, menu: bool, long_actions: dict[str, str]) -> str:
    prefix, packed = f"{campaign}{'?' if menu else ':'}", action.pack()
    if len((prefix + packed).encode()) <= _LENGTH:
        return prefix + packed
    digest = digest_of(f"{campaign} {user} {packed}".encode())
    long_actions[digest] = packed
    return f"{prefix}~{digest}"


def read_id(text: str) -> ControlId:
    if found := _ID.fullmatch(text):
        return ControlId(int(found["campaign"]), found["mark"] == "?", found["action"], found["digest"])
    raise RuleError("That button comes from another version of the bot. Use the command instead.")
