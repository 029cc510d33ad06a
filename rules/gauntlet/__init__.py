"""Gauntlet: roll under, never roll to hit, and lose STR when the HP run out."""

from rules import limits
from rules.actions.belongings import Buy, Repair, Sell, ShowShop, Stock
from rules.actions.combat import (
    Act,
    Aid,
    Attack,
    Capture,
    Demotivate,
    Encourage,
    Escape,
    Examine,
    Move,
    Push,
    Rest,
    SpellCost,
    Taunt,
    Use,
)
from rules.actions.creatures import CreateCharacter, EditSheet, GrantLevel, GrantXp, LevelMenu
from rules.actions.rolls import Check, Luck, Refill, Save
from rules.common.registry import COMMON_RULES, COMMON_VIEWS
from rules.creature import Creature
from rules.gauntlet import attacks, characters, harm, manoeuvres, recovery, saves, spells
from rules.gauntlet.settings import AMMO, ARMOUR_VALUE, MANOEUVRES, SPELL_FAILURE
from rules.ruleset import Ruleset
from rules.settings import SHARED_SETTINGS
from rules.topics import load_topics

_NO_SHOPS = "Hand things over with /item give or /item trade."
_NO_LEVELS = "Characters grow by what they find: /item add."

GAUNTLET = Ruleset(
    name="gauntlet",
    title="Gauntlet",
    rules={
        **COMMON_RULES,
        Aid: recovery.aid,
        Attack: attacks.attack,
        Capture: manoeuvres.capture,
        Check: saves.save,
        CreateCharacter: characters.create_character,
        Escape: manoeuvres.escape,
        Luck: saves.luck,
        Move: manoeuvres.move,
        Push: manoeuvres.push,
        Refill: saves.refill,
        Rest: recovery.rest,
        Save: saves.save,
        SpellCost: spells.spell_cost,
        Taunt: manoeuvres.taunt,
        Use: recovery.use,
    },
    views=COMMON_VIEWS,
    instead={
        Act: "Describe it with /say, and /roll save if it is risky. A captor lets go with /escape.",
        Demotivate: "The nearest thing is /taunt.",
        Encourage: "The nearest thing is /attack with mode enhanced, if the GM agrees.",
        Examine: "Looking needs no roll: ask the GM with /say.",
        EditSheet: "Use /gm set.",
        Repair: "Nothing wears out. /roll luck with lockbox finds ammo.",
        **dict.fromkeys((Buy, Sell, Stock, ShowShop), _NO_SHOPS),
        **dict.fromkeys((GrantXp, GrantLevel, LevelMenu), _NO_LEVELS),
    },
    settings=(ARMOUR_VALUE, AMMO, SPELL_FAILURE, MANOEUVRES, *SHARED_SETTINGS),
    topics=load_topics(__name__),
    catalogue=characters.CATALOGUE,
    stats=characters.STATS,
    modes=("enhanced", "impaired"),
    suggestions={"kin": characters.KIN},
    numbers=("max_str", "max_dex", "max_wil", "armour"),
    statuses={"up": "up", "dying": "bleeding", "stable": "stable", "dead": "dead"},
    bag_slots=limits.SLOTS,
    stat_value=Creature.score,
    sheet=characters.sheet,
    rolls_strength=lambda given: "str" not in given,
    costs=("main",),
    initiative=None,
    turn_order=lambda campaign: "sides",
    main_ends_turn=lambda campaign: True,
    turn_menu=manoeuvres.turn_menu,
    hurt=harm.hurt,
    heal=harm.heal,
    reckon=harm.reckon,
)
