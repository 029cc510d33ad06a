"""XP, levels, and spending what they give."""

from rules import limits
from rules.actions.base import Offer
from rules.actions.creatures import EditSheet, GrantLevel, GrantXp, LevelMenu, SpendPoint, TakeReward
from rules.bags import receive
from rules.common.corrections import names_of, subjects
from rules.common.item_fields import build_item
from rules.common.sheets import item_line
from rules.creature import Creature
from rules.errors import Blank, FormNeeded, RuleError
from rules.item import Item, item_name
from rules.names import pick
from rules.page import Page
from rules.scene import Scene
from rules.text import counted, listed, signed
from rules.topics import read_data

_LEVELS = {int(level): gives for level, gives in read_data("rules.d20", "levels.toml").items()}


def grant_xp(scene: Scene, action: GrantXp) -> None:
    characters = subjects(scene, action.who)
    for character in characters:
        scene.change(character, "XP", character.xp, max(0, character.xp + action.amount))
        character.xp = max(0, character.xp + action.amount)
    scene.announce(f"{signed(action.amount)} XP for {names_of(characters)}", "good")


def grant_level(scene: Scene, action: GrantLevel) -> None:
    characters = subjects(scene, action.who)
    rising = [c for c in characters if c.level < (action.to or max(_LEVELS))]
    if not rising:
        raise RuleError(f"{characters[0].name} is already level {characters[0].level}. /undo takes a level back.")
    for character in rising:
        level = action.to or character.level + 1
        for gives in (_LEVELS[each] for each in range(character.level + 1, level + 1)):
            character.points += gives["points"]
            character.rewards += gives.get("rewards", [])
        scene.change(character, "level", character.level, level)
        character.level = level
        scene.note(f"{character.name} has {_unspent(character)}.", character)
        scene.pings += [character.owner] if character.owner else []
    scene.announce(f"A new level for {names_of(rising)}", "good")
    scene.offer("Spend rewards", LevelMenu(who=rising[0].ref if len(characters) == 1 else None), primary=True)


def _unspent(character: Creature) -> str:
    return f"{counted(character.points, 'stat point')} and {counted(len(character.rewards), 'choice')} to spend"


def level_menu(scene: Scene, query: LevelMenu) -> Page:
    """Stat points first, then each choice in the order that it was earned."""
    character = scene.actor()
    page = Page(f"{character.name}, level {character.level}", [f"{_unspent(character).capitalize()}."], menu=True)
    if character.points:
        page.lines.append("Each point raises a score by one, and two make a bonus.")
        page.offers += [
            Offer(
                f"{stat.upper()} {score} → {score + 1}", SpendPoint(who=character.ref, stat=stat, left=character.points)
            )
            for stat, score in ((stat, character.scores[stat]) for stat in scene.game.stats)
        ]
    for alternatives in character.rewards[:1]:
        page.lines.append(f"Next choice: {listed(alternatives, 'or')}. A skill point improves an ability.")
        take = TakeReward(who=character.ref, reward="feat", left=len(character.rewards))
        labels = {"feat": "New feat", "ability": "New ability", "skill point": "Improve an ability"}
        page.offers += [Offer(labels[reward], take.but(reward=reward), "primary") for reward in alternatives]
    if not page.offers:
        page.lines = ["Nothing is left to spend. The GM grants levels with /gm level."]
    return page


def spend_point(scene: Scene, action: SpendPoint) -> None:
    character, stat = scene.actor(), scene.stat(action.stat)
    if not character.points or character.points != action.left:
        raise RuleError("That menu is out of date.", [Offer("Open it again", LevelMenu(who=character.ref))])
    character.points -= 1
    character.scores[stat] += 1
    scene.change(character, stat.upper(), character.scores[stat] - 1, character.scores[stat])
    scene.announce(f"{character.name} raises {stat.upper()}", "good")
    scene.then = LevelMenu(who=character.ref)


def take_reward(scene: Scene, action: TakeReward) -> None:
    character = scene.actor()
    if len(character.rewards) != action.left or action.reward not in character.rewards[0]:
        raise RuleError("That menu is out of date.", [Offer("Open it again", LevelMenu(who=character.ref))])
    del character.rewards[0]
    if action.reward == "skill point":
        _improve(scene, character, action.name)
    elif action.name is None:
        raise FormNeeded(f"A new {action.reward}", action, _talent_blanks(action.reward))
    else:
        talent = build_item(scene.game.stats, Item(name=action.name), {**action.fields, "category": action.reward})
        receive(scene, character, talent)
        scene.announce(f"{character.name} gains the {action.reward} {talent.name}", "good")
        scene.note(f"Declared: {item_line(talent, full=True)}", character)
    scene.then = LevelMenu(who=character.ref)


def _improve(scene: Scene, character: Creature, name: str | None) -> None:
    abilities = [item for item in character.items if item.category == "ability"]
    if not abilities:
        raise RuleError(
            f"{character.name} has no ability to improve.", [Offer("Name some", EditSheet(who=character.ref))]
        )
    if name is None:
        ability = scene.choose("Improve which?", "name", [(item.name, item.name, item) for item in abilities])
    else:
        ability = pick(name, abilities, f"{character.name} has no ability called {{}}.", item_name)
    ability.rank += 1
    scene.change(character, f"{ability.name} rank", ability.rank - 1, ability.rank)
    scene.announce(f"{character.name} improves {ability.name}", "good")


def _talent_blanks(reward: str) -> list[Blank]:
    blanks = [Blank("name", "Name", required=True, length=limits.NAME), Blank("text", "What it does")]
    if reward == "ability":
        blanks.append(
            Blank("details", "Dice and uses per rest", hint="damage 2d6, type fire, range 6, uses 2; or heal d8")
        )
    blanks.append(Blank("effect", "Modifiers", hint="attack +1, resist fire, main action as bonus"))
    if reward == "feat":
        blanks.append(Blank("requires", "For a combination: the feats that it needs"))
    return blanks
