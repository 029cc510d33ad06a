"""Text to syntax tree. Every character ends up in the roll, in the comment, or in an error."""

import re
from collections.abc import Mapping
from typing import NoReturn

from rules.dice import errors, patterns
from rules.dice.errors import DiceError
from rules.dice.modifiers import foreign_advice, read_modifiers, symbol_of
from rules.dice.syntax import Chain, Constant, Line, Node, Pool, Script, Select, Wrapped, calculate

_SYMBOLS = {"+": "+", "-": "−", "*": "×", "x": "×", "/": "/"}
_NAMED_DICE = {"%": range(1, 101), "f": range(-1, 2)}


def parse(text: str, stats: Mapping[str, int] | None = None) -> Script:
    if len(text) > errors.MAX_LENGTH:
        raise DiceError(f"A roll can be {errors.MAX_LENGTH} characters at most; that one is {len(text):,}.")
    return _Parser(text, stats).script()


class _Parser:
    __slots__ = ("at", "edges", "end", "labelled", "notes", "pools", "source", "stats", "text")

    def __init__(self, source: str, stats: Mapping[str, int] | None) -> None:
        self.source = source
        text = source.lower() if source.isascii() else source.translate(patterns.PLAIN)
        # A custom emoji or a mention is a word, though it is spelled with < and digits.
        self.text = (patterns.DISCORD_TAG.sub(lambda tag: "_" * len(tag[0]), text) if "<" in text else text).rstrip()
        self.stats = stats
        self.at = 0
        self.end = len(self.text)
        self.labelled = False
        self.pools: list[Pool] = []
        self.edges: set[str] = set()
        self.notes: list[str] = []

    def fail(self, reason: str, at: int | None = None) -> NoReturn:
        raise DiceError(reason, self.source, self.at if at is None else at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if self.at < self.end and (found := pattern.match(self.text, self.at)):
            self.at = found.end()
            return found
        return None

    def has_suffix(self) -> bool:
        """Most terms end the text or run straight into a sign, which saves trying every pattern on them."""
        return self.at < self.end and self.text[self.at] not in "+-"

    def number(self, digits: str) -> int:
        if len(digits) > errors.MAX_DIGITS:
            self.fail(f"Numbers can have {errors.MAX_DIGITS} digits at most.", self.text.find(digits))
        return int(digits)

    def script(self) -> Script:
        lines, results, dice = [], 0, 0
        while True:
            line = self.line()
            lines.append(line)
            results += line.repeats
            for pool in self.pools:
                dice += line.repeats * pool.count
            if results > errors.MAX_RESULTS:
                raise DiceError(f"One command can give {errors.MAX_RESULTS} results at most.")
            if dice > errors.MAX_DICE:
                raise DiceError(errors.TOO_MANY_DICE)
            comment = "" if self.at == self.end or self.take(patterns.SEPARATOR) else self.comment(line)
            if self.at == self.end:
                return Script(lines, _share_out(comment, lines), self.notes)
            line.label = _joined(line.label, comment)
            self.pools, self.edges = [], set()

    def leading_label(self) -> str:
        found = patterns.LEADING_LABEL.match(self.text, self.at)
        group = found.lastgroup or 0 if found else 0
        if found is None or patterns.HIDDEN_ROLL.search(found[group]):
            return ""
        self.at = found.end()
        return self.source[found.start(group) : found.end(group)].strip()

    def note_signed_die(self) -> None:
        if found := patterns.SIGNED_DIE.match(self.text, self.at):
            sign, die = found[1], found[2]
            read, edge = ("one plain", "advantage") if sign == "+" else ("minus one", "disadvantage")
            spelling = f"d20 {edge[:3]}" if die == "20" else f"2d{die}k{'h' if sign == '+' else 'l'}1"
            note = f"{_SYMBOLS[sign]}d{die} was read as {read} d{die}. For {edge}, write {spelling}."
            if note not in self.notes:
                self.notes.append(note)

    def line(self) -> Line:
        label = ""
        if not self.text[self.at : self.at + 1].isdigit():
            label = self.leading_label()
            self.note_signed_die()
        repeat = self.take(patterns.REPEAT)
        repeats = self.number(repeat[1]) if repeat else 1
        if repeats == 0:
            self.fail("Repeat a roll at least once.", 0)
        line = Line(self.sum(0), repeats, label=label)
        if comparison := self.take(patterns.COMPARISON):
            line.comparison = symbol_of(comparison[1]), self.sum(0)
        if self.edges:
            self.roll_first_d20_twice()
        return line

    def roll_first_d20_twice(self) -> None:
        pool = next((pool for pool in self.pools if pool.die == "20"), None)
        if pool is None or pool.count != 1:
            self.fail("adv and dis need a single d20 in the roll, as in d20+5 adv.")
        if len(self.edges) == 1:  # both at once cancel
            pool.count = 2
            pool.modifiers.append(Select(keep=True, highest="adv" in self.edges, count=1))

    def sum(self, depth: int) -> Node:
        node = self.term(depth)
        terms: list[tuple[str, Node]] = []
        factors: list[tuple[str, Node]] = []
        sign = "+"
        while operator := self.take(patterns.OPERATOR):
            symbol, start = _SYMBOLS[operator[1]], self.at
            term = self.term(depth)
            if symbol in "+−":
                terms.append((sign, _chain(node, factors) if factors else node))
                sign, node, factors = symbol, term, []
            elif symbol == "/" and isinstance(term, Constant) and term.value == 0:
                self.fail("That divides by zero.", start)
            else:
                factors.append((symbol, term))
        last = _chain(node, factors) if factors else node
        return _chain(terms[0][1], [*terms[1:], (sign, last)]) if terms else last

    def term(self, depth: int) -> Node:
        negative = False
        while (atom := self.take(patterns.ATOM)) and atom[6]:
            negative ^= atom[6] == "-"
        node: Node
        if atom is None:
            node = self.unfamiliar_stat()
        elif atom[2]:
            node = self.pool(atom[1], atom[2], atom.start())
        elif atom[3]:
            node = Constant(self.number(atom[3]), atom[3])
        elif atom[4]:
            node = self.stat(atom[4][:3], atom.start())
        else:
            node = self.brackets(depth + 1)
        if negative:
            node = _wrap(node, "−", sign=-1)
        return self.trimmings(node) if self.has_suffix() else node

    def unfamiliar_stat(self) -> Constant:
        start, word = self.at, self.take(patterns.WORD)
        if word is None or word[1] not in (self.stats or ()):
            self.fail("Expected dice or a number here, such as d20 or 3.", start)
        return self.stat(word[1], start)

    def trimmings(self, node: Node) -> Node:
        """Take the label and the adv or dis that may follow a term."""
        label = self.take(patterns.LABEL) or (self.take(patterns.LAST_LABEL) if self.labelled else None)
        if label:
            group = label.lastgroup or 0
            self.labelled |= group == "bare"
            node = _wrap(node, after=f" [{self.source[label.start(group) : label.end(group)].strip()}]")
        while edge := self.take(patterns.EDGE):
            self.edges.add(edge[1][:3])
        return node

    def brackets(self, depth: int) -> Node:
        if depth > errors.MAX_DEPTH:
            self.fail(f"Brackets can nest {errors.MAX_DEPTH} deep at most.")
        inner = self.sum(depth)
        if not self.take(patterns.CLOSE):
            self.fail("A closing bracket is missing.")
        return _wrap(inner, "(", ")")

    def stat(self, name: str, start: int) -> Constant:
        if not self.stats:
            self.fail(f"{name.upper()} needs a character to read it from.", start)
        if name not in self.stats:
            self.fail(f"This game has no {name.upper()}; it has {', '.join(self.stats).upper()}.", start)
        return Constant(self.stats[name], f"{name.upper()} {self.stats[name]}")

    def pool(self, count: str, die: str, start: int) -> Pool:
        faces = _NAMED_DICE.get(die) or range(1, self.number(die) + 1)
        if not 1 <= len(faces) <= errors.MAX_SIDES:
            self.fail(f"A die has from 1 to {errors.MAX_SIDES:,} sides.", start)
        pool = Pool(self.number(count) if count else 1, faces, die.upper().lstrip("0"), [])
        if pool.count == 0:
            self.fail("Roll at least one die.", start)
        while self.has_suffix() and (found := self.take(patterns.MODIFIER)):
            try:
                pool.modifiers += read_modifiers(found, pool)
            except DiceError as error:
                self.fail(str(error), found.start())
        self.pools.append(pool)
        return pool

    def comment(self, line: Line) -> str:
        """The words up to the end, or up to a semicolon that another roll follows."""
        following = patterns.NEXT_ROLL.search(self.text, self.at)
        end = following.start() if following else self.end
        if not self.take(patterns.MARKED_COMMENT):
            if foreign := patterns.FOREIGN_MODIFIER.match(self.text, self.at):
                self.fail(foreign_advice(foreign["name"]), foreign.start("name"))
            if not self.take(patterns.PLAIN_COMMENT):
                self.fail("I cannot read this part. If it is a comment, put # before it.")
            if hidden := patterns.HIDDEN_ROLL.search(self.text, self.at, end):
                self.fail(
                    "This looks like part of the roll, but it is among words. "
                    "Move it before them, or put # where the comment starts.",
                    hidden.start(),
                )
            self.note_remarks(line, end)
        start, self.at = self.at, following.end() if following else self.end
        return self.source[start:end].strip()

    def note_remarks(self, line: Line, end: int) -> None:
        """A stat or a DC among the words does nothing, which whoever typed it may not expect."""
        if (stat := patterns.LONE_D20_AND_STAT.match(self.text)) and stat.start(1) == self.at:
            name = stat[1][:3]
            self.notes.append(f"{name.upper()} was read as a comment. To use it, write {name} save or d20+{name}.")
        elif (dc := patterns.DIFFICULTY.search(self.text, self.at, end)) and not line.comparison:
            self.notes.append(f"The {dc[1]} was read as a comment. For a pass or a fail, write >= {dc[1]}.")


def _joined(label: str, comment: str) -> str:
    return f"{label}, {comment}" if label and comment else label or comment


def _share_out(comment: str, lines: list[Line]) -> str:
    """The last comment is about the whole roll, unless the rolls before it have words of their own."""
    last = lines[-1]
    if len(lines) == 1:
        comment, last.label = _joined(last.label, comment), ""
    elif comment and any(line.label for line in lines[:-1]):
        comment, last.label = "", _joined(last.label, comment)
    return comment


def _wrap(node: Node, before: str = "", after: str = "", sign: int = 1) -> Node:
    if isinstance(node, Constant):
        return Constant(sign * node.value, before + node.text + after)
    return Wrapped(node, before, after, sign)


def _chain(first: Node, rest: list[tuple[str, Node]]) -> Node:
    """Join terms, working out at once whatever has no dice, so that 1/(2-2) fails before any roll."""
    if not isinstance(first, Constant):
        return Chain(first, rest) if rest else first
    value, text = first.value, first.text
    for symbol, node in rest:
        if not isinstance(node, Constant):
            return Chain(first, rest)
        value, text = calculate(value, symbol, node.value), f"{text} {symbol} {node.text}"
    return Constant(value, text)
