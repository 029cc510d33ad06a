"""What must be true of any table. Play keeps it so; an undo or an import is refused if it would not."""

from collections import Counter
from collections.abc import Iterator

from rules.core.names import fold
from rules.core.text import INVISIBLE
from rules.engine.table import Table


def problems(table: Table) -> Iterator[str]:
    creatures = {creature.id: creature for creature in table.creatures}
    # Old campaigns may hold two names that differ only by an invisible character.
    names = Counter((fold(each.name), *INVISIBLE.findall(each.name)) for each in creatures.values())
    for (name, *_), count in names.items():
        if count > 1:
            yield f"two creatures would be called {name.title()}"
    for creature in creatures.values():
        fight, captive = table.fight_of(creature), creatures.get(creature.holding or 0)
        if not 0 <= creature.hp <= creature.max_hp:
            yield f"{creature.name}'s HP would be out of bounds"
        if creature.turn and (fight is None or creature.id not in fight.order):
            yield f"{creature.name} would be in a fight that is over"
        if creature.holding and not (captive and captive.status == creature.status == "up"):
            yield f"{creature.name} would be in a hold with someone who is down"
    if len({fight.place for fight in table.fights}) < len(table.fights):
        yield "a channel would have two fights"
    for fight in table.fights:
        if any(table.fight_of(creatures[each]) is not fight if each in creatures else True for each in fight.order):
            yield "a fight would include someone who has left it"
        elif not fight.stalled and not table.awaited(fight):
            yield "a fight would have nobody to wait for"
    if len({battle_map.place for battle_map in table.maps}) < len(table.maps):
        yield "a channel would have two maps"
    if len({scene.place for scene in table.scenes}) < len(table.scenes):
        yield "a channel would have two scenes"
    if len({run.place for run in table.runs}) < len(table.runs):
        yield "a channel would have two runs"
    cast = [creature for scene in table.scenes for creature in scene.who]
    if len(set(cast)) < len(cast):
        yield "someone would be in two scenes"
    if any(store.scene and store.items and not table.scenes.get(store.scene) for store in table.stores):
        yield "things would be left on the ground of a scene that is gone"
    placed = [token for battle_map in table.maps for token in battle_map.tokens]
    if len(set(placed)) < len(placed) or not set(placed) <= set(creatures):
        yield "a map would hold someone who is not there"
