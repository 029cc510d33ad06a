"""A cap on each member's commands, high enough that only a script meets it."""

from collections import Counter

from rules.core.errors import RuleError


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._minute = 0
        self._used: Counter[int] = Counter()

    def spend(self, user: int, now: int) -> None:
        if now // 60 != self._minute:
            self._minute, self._used = now // 60, Counter()
        self._used[user] += 1
        if self._used[user] > self.per_minute:
            raise RuleError(f"That is more than {self.per_minute} commands in a minute. Try again shortly.")
