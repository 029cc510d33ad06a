"""The exact distribution of a roll."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from rules.dice import counting
from rules.dice.counting import Weights
from rules.dice.errors import DiceError
from rules.dice.parser import parse
from rules.dice.plans import Plan, afford, plan_pool
from rules.dice.syntax import COMPARISONS, Chain, Constant, Line, Node, Pool, Wrapped, calculate


@dataclass(frozen=True, slots=True)
class Odds:
    """The ways to reach each total, in order, and the chance to pass if the roll has a comparison."""

    ways: Weights
    passing: Fraction | None
    explodes: bool


def distribution(text: str) -> dict[int, Fraction]:
    """The chance of each total of one roll. A die explodes ten times at most. Raises only `DiceError`."""
    plan = _plan(single_line(text).expression)
    afford(plan.cost + plan.size * (10 + plan.bits / 20 + (plan.bits / 300) ** 2))  # fractions are dear
    ways = plan.run()
    everything = sum(ways.values())
    return {total: Fraction(count, everything) for total, count in sorted(ways.items())}


def odds(text: str, stats: Mapping[str, int] | None = None) -> Odds:
    line = single_line(text, stats)
    plan = _plan(line.expression)
    cost = plan.cost + plan.size * (6 + plan.bits / 100)
    if line.comparison is None:
        afford(cost)
        return Odds(dict(sorted(plan.run().items())), None, _explodes(line.expression))
    symbol, other = line.comparison
    against = _plan(other)
    afford(cost + against.cost + _pairing_cost(plan, against))
    ways = dict(sorted(plan.run().items()))
    verdicts = counting.combine(ways, against.run(), COMPARISONS[symbol])
    passing = Fraction(verdicts.get(True, 0), sum(verdicts.values()))
    return Odds(ways, passing, _explodes(line.expression) or _explodes(other))


def _explodes(node: Node) -> bool:
    if isinstance(node, Pool):
        return "!" in node.notation()
    if isinstance(node, Chain):
        return _explodes(node.first) or any(_explodes(term) for _, term in node.rest)
    return isinstance(node, Wrapped) and _explodes(node.inner)


def single_line(text: str, stats: Mapping[str, int] | None = None) -> Line:
    lines = parse(text, stats).lines
    if len(lines) > 1 or lines[0].repeats > 1:
        raise DiceError("Give one roll here, without repeats or semicolons.")
    return lines[0]


def _plan(node: Node) -> Plan:
    if isinstance(node, Pool):
        return plan_pool(node)
    if isinstance(node, Constant):
        return Plan(node.value, node.value, 1, 0, 1, lambda: {node.value: 1})
    if isinstance(node, Wrapped):
        inner = _plan(node.inner)
        return inner if node.sign == 1 else _join(_plan(Constant(0, "0")), [("−", inner)])
    return _join(_plan(node.first), [(symbol, _plan(term)) for symbol, term in node.rest])


def _pairing_cost(left: Plan, right: Plan) -> float:
    return left.size * right.size * (1.5 + (left.bits + right.bits) / 1000 + left.bits * right.bits / 100_000)


def _join(first: Plan, rest: list[tuple[str, Plan]]) -> Plan:
    def run() -> Weights:
        ways = first.run()
        for symbol, term in rest:
            ways = _apply(ways, symbol, term.run())
        return ways

    plan = first
    for symbol, term in rest:
        low, high = _bounds(plan, symbol, term)
        size = min(plan.size * term.size, high - low + 1)
        cost = plan.cost + term.cost + _pairing_cost(plan, term) + 2 * size
        afford(cost)
        plan = Plan(low, high, size, plan.bits + term.bits, cost, run)
    return plan


def _apply(left: Weights, symbol: str, right: Weights) -> Weights:
    return counting.combine(left, right, lambda a, b: calculate(a, symbol, b))


def _bounds(left: Plan, symbol: str, right: Plan) -> tuple[int, int]:
    if symbol == "/":
        furthest = max(abs(left.low), abs(left.high))
        return -furthest, furthest
    corners = [calculate(a, symbol, b) for a in (left.low, left.high) for b in (right.low, right.high)]
    return min(corners), max(corners)
