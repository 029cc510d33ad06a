"""The rules in our own words. One text serves /rules and the game pages in docs/."""

import tomllib
from importlib.resources import files
from typing import Any

from pydantic import Field

from rules.model import Model


class Topic(Model):
    title: str
    also: list[str] = Field(default_factory=list)  # other words that people look it up by
    rule: str = ""
    ruling: str = ""
    settings: list[str] = Field(default_factory=list)
    commands: list[str] = Field(default_factory=list)


def read_data(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath(name).read_text("utf-8"))


def load_topics(package: str) -> list[Topic]:
    """A game's own topics, then those that every game shares."""
    return [
        Topic(title=title, **topic)
        for source in (package, "rules.common")
        for title, topic in read_data(source, "topics.toml").items()
    ]
