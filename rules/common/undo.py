"""Taking entries back. An undo is a new entry, so it can be taken back as well."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rules import limits
from rules.actions.base import Action, Offer, unpack
from rules.actions.campaign import AskUndo, FixAttack, Reveal, Undo
from rules.actions.combat import Attack
from rules.common.corrections import names_of
from rules.common.foes import group_of
from rules.errors import Question, RuleError
from rules.integrity import problems
from rules.journal import Entry
from rules.outcome import Changed
from rules.records import Strike
from rules.requests import ask, choice, request_offers
from rules.scene import Scene
from rules.table import Table
from rules.targets import reveal
from rules.text import listed, when


def stored_entry(scene: Scene, number: int) -> Entry:
    entry = scene.table.source.entry(number)
    if entry is None or not (scene.is_gm or entry.outcome.audience != "gm"):
        raise RuleError(f"There is no entry #{number}. The number is at the foot of each post.")
    return entry


def _latest(scene: Scene, wanted: Callable[[Action], bool], user: int | None) -> int:
    for entry in scene.table.source.latest(scene.caller.place, user):
        if not scene.table.strikes.get(entry.number) and wanted(unpack(entry.action)):
            return entry.number
    raise RuleError("I see nothing recent here for that. Give the entry number from the foot of the post.")


def _title(scene: Scene, entry: Entry) -> str:
    """An entry's headline may be repeated only where it was first seen."""
    seen = entry.outcome.audience == "all" and entry.place == scene.caller.place
    return f"#{entry.number} {entry.outcome.headline[: limits.NAME * 2]}" if seen else f"#{entry.number}"


def _obstacle(scene: Scene, entry: Entry) -> str:
    """Why the caller may not undo this entry, if they may not."""
    if scene.is_gm or (not scene.has_gm and scene.caller.manages_server):
        return ""
    if entry.by_gm:
        return "Only a GM can undo what a GM did."
    if entry.user != scene.caller.user:
        return f"#{entry.number} is someone else's."
    return (
        f"{_title(scene, entry)}: that rolled dice, so undoing it is up to the GM."
        if entry.rolls and scene.has_gm
        else ""
    )


@dataclass
class _Rewind:
    """Reverts entries, and before each of them any later one that has changed the same records."""

    scene: Scene
    entries: list[Entry] = field(default_factory=list)

    def revert(self, entry: Entry, depth: int = 0) -> None:
        table = self.scene.table
        if entry.sealed:
            raise RuleError(f"#{entry.number} involved a member who has erased their data, so it cannot be undone.")
        if len(self.entries) + depth >= limits.REWIND:
            raise RuleError(
                f"More than {limits.REWIND} later entries build on that one. Correct it with /gm set instead."
            )
        while versions := [
            version
            for change in entry.changes
            if (version := table.shelves[change.kind].version(change.id)) != change.now
        ]:
            later = table.source.entry(max(versions))
            if later is None or later.number <= entry.number:
                raise RuleError(
                    f"#{entry.number} builds on something that has since been undone. Undo that undo first."
                )
            self.revert(later, depth + 1)
        for change in entry.changes:
            table.shelves[change.kind].revert(change)
        table.strikes.add(Strike(id=entry.number, by=table.number))
        self.entries.append(entry)

    def revert_with_originals(self, entry: Entry) -> None:
        """Reverting a correction brings back the attack that it corrected, which must go too."""
        self.revert(entry)
        for number in sorted((change.id for change in entry.changes if change.kind == "strike"), reverse=True):
            if not self.scene.table.strikes.get(number):
                self.revert_with_originals(stored_entry(self.scene, number))


def _take_back(scene: Scene, entry: Entry, action: Undo | FixAttack) -> list[Entry]:
    table = scene.table
    if strike := table.strikes.get(entry.number):
        raise RuleError(f"#{entry.number} was already undone, by #{strike.by}.")
    # Rights are those of the table as it stands, since the rewind may change who is GM.
    before = Scene(Table(table.source), scene.game, scene.caller, scene.dice)
    rewind = _Rewind(scene)
    if isinstance(action, FixAttack):
        rewind.revert_with_originals(entry)
    else:
        rewind.revert(entry)
    later = [each for each in rewind.entries if each.number > entry.number]
    listing = [f"Later entries changed the same things as #{entry.number}:", *(_title(before, each) for each in later)]
    if obstacle := next(filter(None, (_obstacle(before, each) for each in [entry, *later])), ""):
        reason = action.reason if isinstance(action, Undo) else None
        offers = when(before.has_gm, Offer("Ask the GM", AskUndo(entry=entry.number, reason=reason), "primary"))
        advice = [] if offers else ["Its author, or someone with Manage Server, can undo it."]
        raise RuleError("\n".join([*(listing if later else []), obstacle, *advice]), offers)
    if later and (newest := max(each.number for each in later)) > action.through:
        confirmed = action.but(entry=entry.number, through=newest)
        raise Question("\n".join(listing), [Offer(f"Rewind all {len(later) + 1}", confirmed, "danger")])
    if problem := next(problems(table), None):
        raise RuleError(
            f"Too much has changed since: {problem}. Put it right with /gm set, /fight add or /fight remove."
        )
    undone = {each.number for each in rewind.entries}
    for request in table.requests:  # whoever asked for this undo has their answer
        if (
            isinstance(asked := request.choices[0].action and unpack(request.choices[0].action), Undo)
            and asked.entry in undone
        ):
            table.requests.remove(request)
    _report(scene, before.table, rewind.entries)
    return rewind.entries


