"""The actions that every game has."""

from typing import Any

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
from rules.actions.combat import Attack, Defeat, Hazard, Use
from rules.actions.creatures import (
    BringCharacters,
    Damage,
    EditCharacter,
    GiveCharacter,
    Heal,
    ImportCharacter,
    ListCharacters,
    MakeMonster,
    RemoveMonster,
    RerollMonster,
    Retire,
    ReviewCharacter,
    RollMenu,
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
    Declare,
    EndFight,
    JoinFight,
    LeaveFight,
    Pass,
    PlaceToken,
    PlayOn,
    SetFoes,
    SetMap,
    SetOrders,
    ShowFight,
    ShowMap,
    ShowOrders,
    Skip,
    StartFight,
    TurnMenu,
    TurnScreen,
)
from rules.actions.preparation import (
    ImportFoes,
    ListEncounters,
    RemoveEncounter,
    RemoveSavedFoe,
    RunEncounter,
    SaveEncounter,
    SaveFoe,
    ShowBestiary,
)
from rules.actions.rolls import (
    AskForRoll,
    AttackOdds,
    DiceOdds,
    RollAgain,
    RollDice,
    RollForTheRest,
    SaveOdds,
    Say,
    ShowAnswers,
)
from rules.actions.story import (
    AddNote,
    CloseScene,
    EditNote,
    ListNotes,
    OpenScene,
    RemoveNote,
    ShowNote,
    ShowScene,
    TickOff,
    YourMove,
)
from rules.core.action import Action
from rules.engine.ruleset import Rule, View, handles
from rules.features.campaign.answers import answer, withdraw_request
from rules.features.campaign.management import change_setting, forget, set_gm, show_settings
from rules.features.campaign.revealing import reveal_secret
from rules.features.campaign.transfer import bring_characters, import_character, review_character
from rules.features.campaign.undo import ask_undo, fix_attack, undo
from rules.features.creatures.characters import edit_character, list_characters, retire, switch_character
from rules.features.creatures.corrections import damage, heal, set_condition, set_field
from rules.features.creatures.foes import make_monster, remove_monster, reroll_monster
from rules.features.creatures.giving import give_character
from rules.features.creatures.sheets import roll_menu, show_sheet
from rules.features.fights.automatic import play_on
from rules.features.fights.board import show_fight, turn_menu, turn_screen
from rules.features.fights.maps import clear_map, place_token, set_map, show_map
from rules.features.fights.orders import declare, set_away, set_orders, show_orders
from rules.features.fights.running import (
    defeat,
    end_fight,
    join_fight,
    leave_fight,
    pass_turn,
    set_foes,
    skip_turn,
    start_fight,
)
from rules.features.items.attacking import attack
from rules.features.items.catalogue import add_item, edit_item, import_items
from rules.features.items.handling import drop, equip, give, set_chest, stash, take, trade
from rules.features.items.listing import list_items
from rules.features.items.using import hazard, use
from rules.features.preparation.bestiary import import_foes, remove_saved_foe, save_foe, show_bestiary
from rules.features.preparation.encounters import list_encounters, remove_encounter, run_encounter, save_encounter
from rules.features.rolls.asked import ask_for_roll, roll_for_the_rest, show_answers
from rules.features.rolls.odds import attack_odds, dice_odds, save_odds
from rules.features.rolls.plain import roll_again, roll_dice
from rules.features.rulebook.lookup import show_rule
from rules.features.story.notebook import list_notes, show_note
from rules.features.story.notes import add_note, edit_note, remove_note, tick_off
from rules.features.story.relations import set_relation, show_relations
from rules.features.story.scenes import close_scene, open_scene, show_scene, your_move
from rules.features.story.speech import say

SHARED_RULES: dict[type[Action], Rule[Any]] = dict(
    [
        handles(AddItem, add_item),
        handles(Declare, declare),
        handles(PlayOn, play_on),
        handles(SetFoes, set_foes),
        handles(SetOrders, set_orders),
        handles(Attack, attack),
        handles(Hazard, hazard),
        handles(Use, use),
        handles(Answer, answer),
        handles(AskForRoll, ask_for_roll),
        handles(AskUndo, ask_undo),
        handles(Away, set_away),
        handles(BringCharacters, bring_characters),
        handles(ChangeSetting, change_setting),
        handles(ClearMap, clear_map),
        handles(Damage, damage),
        handles(Defeat, defeat),
        handles(Drop, drop),
        handles(EditCharacter, edit_character),
        handles(EditItem, edit_item),
        handles(EndFight, end_fight),
        handles(Equip, equip),
        handles(FixAttack, fix_attack),
        handles(Forget, forget),
        handles(Give, give),
        handles(GiveCharacter, give_character),
        handles(Heal, heal),
        handles(ImportCharacter, import_character),
        handles(ImportItems, import_items),
        handles(JoinFight, join_fight),
        handles(LeaveFight, leave_fight),
        handles(MakeMonster, make_monster),
        handles(Pass, pass_turn),
        handles(PlaceToken, place_token),
        handles(RemoveMonster, remove_monster),
        handles(RerollMonster, reroll_monster),
        handles(Retire, retire),
        handles(Reveal, reveal_secret),
        handles(RollAgain, roll_again),
        handles(RollDice, roll_dice),
        handles(RollForTheRest, roll_for_the_rest),
        handles(ImportFoes, import_foes),
        handles(RemoveEncounter, remove_encounter),
        handles(RemoveSavedFoe, remove_saved_foe),
        handles(RunEncounter, run_encounter),
        handles(SaveEncounter, save_encounter),
        handles(SaveFoe, save_foe),
        handles(AddNote, add_note),
        handles(CloseScene, close_scene),
        handles(EditNote, edit_note),
        handles(OpenScene, open_scene),
        handles(RemoveNote, remove_note),
        handles(TickOff, tick_off),
        handles(YourMove, your_move),
        handles(Say, say),
        handles(SetChest, set_chest),
        handles(SetCondition, set_condition),
        handles(SetField, set_field),
        handles(SetGm, set_gm),
        handles(SetMap, set_map),
        handles(SetRelation, set_relation),
        handles(Skip, skip_turn),
        handles(StartFight, start_fight),
        handles(Stash, stash),
        handles(SwitchCharacter, switch_character),
        handles(Take, take),
        handles(Trade, trade),
        handles(Undo, undo),
        handles(WithdrawRequest, withdraw_request),
    ]
)

SHARED_VIEWS: dict[type[Action], View[Any]] = dict(
    [
        handles(AttackOdds, attack_odds),
        handles(DiceOdds, dice_odds),
        handles(ListCharacters, list_characters),
        handles(ListEncounters, list_encounters),
        handles(ListItems, list_items),
        handles(ListNotes, list_notes),
        handles(ShowNote, show_note),
        handles(ShowScene, show_scene),
        handles(ShowBestiary, show_bestiary),
        handles(RollMenu, roll_menu),
        handles(SaveOdds, save_odds),
        handles(ShowAnswers, show_answers),
        handles(ShowFight, show_fight),
        handles(ShowMap, show_map),
        handles(ShowOrders, show_orders),
        handles(ShowRelations, show_relations),
        handles(ShowRule, show_rule),
        handles(ShowSettings, show_settings),
        handles(ReviewCharacter, review_character),
        handles(ShowSheet, show_sheet),
        handles(TurnMenu, turn_menu),
        handles(TurnScreen, turn_screen),
    ]
)
