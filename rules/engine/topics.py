"""The rules in our own words. One text serves /rules and the game pages in docs/."""

from pydantic import Field

from rules.core.data_files import read_data
from rules.core.stored import Model


class Topic(Model):
    title: str
    also: list[str] = Field(default_factory=list)  # the words and phrases that players ask about it in
    asked: list[str] = Field(default_factory=list)  # sample questions that it answers
    facts: list[str] = Field(default_factory=list)  # of a glossary entry, in place of a rule and a ruling
    rule: str = ""
    ruling: str = ""
    settings: list[str] = Field(default_factory=list)
    commands: list[str] = Field(default_factory=list)


def load_topics(package: str) -> list[Topic]:
    """A game's own topics, then those that every game shares."""
    topics = []
    for source in (package, "rules.features.rulebook"):
        questions = read_data(source, "questions.toml")
        for title, topic in read_data(source, "topics.toml").items():
            topics.append(Topic(title=title, asked=questions.get(title, []), **topic))
    return topics
