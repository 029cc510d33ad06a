"""Finding a rule by whatever a player calls it."""

import re

from rules.actions.campaign import ShowRule
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.core.names import fold, ranked
from rules.core.text import quoted
from rules.engine.context import Context
from rules.engine.ruleset import Ruleset
from rules.engine.topics import Topic
from rules.model.page import Page


def search_topics(game: Ruleset, typed: str) -> list[Topic]:
    """Best first: by title or another name, then by the words of the text, then by a near miss."""
    names = [(name, topic) for topic in game.topics for name in (topic.title, *topic.also, *topic.settings)]
    wanted = fold(typed).removeprefix("/")
    found = [topic for name, topic in names if wanted in (fold(name), fold(name) + "s")]
    found += [topic for topic in game.topics if wanted in topic.commands]
    found += [topic for name, topic in names if re.search(rf"\b{re.escape(wanted)}", fold(name))]
    found += [topic for topic in game.topics if wanted in fold(f"{topic.rule} {topic.ruling}")]
    found = found or [topic for _, topic in ranked(wanted, names, lambda pair: pair[0])]
    return list({topic.title: topic for topic in found}.values())


def show_rule(context: Context, query: ShowRule) -> Page:
    game = context.game
    if not query.topic:
        titles = sorted(topic.title for topic in game.topics)
        return Page(f"{game.title} rules", ["Pick a topic."], offers=[Offer(t, query.but(topic=t)) for t in titles])
    found = search_topics(game, query.topic)
    if not found:
        raise RuleError(
            f"{game.title} has nothing on {quoted(query.topic)}.", [Offer("All topics", query.but(topic=None))]
        )
    topic = found[0]
    page = Page(f"{topic.title} ({game.title})")
    if not any(
        fold(query.topic).removeprefix("/")[:-1] in fold(name)
        for name in (topic.title, *topic.also, *topic.commands, *topic.settings)
    ):
        page.lines.append(f"This is the nearest to {quoted(query.topic)}.")
    page.sections = {
        "The rule": [topic.rule],
        "Our ruling": [topic.ruling],
        "In this campaign": [f"{s.name}: {context.setting(s)}" for s in game.settings if s.name in topic.settings],
        "Commands": [" · ".join(f"/{command}" for command in topic.commands)],
    }
    page.offers = [Offer(other.title, query.but(topic=other.title)) for other in found[1:3]]
    return page
