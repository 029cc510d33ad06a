"""One action in progress: a member's seat, plus dice to roll and a place to report what happens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from rules.actions.base import Action, Offer, Query
from rules.actions.campaign import ShowRule
from rules.creature import Creature
from rules.dice import Dice, roll
from rules.errors import Question, RuleError
from rules.journal import Throw
from rules.names import T
from rules.outcome import Changed, Gained, Noted, Outcome, Rolled, Tone
from rules.page import Page, Picture
from rules.records import Fight
from rules.ruleset import Ruleset
from rules.seat import Caller, Seat
from rules.table import Table


class Scene(Seat):
    def __init__(self, table: Table, game: Ruleset, caller: Caller, dice: Dice) -> None:
        super().__init__(table, game, caller)
        self.action = Action()
        self.outcome = Outcome()
        self.rolls: list[Throw] = []
        self.d20s: list[int] = []
        self.kept_rolls: list[Throw] = []  # from an attack that is being corrected
        self.offers: list[Offer] = []
        self.pings: list[int] = []
        self.handovers: list[Fight] = []
        self.joining: list[tuple[Creature, Fight]] = []
        self.fallen: list[Creature] = []
        self.then: Query | None = None  # what a private screen shows next
        self.picture: Picture | None = None
        self.acted_as: Creature | None = None
        self.was_away = False
        self.out_of_ammo = False
        self.dice = _Tally(dice, self.d20s)
        self._watched: dict[int, tuple[Creature, Changed]] = {}

    def run(self, action: Action) -> None:
        """Apply the game's rule for an action. A rule may call this to hand over to another."""
        rule = self.game.rules.get(type(action)) or self.lacks(action)
        self.require(action.right)
        if action.stamp is not None:
            self.stamped_fight(action.stamp)
        self.action = action
        rule(self, action)

    def view(self, query: Action) -> Page:
        view = self.game.views.get(type(query)) or self.lacks(query)
        self.action = query
        return view(self, query)

    def lacks(self, action: Action) -> NoReturn:
        raise RuleError(f"{self.game.title} has no rule for that. {self.game.instead.get(type(action), '')}".strip())

    def actor(self) -> Creature:
        """The living creature that the caller is acting as."""
        if self.action.who is None and self.action.stamp is not None:
            waiting = self.waiting_on_caller(self.stamped_fight(self.action.stamp))
            creature = self.mention(self.choose("Who acts?", "who", [(c.name, c.ref, c) for c in waiting]))
        else:
            creature = self.subject(self.action.who)
        self.require_control(creature)
        self.acted_as = creature
        if creature.owner == self.caller.user:
            self.come_back(self.caller.user)
        return self.in_play(creature)

    def come_back(self, user: int) -> None:
        """End a member's absence, and give back a skipped turn if its block is still open."""
        member = self.table.members.get(user)
        if member and member.away:
            member.away, self.was_away = False, True
            for character in self.table.characters(user):
                if character.turn and character.turn.phase == "done" and not character.turn.spent:
                    character.turn.phase = "acting"

    def able_actor(self) -> Creature:
        actor = self.actor()
        if actor.helpless:
            raise RuleError(f"{actor.name} is {actor.helpless} and cannot act.")
        return actor

    def choose(self, question: str, option: str, answers: Sequence[tuple[str, str, T]]) -> T:
        """Ask which (label, value, thing) the action's `option` should be, unless there is only one."""
        if len(answers) > 1:
            raise Question(question, [Offer(label, self.action.but(**{option: value})) for label, value, _ in answers])
        return answers[0][2]

    def forbid(self, reason: str, *, routine: bool = False, offers: Sequence[Offer] = ()) -> None:
        """Refuse, unless a GM overrides. A GM's typed command overrides a routine limit without being asked."""
        if not self.is_gm:
            raise RuleError(reason, offers)
        if not (self.action.override or (routine and not self.caller.tapped)):
            raise RuleError(reason, [*offers, Offer("Do it anyway", self.action.but(override=True), "danger")])
        self.note("GM override.", once=True)

    def roll(self, dice: str, purpose: str, by: Creature | None = None) -> Throw:
        """The one way that a rule rolls. It may act on the total only, which is what makes exact odds work."""
        throw = next((kept for kept in self.kept_rolls if (kept.purpose, kept.dice) == (purpose, dice)), None)
        if throw:
            self.kept_rolls.remove(throw)
        else:
            [result] = roll(dice, self.dice, stats=self.stats_of(by)).results
            throw = Throw(purpose=purpose, dice=dice, total=result.total, working=result.working)
        self.rolls.append(throw)
        return throw

    def announce(self, headline: str, tone: Tone = "plain") -> None:
        self.outcome.headline, self.outcome.tone = headline, tone

    def tell(self, event: Rolled | Changed | Gained | Noted, about: Creature | None = None) -> None:
        """Add an event. Naming whom it is `about` says that it holds that creature's numbers."""
        if about and about.foe:
            event.shown = "numbers"
        self.outcome.events.append(event)

    def show_roll(
        self,
        label: str,
        throw: Throw,
        against: str = "",
        verdict: str = "",
        *,
        by: Creature | None = None,
        at: Creature | None = None,
    ) -> None:
        by_foe, against_foe = bool(by and by.foe), bool(at and at.foe)
        self.tell(
            Rolled(
                label=label,
                working=throw.working,
                total=throw.total,
                against=against,
                verdict=verdict,
                by_foe=by_foe,
                against_foe=against_foe,
            )
        )

    def note(self, text: str, about: Creature | None = None, *, once: bool = False) -> None:
        if not (once and Noted(text=text) in self.outcome.events):
            self.tell(Noted(text=text), about)

    def change(self, creature: Creature, what: str, before: object, after: object) -> None:
        if before != after:
            self.tell(Changed(who=creature.name, what=what, before=str(before), after=str(after)), creature)

    def watch(self, creature: Creature) -> None:
        """Call before harming or healing, so that a hidden foe's change can be told in words."""
        if creature.foe and creature.id not in self._watched:
            event = Changed(shown="words", who=creature.name, what="", before=creature.health, after="")
            self._watched[creature.id] = creature, event
            self.tell(event)

    def set_hp(self, creature: Creature, hp: int) -> None:
        self.watch(creature)
        hp = max(0, min(hp, creature.max_hp))
        self.change(creature, "HP", creature.hp, hp)
        creature.hp = hp

    def set_score(self, creature: Creature, stat: str, score: int) -> None:
        self.watch(creature)
        self.change(creature, stat.upper(), creature.current(stat), max(0, score))
        creature.set_current(stat, max(0, score))

    def offer(self, label: str, action: Action, *, primary: bool = False, discreet: bool = False) -> None:
        self.offers.append(Offer(label, action, "primary" if primary else "secondary", discreet))

    def explain(self, topic: str) -> None:
        """Link to a rule that has just applied and may surprise."""
        if not any(isinstance(offer.action, ShowRule) for offer in self.offers):
            self.offer(f"Rule: {topic}", ShowRule(topic=topic))

    def finish(self) -> Outcome:
        for creature, event in self._watched.values():
            event.after = creature.health
        if any(creature.secret for creature in self.mentioned.values()):
            self.outcome.audience = "gm"
        return self.outcome


@dataclass
class _Tally:
    """Notes every d20 face on its way past, for checking that the dice are fair."""

    dice: Dice
    d20s: list[int]

    def roll(self, sides: int) -> int:
        face = self.dice.roll(sides)
        if sides == 20:
            self.d20s.append(face)
        return face
