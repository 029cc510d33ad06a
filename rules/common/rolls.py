"""Plain dice, luck, rolls that the GM asks for, and speaking with rolls inside."""

import re

from rules import limits
from rules.actions.base import Action, Offer, unpack
from rules.actions.rolls import AskForRoll, Check, Luck, RollAgain, RollDice, Save, SaveOdds, Say
from rules.creature import Creature, creature_name
from rules.dice import Roll, roll
from rules.dice.exact import single_line
from rules.errors import Blank, FormNeeded, RuleError
from rules.journal import Throw
from rules.names import exactly
from rules.outcome import Noted, Outcome, Rolled, Speech, Tone
from rules.requests import ask, choice
from rules.scene import Scene
from rules.seat import NEW_CHARACTER, PARTY
from rules.targets import reveal
from rules.text import clean_name, clean_text, listed, within

INLINE_ROLL = re.compile(r"\[\[(.+?)\]\](?!\])")
_MOST_INLINE = 10
_LUCK = ("very bad", "bad", "bad", "mixed", "good", "very good")


def dice_outcome(result: Roll, name: str = "") -> Outcome:
    totals = ", ".join(map(str, result.totals))
    verdicts = {each.passed for each in result.results}
    headline = f"{result.comment[: limits.NAME * 2]}: {totals}" if result.comment else totals
    outcome = Outcome(headline=f"{name} rolls {headline}" if name else f"Rolled {headline}")
    if verdicts in ({True}, {False}):
        outcome.tone = "good" if True in verdicts else "bad"
    for each in result.results:
        verdict = "" if each.passed is None else "PASS" if each.passed else "FAIL"
        outcome.events.append(
            Rolled(label="", working=each.working, total=each.total, against=each.against, verdict=verdict)
        )
    if len(result.comment) > limits.NAME * 2:
        outcome.events.append(Noted(text=result.comment))
    return outcome


def roller(scene: Scene) -> Creature | None:
    """Who a roll that needs no character is made as, if anyone."""
    own = scene.own_character()
    return scene.actor() if scene.action.who or (own and not own.gone) else None


def keep_secret(scene: Scene, secret: bool) -> None:
    if secret:
        scene.outcome.audience = "roller"


def roll_dice(scene: Scene, action: RollDice) -> None:
    actor = roller(scene)
    result = roll(action.dice, scene.dice, stats=scene.stats_of(actor))
    scene.rolls += [Throw(purpose="dice", dice="", total=total, working="") for total in result.totals]
    told = dice_outcome(result, actor.name if actor else "")
    scene.announce(told.headline, told.tone)
    for event in told.events:
        if isinstance(event, Rolled):
            event.by_foe = bool(actor and actor.foe)
        scene.tell(event)
    keep_secret(scene, action.secret)
    scene.offer("Roll again", RollAgain(entry=scene.table.number))


def roll_again(scene: Scene, action: RollAgain) -> None:
    entry = scene.table.source.entry(action.entry)
    if entry is None or entry.user != scene.caller.user or not isinstance(first := unpack(entry.action), RollDice):
        raise RuleError("That was someone else's roll. Make your own with /r.")
    scene.run(first)


def roll_luck(scene: Scene, action: Luck) -> int:
    actor = roller(scene)
    throw = scene.roll("d6", "luck")
    scene.show_roll("Luck", throw)
    tone: Tone = "bad" if throw.total < 4 else "plain" if throw.total == 4 else "good"
    whose = f"{actor.name}'s luck" if actor else "Luck"
    scene.announce(f"{whose}: {_LUCK[throw.total - 1]}", tone)
    keep_secret(scene, action.secret)
    return throw.total


