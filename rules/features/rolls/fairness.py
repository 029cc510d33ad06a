"""Whether the d20s rolled look like fair dice, by Pearson's chi-squared test."""

from collections.abc import Mapping

from rules.core.text import counted
from rules.model.page import ChartPicture, Page

_ENOUGH = 100  # five of each face, below which the test means little
_UNEVEN, _SUSPECT = 30.14, 43.82  # the 5% and 0.1% points, for 19 degrees of freedom


def fairness_page(whose: str, faces: Mapping[int, int]) -> Page:
    counts = [faces.get(face, 0) for face in range(1, 21)]
    rolled = sum(counts)
    page = Page(f"{whose}: {counted(rolled, 'd20')}")
    if not rolled:
        page.lines = ["No d20 has been rolled yet."]
        return page
    mean = sum(face * count for face, count in enumerate(counts, 1)) / rolled
    chi_squared = sum((count - rolled / 20) ** 2 for count in counts) / (rolled / 20)
    if rolled < _ENOUGH:
        verdict = f"Too few to judge: streaks are normal until there are about {_ENOUGH} rolls."
    elif chi_squared < _UNEVEN:
        verdict = "These look like fair dice."
    elif chi_squared < _SUSPECT:
        verdict = "A little uneven, as fair dice are about one time in twenty."
    else:
        verdict = "Very uneven: fair dice do this less than one time in a thousand."
    page.lines = [
        verdict,
        f"Mean {mean:.2f}, where fair dice average 10.5.",
        f"Natural 1s: {counts[0]}. Natural 20s: {counts[-1]}. Expected: {rolled / 20:.1f} of each.",
    ]
    page.picture = ChartPicture([(str(face), count / rolled, False) for face, count in enumerate(counts, 1)], 1 / 20)
    return page