def _report(scene: Scene, before: Table, entries: Sequence[Entry]) -> None:
    table = scene.table
    if all(entry.outcome.audience == "gm" for entry in entries):
        scene.outcome.audience = "gm"
    for kind, record_id in dict.fromkeys((c.kind, c.id) for entry in entries for c in entry.changes):
        if kind == "request" and (request := table.requests.get(record_id)) and request.place == scene.caller.place:
            scene.offers += request_offers(request)
        old, new = before.creatures.get(record_id), table.creatures.get(record_id)
        if kind != "creature" or old is None or new is None or old.secret or new.secret:
            continue
        if (old.private or new.private) and new.place != scene.caller.place:
            continue
        scene.mention(new)
        if new.foe and old.health != new.health:
            scene.tell(Changed(shown="words", who=new.name, what="", before=old.health, after=new.health))
        scene.change(new, "HP", old.hp, new.hp)
        for stat in new.scores:
            scene.change(new, stat.upper(), old.current(stat), new.current(stat))
        scene.change(new, "", scene.game.statuses[old.status], scene.game.statuses[new.status])
    for fight in table.fights:
        old_fight = before.fights.get(fight.id)
        was_awaited = {creature.id for creature in before.awaited(old_fight)} if old_fight else set()
        if {creature.id for creature in table.awaited(fight)} - was_awaited:
            scene.handovers.append(fight)


def undo(scene: Scene, action: Undo) -> None:
    user = None if scene.is_gm else scene.caller.user
    number = action.entry or _latest(scene, lambda done: not isinstance(done, Undo | AskUndo), user)
    entry = stored_entry(scene, number)
    if entry.outcome.speech and not entry.changes:
        raise RuleError(f"#{number} is a post. Hold or right-click it, choose Apps, then Edit post or Delete post.")
    for later in _take_back(scene, entry, action)[:-1]:
        if later.outcome.audience != "gm":
            scene.note(f"Also undone: {_title(scene, later)}")
    scene.announce(f"Undone: {_title(scene, entry)}")
    if isinstance(unpack(entry.action), Undo):
        restored = [f"#{c.id}" for c in entry.changes if c.kind == "strike" and not scene.table.strikes.get(c.id)]
        scene.announce(f"Restored: {listed(restored)}" if restored else f"Undone: #{number}")
    if action.reason:
        scene.note(f"Why: {action.reason}")


def ask_undo(scene: Scene, action: AskUndo) -> None:
    entry = stored_entry(scene, action.entry)
    if scene.table.strikes.get(entry.number):
        raise RuleError(f"#{entry.number} has been undone already.")
    scene.announce(f"Undo {_title(scene, entry)}?")
    choices = [choice("Undo it", Undo(entry=entry.number, reason=action.reason)), choice("It stands")]
    ask(
        scene,
        f"A player asks the GM to undo #{entry.number}{f': {action.reason}' if action.reason else '.'}",
        choices,
        for_gm=True,
    )


def fix_attack(scene: Scene, action: FixAttack) -> None:
    entry = stored_entry(scene, action.entry or _latest(scene, lambda done: isinstance(done, Attack), None))
    attack = unpack(entry.action)
    if not isinstance(attack, Attack):
        raise RuleError(f"#{entry.number} is not an attack. Use /undo instead.")
    if action.target is action.mode is None:
        raise RuleError("Give the right target, the right mode, or both.")
    scene.note(f"Corrects #{entry.number}. Rolls that still apply are kept.")
    original = min(_take_back(scene, entry, action), key=lambda each: each.number)
    scene.kept_rolls = [*original.rolls, *entry.rolls]
    scene.outcome.say = entry.outcome.say
    scene.run(
        attack.but(target=action.target or attack.target, mode=action.mode or attack.mode, stamp=None, override=True)
    )


def reveal_secret(scene: Scene, action: Reveal) -> None:
    if action.who is not None:
        group = [creature for creature in group_of(scene, scene.find(action.who)) if creature.secret]
        if not group:
            raise RuleError("That creature is no secret.")
        for creature in group:
            reveal(scene, creature)
        scene.announce(f"Revealed: {names_of(group)}", "bad")
        return
    if action.entry is None:
        raise RuleError("Name a secret foe in who, or give the entry number of a secret roll.")
    entry = stored_entry(scene, action.entry)
    if entry.outcome.audience != "roller":
        raise RuleError(f"#{entry.number} is not a secret roll.")
    scene.outcome = entry.outcome.model_copy(update={"audience": "all"})
    scene.note(f"Revealed from #{entry.number}.")
