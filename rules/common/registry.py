"""The actions that every game has."""

from rules.actions.base import Action
from rules.actions.belongings import (
    AddItem,
    Drop,
    EditItem,
    Equip,
    Give,
    ImportItems,
    ListItems,
    SetChest,
    Stash,
    Take,
    Trade,
)
from rules.actions.campaign import (
    Answer,
    AskUndo,
    ChangeSetting,
    FixAttack,
    Forget,
    Reveal,
    SetGm,
    ShowRule,
    ShowSettings,
    Undo,
    WithdrawRequest,
)
from rules.actions.combat import Defeat
from rules.actions.creatures import (
    Damage,
    EditCharacter,
    Heal,
    ImportCharacter,
    ListCharacters,
    MakeMonster,
    RemoveMonster,
    RerollMonster,
    Retire,
    SetCondition,
    SetField,
    SetRelation,
    ShowRelations,
    ShowSheet,
    SwitchCharacter,
)
from rules.actions.fights import (
    Away,
    ClearMap,
    EndFight,
    JoinFight,
    LeaveFight,
    Pass,
    PlaceToken,
    SetMap,
    ShowFight,
    ShowMap,
    Skip,
    StartFight,
    TurnMenu,
    TurnScreen,
)
from rules.actions.rolls import AskForRoll, AttackOdds, DiceOdds, RollAgain, RollDice, SaveOdds, Say
from rules.common.board import show_fight, turn_menu, turn_screen
from rules.common.campaign import change_setting, forget, set_gm, show_settings
from rules.common.catalogue import add_item, edit_item, import_items
from rules.common.chances import attack_odds, dice_odds, save_odds
from rules.common.characters import edit_character, list_characters, retire, switch_character
from rules.common.corrections import damage, defeat, heal, set_condition, set_field
from rules.common.fights import end_fight, join_fight, leave_fight, pass_turn, set_away, skip_turn, start_fight
from rules.common.foes import make_monster, remove_monster, reroll_monster
from rules.common.handling import drop, equip, give, set_chest, stash, take, trade
from rules.common.listing import list_items
from rules.common.lookup import show_rule
from rules.common.maps import clear_map, place_token, set_map, show_map
from rules.common.relations import set_relation, show_relations
from rules.common.rolls import ask_for_roll, roll_again, roll_dice
from rules.common.sheets import show_sheet
from rules.common.speech import say
from rules.common.transfer import import_character
from rules.common.undo import ask_undo, fix_attack, reveal_secret, undo
from rules.requests import answer, withdraw_request
from rules.ruleset import Rule, View

COMMON_RULES: dict[type[Action], Rule] = {
    AddItem: add_item,
    Answer: answer,
    AskForRoll: ask_for_roll,
    AskUndo: ask_undo,
    Away: set_away,
    ChangeSetting: change_setting,
    ClearMap: clear_map,
    Damage: damage,
    Defeat: defeat,
    Drop: drop,
    EditCharacter: edit_character,
    EditItem: edit_item,
    EndFight: end_fight,
    Equip: equip,
    FixAttack: fix_attack,
    Forget: forget,
    Give: give,
    Heal: heal,
    ImportCharacter: import_character,
    ImportItems: import_items,
    JoinFight: join_fight,
    LeaveFight: leave_fight,
    MakeMonster: make_monster,
    Pass: pass_turn,
    PlaceToken: place_token,
    RemoveMonster: remove_monster,
    RerollMonster: reroll_monster,
    Retire: retire,
    Reveal: reveal_secret,
    RollAgain: roll_again,
    RollDice: roll_dice,
    Say: say,
    SetChest: set_chest,
    SetCondition: set_condition,
    SetField: set_field,
    SetGm: set_gm,
    SetMap: set_map,
    SetRelation: set_relation,
    Skip: skip_turn,
    StartFight: start_fight,
    Stash: stash,
    SwitchCharacter: switch_character,
    Take: take,
    Trade: trade,
    Undo: undo,
    WithdrawRequest: withdraw_request,
}

COMMON_VIEWS: dict[type[Action], View] = {
    AttackOdds: attack_odds,
    DiceOdds: dice_odds,
    ListCharacters: list_characters,
    ListItems: list_items,
    SaveOdds: save_odds,
    ShowFight: show_fight,
    ShowMap: show_map,
    ShowRelations: show_relations,
    ShowRule: show_rule,
    ShowSettings: show_settings,
    ShowSheet: show_sheet,
    TurnMenu: turn_menu,
    TurnScreen: turn_screen,
}
