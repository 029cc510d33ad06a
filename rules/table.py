"""One campaign in memory."""

from typing import Any

from rules.creature import Creature
from rules.journal import Change
from rules.records import BattleMap, Campaign, Catalogue, Fight, Member, Party, Relation, Request, Store, Strike
from rules.shelf import R, Row, Shelf, Source


class Table:
    def __init__(self, source: Source, number: int = 0) -> None:
        self.source = source
        self.number = number  # of the entry being written
        self.shelves: dict[str, Shelf[Any]] = {}
        self.campaigns = self._shelf("campaign", Campaign)
        self.members = self._shelf("member", Member)
        self.creatures = self._shelf("creature", Creature)
        self.fights = self._shelf("fight", Fight)
        self.requests = self._shelf("request", Request)
        self.stores = self._shelf("store", Store)
        self.catalogues = self._shelf("catalogue", Catalogue)
        self.parties = self._shelf("party", Party)
        self.relations = self._shelf("relation", Relation)
        self.maps = self._shelf("map", BattleMap)
        self.strikes = self._shelf("strike", Strike)

    def _shelf(self, kind: str, model: type[R]) -> Shelf[R]:
        shelf = self.shelves[kind] = Shelf(self.source, kind, model)
        return shelf

    @property
    def campaign(self) -> Campaign:
        campaign = self.campaigns.get(1)
        assert campaign is not None
        return campaign

    def changes(self) -> list[tuple[Change, Row]]:
        return [change for shelf in self.shelves.values() for change in shelf.changes(self.number)]

    def member(self, user: int) -> Member:
        return self.members.get(user) or self.members.add(Member(id=user))

    def active_character(self, user: int) -> Creature | None:
        member = self.members.get(user)
        return self.creatures.get(member.active) if member else None

    def is_away(self, creature: Creature) -> bool:
        member = self.members.get(creature.owner)
        return member is not None and member.away

    def characters(self, owner: int | None = None) -> list[Creature]:
        return [c for c in self.creatures if c.kind == "character" and owner in (None, c.owner)]

    def fight_of(self, creature: Creature) -> Fight | None:
        return self.fights.get(creature.turn.fight) if creature.turn else None

    def fight_in(self, place: int) -> Fight | None:
        return next((fight for fight in self.fights if fight.place == place), None)

    def combatants(self, fight: Fight) -> list[Creature]:
        return [creature for creature in map(self.creatures.get, fight.order) if creature]

    def awaited(self, fight: Fight) -> list[Creature]:
        return [creature for creature in self.combatants(fight) if creature.acting]

    def companions(self, creature: Creature) -> list[Creature]:
        """Everyone on the party's side who is in the same fight, or like it in none."""
        fight = self.fight_of(creature)
        return [other for other in self.creatures if not other.foe and self.fight_of(other) is fight]

    def captors(self, creature: Creature) -> list[Creature]:
        return [other for other in self.creatures if other.holding == creature.id]

    def hold(self, creature: Creature) -> list[Creature]:
        """The creature first, then everyone who shares a hold with it."""
        captive = self.creatures.get(creature.holding)
        others = [*self.captors(creature), *([captive, *self.captors(captive)] if captive else [])]
        return list({each.id: each for each in [creature, *others]}.values())

    def map_of(self, creature: Creature) -> BattleMap | None:
        return next((chart for chart in self.maps if creature.id in chart.tokens), None)

    def map_in(self, place: int) -> BattleMap | None:
        return next((chart for chart in self.maps if chart.place == place), None)

    def ground(self) -> Store:
        found = next((store for store in self.stores if store.kind == "ground"), None)
        return found or self.stores.add(Store(name="the ground", kind="ground"))
