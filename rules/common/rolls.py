"""Plain dice, luck, and rolls that the GM asks for."""

from rules import limits
from rules.actions.base import Action, unpack
from rules.actions.rolls import AskForRoll, Check, Luck, RollAgain, RollDice, Save, SaveOdds
from rules.creature import Creature
from rules.dice import Roll, roll
from rules.errors import RuleError
from rules.journal import Throw
from rules.outcome import Noted, Outcome, Rolled, Tone
from rules.requests import ask, choice, count_as_answer
from rules.scene import Scene
from rules.seat import NEW_CHARACTER, PARTY
from rules.text import listed, within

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
    if actor:
        count_as_answer(scene, action.but(who=actor.ref, say=None))
    return throw.total


def ask_for_roll(scene: Scene, action: AskForRoll) -> None:
    creatures = scene.find_all(action.who or PARTY)
    if any(creature.secret for creature in creatures):
        raise RuleError("A secret foe cannot be asked in public. Roll for it with /roll save.")
    within(len(creatures), "The number asked at once", 1, limits.COMBATANTS)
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
    if actor:
        count_as_answer(scene, action.but(who=actor.ref, stat=stat, say=None))
