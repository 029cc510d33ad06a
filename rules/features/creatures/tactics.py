"""The table that turns a monster's STR and HP into a tactic, for the games that roll their monsters on it."""

from rules.core.data_files import read_data
from rules.engine.context import Context
from rules.model.creature import Creature
from rules.model.outcome import Rolled

_TACTICS = read_data("rules.features.creatures", "tactics.toml")
ENDURE = _TACTICS["rows"][-1]["tactics"][-1]


def tactic(strength: int, hp: int) -> str:
    """Numbers past the table's edge take its last row or column."""
    row = next((row for row in _TACTICS["rows"] if strength <= row["str"]), _TACTICS["rows"][-1])
    return str(row["tactics"][sum(hp > top for top in _TACTICS["hp"][:-1])])


def roll_on_the_table(context: Context, monster: Creature, *, strength: bool, hp: bool) -> None:
    if strength:
        throw = context.roll("3d6", "monster STR")
        context.report.add(Rolled(label="STR", working=throw.working, total=throw.total), monster)
        monster.scores["str"], monster.lost = throw.total, {}
    if hp:
        throw = context.roll("2d6", "monster HP")
        context.report.add(Rolled(label="HP", working=throw.working, total=throw.total), monster)
        monster.hp = monster.base_hp = throw.total
    monster.tactic = tactic(monster.scores["str"], monster.base_hp)
