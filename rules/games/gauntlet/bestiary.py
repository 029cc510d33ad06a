"""The three hated foes, and what each of them makes of the twelve tactics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from rules.core import limits
from rules.core.data_files import read_data
from rules.core.names import is_named
from rules.features.creatures.fields import IMMUNE
from rules.features.creatures.tactics import TACTICS, Tactic
from rules.games.gauntlet.characters import STATS, TACTICS_TABLE
from rules.mechanics.spawning import blank_monster
from rules.model.creature import Creature

_DATA = read_data("rules.games.gauntlet", "bestiary.toml")


@dataclass(frozen=True)
class HatedFoe:
    name: str
    also: Sequence[str] = ()
    immune: str = ""  # what its enduring monster in the bestiary shrugs off
    colour: Mapping[str, str] = field(default_factory=dict)
    monsters: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def dress(self, monster: Creature, tactic: Tactic) -> None:
        """Give a monster the name, the attack and the looks that go with its tactic."""
        usual = _DATA["tactics"][tactic.name]
        made_up = f"{self.name.removesuffix('s')[: limits.NAME // 2]} {usual['role']}"
        name, attack, monster.notes = self.monsters.get(tactic.name, (made_up[0].upper() + made_up[1:], "Attack", ""))
        monster.name, monster.items[0].name, monster.items[0].damage = name, attack, usual["damage"]


HATED_FOES = [HatedFoe(**fields) for fields in _DATA["hated"]]


def hated_foe(name: str) -> HatedFoe:
    """One of the three, or else one that is only a name."""
    return next((foe for foe in HATED_FOES if is_named(name, [foe.name, *foe.also])), HatedFoe(name))


@cache
def starter_bestiary() -> list[Creature]:
    return [_monster(foe, tactic) for foe in HATED_FOES for tactic in TACTICS]


def _monster(foe: HatedFoe, tactic: Tactic) -> Creature:
    usual = _DATA["tactics"][tactic.name]
    monster = blank_monster(STATS, "")
    monster.scores["str"] = usual["str"]
    monster.hp = monster.base_hp = usual["hp"]
    TACTICS_TABLE.give(monster, tactic, whole=True)
    foe.dress(monster, tactic)
    if tactic is TACTICS[-1]:
        IMMUNE.write(monster, foe.immune)
    return monster
