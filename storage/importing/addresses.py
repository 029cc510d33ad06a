"""Where each of a file's channels and threads is, once the campaign has been imported."""

from collections.abc import Collection
from typing import Any

from rules.model.journal import Step
from storage.archives import ArchivedPlace, CampaignHead
from storage.campaigns import Where


class Addresses:
    """A place that is `kept` keeps its id. Otherwise the old home becomes the channel of the import.

    Any other gets a negative id, so that nothing is ever posted to it.
    """

    def __init__(self, head: CampaignHead, where: Where, kept: dict[int, int | None]) -> None:
        self._head, self._where = head, where
        self._parents = dict(kept)
        known = {*head.channels, *(place.id for place in head.places)}
        returning = head.home in kept and where.channel in known  # from one of its own channels or threads
        self._parents.pop(where.channel, None)
        if not returning:
            self._parents.pop(head.home, None)
        self._ids = {place: place for place in self._parents}
        self._ids[where.channel if returning else head.home] = where.channel
        self._parents[where.channel] = where.parent

    def new_id(self, place: int) -> int:
        return self._ids.setdefault(place, -len(self._ids))

    def unmoved(self) -> Collection[int]:
        return [old for old, new in self._ids.items() if old == new > 0]

    def to_link(self) -> list[int]:
        """The kept places, apart from threads that follow their channel."""
        others = (place for place in self._parents if place != self._where.channel)
        return [place for place in others if self._parents[place] not in self._parents]

    def places(self) -> list[ArchivedPlace]:
        where = self._where
        places = {where.channel: ArchivedPlace(id=where.channel, parent=where.parent, private=where.private)}
        for place in self._head.places:
            new = self.new_id(place.id)
            parent = self._parents[new] if new > 0 else self._anchor(place)
            places.setdefault(new, ArchivedPlace(id=new, parent=parent, private=place.private))
        return list(places.values())

    def _anchor(self, place: ArchivedPlace) -> int:
        """The channel whose readers may read the entries of a place that was left behind."""
        anchor = place.parent or place.id
        return (self._where.parent or self._where.channel) if anchor == self._head.home else anchor

    def rewrite(self, value: Any) -> Any:
        """Any stored value, with each `place` in it readdressed, and the `parent` beside it."""
        if isinstance(value, list):
            return [self.rewrite(inner) for inner in value]
        if not isinstance(value, dict):
            return value
        rewritten = {key: self.rewrite(inner) for key, inner in value.items()}
        if isinstance(value.get("place"), int):
            rewritten["place"] = self.new_id(value["place"])
            if "parent" in value:
                rewritten["parent"] = self._parents.get(rewritten["place"])
        return rewritten

    def rewrite_step(self, step: Step) -> Step:
        if len(step) == 1:
            return step
        path, old = step
        if path[-1:] == ["place"] and isinstance(old, int):
            return path, self.new_id(old)
        return path, self.rewrite(old)
