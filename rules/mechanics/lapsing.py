"""A request lapses when its reason does, so that no old button can act on a table that has moved on."""

import re

from rules.actions.belongings import Trade
from rules.actions.campaign import Undo
from rules.actions.combat import Defeat, Rest
from rules.actions.creatures import GiveCharacter, ImportCharacter
from rules.core.action import Action
from rules.core.names import is_named
from rules.core.wire import unpack
from rules.engine.context import Context
from rules.engine.table import Table
from rules.mechanics.asked_rolls import tell_results
from rules.mechanics.requests import open_choices, take_choices
from rules.model.creature import Creature, creature_name
from rules.model.item import item_name
from rules.model.records import Request


def close_lapsed_requests(context: Context) -> None:
    table = context.table
    for request in table.requests:
        if isinstance(context.report.action, Undo) and table.requests.has_changed(request):
            continue  # it is put back as it was, or the entry that made it could never be undone
        actions = {at: unpack(option.action) for at, option in open_choices(request) if option.action}
        lapsed = [at for at, action in actions.items() if _has_lapsed(table, request, action)]
        if request.each and lapsed:
            take_choices(table, request, lapsed)
            if len(lapsed) == len(actions) and not isinstance(context.report.action, Undo):
                tell_results(context, request)
        elif lapsed[:1] == list(actions)[:1] or (request.fight and not table.fights.get(request.fight)):
            table.requests.remove(request)  # the first choice is what was asked for


def _has_lapsed(table: Table, request: Request, action: Action) -> bool:
    subject = _creature(table, action.who)
    if action.who and action.who.startswith("#") and subject is None:
        return True
    match action:
        case Defeat():
            fallen = [each for each in map(table.creatures.get, action.fallen) if each and not each.gone]
            return not fallen or any(other.status == "up" for each in fallen for other in table.companions(each))
        case Rest():
            scene = table.scene_in(request.place)
            party = table.characters_in(scene) if scene else table.characters()
            return all(has_rested(each, action) for each in ([subject] if subject else party))
        case Trade():
            sides = ((subject, action.item), (_creature(table, action.to), action.want))
            return not all(owner and is_named(item, owner.items, item_name) for owner, item in sides)
        case GiveCharacter():
            return subject is None or subject.owner != action.giver
        case Undo():
            return table.undo_marks.get(action.entry) is not None
        case ImportCharacter():
            return is_named(action.creature.name, table.characters(action.owner), creature_name)
    return False


def has_rested(creature: Creature, offer: Rest) -> bool:
    return offer.offered is not None and creature.rested > offer.offered


def _creature(table: Table, ref: str | None) -> Creature | None:
    found = table.creatures.get(int(ref[1:])) if ref and re.fullmatch(r"#[0-9]{1,12}", ref) else None
    return None if found is None or found.gone else found
