"""What a party picks up on the way. Each thing goes to whoever needs it most, so that nobody has to be asked."""

from rules.engine.context import Context
from rules.features.items.fields import item_from_text
from rules.games.gauntlet.characters import STATS
from rules.games.gauntlet.harm import armour_of
from rules.games.gauntlet.run.party import runners
from rules.games.gauntlet.run.scenario import LOCK_BOX, city
from rules.games.gauntlet.saves import LOCKBOXES, empty_weapons, lock_opener, refill_weapons
from rules.mechanics.bags import receive
from rules.model.creature import Creature
from rules.model.effect import Mod
from rules.model.formula import mean_of
from rules.model.item import Item, take_from
from rules.model.run import Run


def find(context: Context, run: Run, what: str) -> None:
    if what == LOCK_BOX:
        search_lock_box(context, run)
        return
    if table := city().tables.get(what):
        what = table[context.roll(f"d{len(table)}", "find").total - 1]
    hand_out(context, run, item_from_text(STATS, what))


def hand_out(context: Context, run: Run, item: Item) -> None:
    def need(runner: Creature) -> tuple[float, int]:
        if item.armour:
            return armour_of(context, runner), runner.hp
        if item.plain_weapon:
            return max((mean_of(own.damage) for own in runner.items if own.plain_weapon), default=0), runner.hp
        return sum(own.quantity for own in runner.items if own.name == item.name), runner.hp

    if party := runners(context.table, run):
        receive(context, context.mention(min(party, key=need)), item)


def gather_spoils(context: Context, run: Run) -> None:
    """Potions and coin are taken. The rest lies there until the party moves on."""
    ground = context.table.ground_of(context.table.scene_in(run.place))
    for item in list(ground.items if ground else ()):
        if ground and item.category in ("drink", "coin"):
            hand_out(context, run, take_from(ground.items, item, item.quantity))
    if not run.refills and any(map(empty_weapons, runners(context.table, run))):
        search_lock_box(context, run)


def search_lock_box(context: Context, run: Run) -> None:
    party = runners(context.table, run)
    noses = [f"{each.name}'s {nose}" for each in party for nose in each.because(Mod.FINDS_AMMO)]
    throw = context.roll("2d6kh1" if noses else "d6", "luck")
    box = LOCKBOXES[throw.total - 1]
    context.report.show_roll(f"Lock-box{f' ({noses[0]})' if noses else ''}", throw, verdict=box)
    refills = 0 if box == "empty" else len(party) if box.endswith("all") else 1
    if box.startswith("locked") and not (opener := lock_opener(context, party)):
        run.locked_refills = refills
        return
    if box.startswith("locked"):
        context.report.note(f"{opener} has it open in a moment.")
    run.refills += refills


def reload(context: Context, run: Run) -> None:
    for runner in runners(context.table, run):
        if run.refills and refill_weapons(context, [runner]):
            run.refills -= 1
