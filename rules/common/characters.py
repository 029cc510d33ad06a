"""Characters: joining the table, being edited, and leaving it."""

import re
from collections.abc import Collection, Iterable

from rules import limits
from rules.actions.base import Offer
from rules.actions.creatures import EditCharacter, ListCharacters, Retire, ShowSheet, SwitchCharacter
from rules.common.sheets import summary
from rules.conditions import withdraw
from rules.creature import Creature, creature_name
from rules.errors import Blank, FormNeeded, RuleError
from rules.names import exactly, fold
from rules.page import Page
from rules.scene import Scene
from rules.seat import NEW_CHARACTER, PARTY
from rules.text import listed, quoted

UPLOADED = "upload:"
PORTRAIT = re.compile(rf"https://[\w-]+(\.[\w-]+)+(/[!-~]*)?|{UPLOADED}\w+", re.ASCII)
RESERVED = (PARTY, "ground", "the ground", "catalogue")


def claim_name(scene: Scene, name: str, creature: Creature | None = None) -> None:
    if fold(name) in RESERVED:
        raise RuleError(f"{quoted(name)} has a meaning in commands. Choose another name.")
    holder = exactly(name, scene.table.creatures, creature_name)
    if holder is None or holder is creature:
        return
    if scene.known([holder]):
        raise RuleError(f"There is already a {holder.name} here. Choose another name.")
    displace(scene, name)


def displace(scene: Scene, name: str) -> None:
    """Rename whoever has this name in secret, since a refusal or a skipped number would give them away."""
    if holder := exactly(name, scene.table.creatures, creature_name):
        [holder.name] = numbered_names(scene, re.sub(r" [0-9]+$", "", holder.name), 1, past_secrets=True)


def numbered_names(scene: Scene, stem: str, count: int, *, past_secrets: bool) -> list[str]:
    """Names that go on from those in use, so that Rat 2 stays Rat 2."""
    numbered = re.compile(rf"{re.escape(fold(stem))}(?: ([0-9]{{1,6}}))?")
    everyone = (
        c for c in (*scene.table.creatures, *scene.table.creatures.recently_gone()) if past_secrets or not c.secret
    )
    used = [int(found[1] or 1) for creature in everyone if (found := numbered.fullmatch(fold(creature.name)))]
    if count == 1 and not used and fold(stem) not in RESERVED:
        return [stem]
    return [f"{stem} {max(used, default=0) + number}" for number in range(1, count + 1)]


def make_room(scene: Scene, name: str, owner: int) -> None:
    """Everything that could refuse a new character, to be called before any die is rolled."""
    claim_name(scene, name)
    if len(scene.table.characters(owner)) >= limits.CHARACTERS_PER_MEMBER:
        raise RuleError(f"One member can have {limits.CHARACTERS_PER_MEMBER} characters. /character retire one first.")
    if len(scene.table.characters()) >= limits.CHARACTERS:
        raise RuleError(f"A campaign holds {limits.CHARACTERS} characters. /character retire one first.")


def only_fields(scene: Scene, fields: Iterable[str], allowed: Collection[str], hint: str = "") -> None:
    if extra := [name for name in fields if name not in allowed]:
        raise RuleError(f"{scene.game.title} has no use for {listed(extra)} here. {hint}".strip())


def enrol(scene: Scene, character: Creature, owner: int) -> None:
    character.owner, character.place = owner, scene.caller.place
    scene.mention(scene.table.creatures.add(character))
    member = scene.table.member(owner)
    member.active, member.rolled, member.away = character.id, member.rolled + 1, False
    scene.note(f"Character number {member.rolled} for this player.")
    if fight := scene.table.fight_in(scene.caller.place):
        scene.joining.append((character, fight))
    scene.offer("Sheet", ShowSheet(who=character.ref), primary=True)


def switch_character(scene: Scene, action: SwitchCharacter) -> None:
    own = scene.table.characters(scene.caller.user)
    if action.who is None and own:
        character = scene.mention(scene.choose("Play as whom?", "who", [(c.name, c.ref, c) for c in own]))
    else:
        character = scene.actor()
    if character.owner != scene.caller.user:
        raise RuleError(f"{character.name} is not your character. Act as them with the who option instead.")
    scene.table.member(scene.caller.user).active = character.id
    scene.announce(f"Now playing {character.name}")


def retire(scene: Scene, action: Retire) -> None:
    character = scene.actor()
    if character.kind != "character":
        raise RuleError(f"{character.name} is not a player's character. Use /gm remove.")
    scene.announce(f"{character.name} retires")
    take_out_of_play(scene, character)


def take_out_of_play(scene: Scene, creature: Creature) -> None:
    withdraw(scene, creature)
    creature.retired = True
    scene.fallen.append(creature)


def edit_character(scene: Scene, action: EditCharacter) -> None:
    creature = scene.actor()
    if action.name is action.notes is action.portrait is None:
        blanks = [
            Blank("name", "Name", creature.name, required=True, length=limits.NAME),
            Blank("notes", "Notes", creature.notes, length=limits.NOTES),
            Blank("portrait", "Portrait (an https address)", creature.portrait, length=limits.NOTES),
        ]
        raise FormNeeded(f"Edit {creature.name}", action.but(who=creature.ref), blanks)
    if action.portrait and not PORTRAIT.fullmatch(action.portrait):
        raise RuleError("A portrait is an https address. To upload a picture, use the image option.")
    if action.portrait and re.match(r"https://(cdn|media)\.discordapp\.\w+/(ephemeral-)?attachments/", action.portrait):
        raise RuleError("Links to Discord attachments expire. Upload the picture with the image option instead.")
    scene.announce(f"{creature.name} is edited")
    if action.name and action.name != creature.name:
        claim_name(scene, action.name, creature)
        scene.announce(f"{creature.name} is now called {action.name}")
        creature.name = action.name
    if action.notes not in (None, creature.notes):
        creature.notes = action.notes or ""
        scene.note("The notes have changed.", creature)
    if action.portrait not in (None, creature.portrait):
        creature.portrait = action.portrait or ""
        scene.note("The portrait has changed.")
    scene.offer("Sheet", ShowSheet(who=creature.ref))


def list_characters(scene: Scene, query: ListCharacters) -> Page:
    def line(creature: Creature) -> str:
        return f"{'▶ ' if creature is scene.own_character() else ''}{summary(scene, creature, public=False)}"

    user, everyone = scene.caller.user, scene.known()
    own = scene.table.characters(user)
    page = Page("Who is here", [] if own else ["You have no living character."], offers=[NEW_CHARACTER])
    page.sections = {
        "Yours": [line(c) for c in own],
        "The rest of the party": [line(c) for c in everyone if not c.foe and c.owner != user],
        "Foes": [line(c) for c in everyone if c.foe],
        "Yours, lately gone": [
            f"{c.name} ({c.helpless})" for c in scene.table.creatures.recently_gone() if c.owner == user
        ],
    }
    page.offers += [Offer(f"Play {c.name}", SwitchCharacter(who=c.ref)) for c in own if c is not scene.own_character()]
    return page
