"""The d20 game: roll high against a number, with a main action, a bonus action and a reaction each round."""

from typing import get_args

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
    HitWall,
    Move,
    Push,
    Rest,
    Taunt,
    Use,
)
from rules.actions.creatures import CreateCharacter, EditSheet, GrantLevel, GrantXp, LevelMenu, SpendPoint, TakeReward
from rules.actions.rolls import Check, Luck, Save
from rules.common.registry import COMMON_RULES, COMMON_VIEWS
from rules.d20 import acts, attacks, characters, checks, grapples, harm, levels, movement, recovery, shops, words
from rules.d20.distances import require_touch
from rules.d20.settings import CAPTURE_DAMAGE, CRIT, DEFAULT_DC, KO_BONUS, RATIONS, TURN_ENDS, TURN_ORDER, WEAR
from rules.item import Cost, Part
from rules.ruleset import Ruleset
from rules.settings import SHARED_SETTINGS
from rules.topics import load_topics

D20 = Ruleset(
    name="d20",
    title="d20",
    rules={
        **COMMON_RULES,
        Act: acts.act,
        Aid: recovery.aid,
        Attack: attacks.attack,
        Buy: shops.buy,
        Capture: grapples.capture,
        Check: checks.test,
        CreateCharacter: characters.create_character,
        Demotivate: words.demotivate,
        EditSheet: characters.edit_sheet,
        Encourage: words.encourage,
        Escape: grapples.escape,
        Examine: acts.examine,
        GrantLevel: levels.grant_level,
        GrantXp: levels.grant_xp,
        HitWall: grapples.hit_wall,
        Luck: checks.luck,
        Move: movement.move,
        Push: grapples.push,
        Repair: shops.repair,
        Rest: recovery.rest,
        Save: checks.test,
        Sell: shops.sell,
        SpendPoint: levels.spend_point,
        Stock: shops.stock,
        TakeReward: levels.take_reward,
        Taunt: words.taunt,
        Use: recovery.use,
    },
    views={**COMMON_VIEWS, LevelMenu: levels.level_menu, ShowShop: shops.show_shop},
    instead={},
    settings=(DEFAULT_DC, CRIT, TURN_ORDER, TURN_ENDS, KO_BONUS, CAPTURE_DAMAGE, WEAR, RATIONS, *SHARED_SETTINGS),
    topics=load_topics(__name__),
    catalogue=characters.CATALOGUE,
    stats=characters.STATS,
    modes=("advantage", "disadvantage"),
    suggestions={
        "action": list(acts.ACTS),
        "part": get_args(Part),
        "weapon": [item.name for item in characters.CATALOGUE if item.attacks],
    },
    numbers=("ac", "speed", "slots", "injury", "points", "attack", "range"),
    statuses={"up": "up", "dying": "knocked out", "stable": "out cold", "dead": "dead"},
    bag_slots=10,
    stat_value=checks.bonus,
    sheet=characters.sheet,
    rolls_strength=lambda given: "str" not in given and "hp" not in given,
    costs=get_args(Cost),
    initiative="d20",
    turn_order=TURN_ORDER.of,
    main_ends_turn=lambda campaign: TURN_ENDS.of(campaign) == "main",
    turn_menu=acts.turn_menu,
    hurt=harm.strike,
    heal=harm.heal,
    reckon=harm.reckon,
    require_touch=require_touch,
    begin_turn=harm.ko_save,
    leave_fight=harm.finish_ko_saves,
)