def ask_for_roll(scene: Scene, action: AskForRoll) -> None:
    creatures = scene.find_all(action.who or PARTY)
    if any(creature.secret for creature in creatures):
        raise RuleError("A secret foe cannot be asked in public. Roll for it with /roll save.")
    wanted: Action
    if action.roll == "luck":
        wanted, what = Luck(secret=action.secret), "luck roll"
    elif action.stat is None:
        raise RuleError(f"Say which stat the {action.roll} uses: {listed(scene.game.stats, 'or')}.")
    else:
        stat = scene.stat(action.stat)
        kind = Save if action.roll == "save" else Check
        wanted = kind(stat=stat, dc=action.dc, mode=action.mode, secret=action.secret)
        what = f"{stat.upper()} {action.roll}{f' against DC {action.dc}' if action.dc else ''}"
        # Better for the GM to hear of a bad option now than for each player to be refused tomorrow.
        scene.view(SaveOdds(who=creatures[0].ref, stat=stat, dc=action.dc, mode=action.mode))
        scene.action = action
    scene.announce(f"{what[0].upper()}{what[1:]}, please")
    choices = [choice(c.name, wanted.but(who=c.ref), c.owner) for c in creatures]
    ask(scene, f"{what}: {action.stakes}" if action.stakes else f"The GM asks for this {what}.", choices, each=True)
    scene.note(f"Still to answer: {listed(creature.name for creature in creatures)}.")


def say(scene: Scene, action: Say) -> None:
    speaker, name = _speaker(scene, action)
    if not action.text:
        blank = Blank(
            "text",
            "What they say and do",
            hint="Rolls go in double brackets: [[d20+2]]",
            required=True,
            length=limits.SPEECH,
        )
        raise FormNeeded(f"Speak as {name}", action, [blank])
    expressions = INLINE_ROLL.findall(action.text)
    within(len(expressions), "The number of rolls in one post", 0, _MOST_INLINE)
    stats = scene.stats_of(speaker)
    for expression in expressions:
        single_line(expression, stats)
    if speaker:
        reveal(scene, speaker)
    for expression in expressions:
        result = roll(expression, scene.dice, stats=stats)
        scene.rolls.append(Throw(purpose="inline", dice=expression, total=result.totals[0], working=""))
        event = dice_outcome(result).events[0]
        scene.tell(event.model_copy(update={"label": result.comment, "by_foe": bool(speaker and speaker.foe)}))
    scene.announce(f"{name} speaks")
    scene.outcome.speech = Speech(name=name, text=action.text, portrait=speaker.portrait if speaker else "")
    scene.action = action.but(text=None)  # the journal has it once, in the outcome, where edits go


def _speaker(scene: Scene, action: Say) -> tuple[Creature | None, str]:
    if action.who is None and scene.is_gm and not scene.table.characters(scene.caller.user):
        return None, "Narrator"
    if action.who and scene.runs_table and not exactly(action.who, scene.known(), creature_name):
        if party := exactly(action.who, (p for p in scene.table.parties if not p.creature), lambda p: p.name):
            return None, party.name
        if action.override:
            return None, clean_name(action.who)
        try:
            scene.look_up(action.who)
        except RuleError as error:
            raise RuleError(str(error), [Offer("Use that name anyway", action.but(override=True))]) from error
    speaker = scene.subject(action.who)
    scene.require_control(speaker)
    if speaker.owner == scene.caller.user:
        scene.come_back(scene.caller.user)
    return speaker, speaker.name


def reworded(speech: Speech, text: str) -> Speech:
    """New words for a post. Its rolls stay, in the same order."""
    text = clean_text(text, "a post", limits.SPEECH)
    if INLINE_ROLL.findall(text) != INLINE_ROLL.findall(speech.text):
        raise RuleError("An edit cannot add, drop or change a [[roll]]. Leave those just as they were.")
    if not text:
        raise RuleError("A post cannot be empty. To remove it, use Delete post.")
    return speech.model_copy(update={"text": text})


def saver(scene: Scene, action: Save) -> Creature:
    if action.who is None and scene.own_character() is None:
        raise RuleError(
            "You have no character here yet. Make one, or give your score in the score option.", [NEW_CHARACTER]
        )
    return scene.able_actor() if isinstance(action, Check) else scene.actor()


def announce_test(scene: Scene, action: Save, actor: Creature | None, stat: str, passed: bool) -> None:
    what = f"{stat.upper()} {'check' if isinstance(action, Check) else 'save'}"
    whose = f"{actor.name}'s " if actor else ""
    scene.announce(f"{whose}{what}: {'PASS' if passed else 'FAIL'}", "good" if passed else "bad")
    keep_secret(scene, action.secret)
