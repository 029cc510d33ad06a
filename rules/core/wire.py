"""Reading an action back from a button or the journal."""

from rules.core.action import ACTIONS_BY_WIRE_NAME, Action
from rules.core.errors import RuleError


def unpack(packed: str) -> Action:
    name, brace, options = packed.partition("{")
    if name not in ACTIONS_BY_WIRE_NAME:
        raise RuleError("That button comes from another version of the bot. Use the command instead.")
    return ACTIONS_BY_WIRE_NAME[name].model_validate_json(brace + options)
