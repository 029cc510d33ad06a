"""Reading a slash command that was typed out in full, which Discord's own client does and simcord's does not."""

import re
from collections.abc import Iterable, Mapping, Sequence

from discord import AppCommandOptionType, app_commands

from rules.core.errors import RuleError
from rules.core.names import fold
from rules.core.text import listed, quoted

_WORD = re.compile(r"""["“]([^"”]*)["”](?!\S)|\S+""")
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


def read_line(
    line: str, commands: Iterable[object], mentionable: Mapping[str, object]
) -> tuple[str, dict[str, object]] | None:
    """The command that a line names, and its options. None if it is chat."""
    for command in commands:
        if not isinstance(command, app_commands.Command):
            continue
        spelling = r"\s+".join(command.qualified_name.split())
        if named := re.match(rf"\s*/{spelling}(?!\S)", line, re.IGNORECASE):
            try:
                return command.qualified_name, _Options(command.parameters, mentionable).read(line[named.end() :])
            except RuleError as error:
                usage = " ".join(
                    f"{p.display_name}:" if p.required else f"[{p.display_name}:]" for p in command.parameters
                )
                raise RuleError(f"{error}\n/{command.qualified_name} {usage}") from error
    return None


class _Options:
    def __init__(self, parameters: Sequence[app_commands.Parameter], mentionable: Mapping[str, object]) -> None:
        self.parameters = {parameter.display_name: parameter for parameter in parameters}
        self.mentionable = {fold(name): thing for name, thing in mentionable.items()}

    def read(self, text: str) -> dict[str, object]:
        names = "|".join(self.parameters) or "(?!)"
        # An option's name between quotes is only text.
        marks = [mark for mark in re.finditer(rf'["“][^"”]*["”]|(?<!\S)({names}):', text, re.IGNORECASE) if mark[1]]
        ends = [*(mark.start() for mark in marks), len(text)]
        typed = {mark[1].lower(): text[mark.end() : end] for mark, end in zip(marks, ends[1:], strict=True)}
        typed |= self._in_order(text[: ends[0]], [p for name, p in self.parameters.items() if name not in typed])
        options = {}
        for name, parameter in self.parameters.items():
            if words := _unquoted(typed.get(name, "")):
                if (value := self._value(parameter, words)) is None:
                    raise RuleError(f"{name} takes {self._wanted(parameter)}, not {quoted(words)}.")
                options[name] = value
            elif parameter.required:
                raise RuleError(f"{name} is missing.")
        return options

    def _in_order(self, text: str, waiting: list[app_commands.Parameter]) -> dict[str, str]:
        words, typed = list(_WORD.finditer(text)), {}
        while words:
            if not waiting:
                raise RuleError(f"There is no option left for {quoted(words[0][0])}.")
            parameter, *waiting = waiting
            count = 1
            if (_is_text(parameter) or _is_mention(parameter)) and words[0][1] is None:
                while count < len(words) and not self._starts_next(words[count][0], waiting):
                    count += 1
            typed[parameter.display_name] = text[words[0].start() : words[count - 1].end()]
            words = words[count:]
        return typed

    def _starts_next(self, word: str, waiting: Sequence[app_commands.Parameter]) -> bool:
        """Text runs on, as in `/say hello there`, until a word plainly belongs to the next option."""
        if not waiting:
            return False
        return waiting[0].required if _is_text(waiting[0]) else self._value(waiting[0], word) is not None

    def _value(self, parameter: app_commands.Parameter, words: str) -> object:
        if parameter.choices:
            fitting = (c.value for c in parameter.choices if fold(words) in (fold(c.name), fold(str(c.value))))
            return next(fitting, None)
        if parameter.type is AppCommandOptionType.integer:
            return int(words) if re.fullmatch(r"[+-]?[0-9]{1,15}", words) else None
        if parameter.type is AppCommandOptionType.boolean:
            return _TRUTH.get(words.lower())
        if _is_mention(parameter):
            return self.mentionable.get(fold(words.lstrip("@#")))
        return words if _is_text(parameter) else None

    def _wanted(self, parameter: app_commands.Parameter) -> str:
        if parameter.choices:
            return listed((str(choice.value) for choice in parameter.choices), "or")
        kinds = {"integer": "a whole number", "boolean": "True or False", "user": "a member", "channel": "a channel"}
        return kinds.get(parameter.type.name, "a file, so pick the command from the list")


def _is_text(parameter: app_commands.Parameter) -> bool:
    return parameter.type is AppCommandOptionType.string and not parameter.choices


def _is_mention(parameter: app_commands.Parameter) -> bool:
    return parameter.type in (AppCommandOptionType.user, AppCommandOptionType.channel)


def _unquoted(text: str) -> str:
    text = text.strip()
    word = _WORD.fullmatch(text)
    return word[1] if word and word[1] is not None else text
