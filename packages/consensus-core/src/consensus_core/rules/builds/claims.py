"""Matches the agent's account of its steps to the steps of the plan."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from consensus_core.rules.builds.reading import PlanStep
from consensus_core.rules.builds.steps import numbering
from consensus_core.rules.plans.builds import Step
from consensus_core.rules.text.words import WORD

# The share of the shorter title's words that both must have, and the lead over the next step.
_ALIKE, _LEAD = 0.6, 0.15
# Words are compared by their start, so that "documented" meets "document".
_STEM = 5


def match_claims(
    steps: Sequence[PlanStep], claims: Sequence[Step]
) -> tuple[dict[int, Step], tuple[Step, ...]]:
    """Give the claims by the number of their step, and those that fit no step or several."""
    if not claims:
        return {}, ()
    titles = {step.number: _words(step.title) for step in steps}
    having: defaultdict[str, list[int]] = defaultdict(list)
    labelled: defaultdict[str, list[int]] = defaultdict(list)
    for step in steps:
        labelled[step.label or str(step.number)].append(step.number)
        for word in titles[step.number]:
            having[word].append(step.number)
    offers = []
    for at, claim in enumerate(claims):
        found = numbering(claim.title)
        words = _words(found.rest if found else claim.title)
        shared = Counter(number for word in words for number in having.get(word, ()))
        scores = {n: _likeness(count, len(words), len(titles[n])) for n, count in shared.items()}
        numbered = labelled.get(found.number, []) if found else []
        if choice := _choose(scores, numbered):
            offers.append((-choice[0], at, choice[1]))
    taken: dict[int, int] = {}
    for _, at, number in sorted(offers):
        taken.setdefault(number, at)
    placed = set(taken.values())
    others = tuple(claim for at, claim in enumerate(claims) if at not in placed)
    return {number: claims[at] for number, at in taken.items()}, others


def _choose(scores: dict[int, float], numbered: list[int]) -> tuple[float, int] | None:
    """Go by the title where it clearly fits one step, since an agent may count its own way."""
    ranked = [
        *sorted(((score, n) for n, score in scores.items()), reverse=True),
        (0.0, 0),
        (0.0, 0),
    ]
    if ranked[0][0] >= _ALIKE and ranked[0][0] - ranked[1][0] >= _LEAD:
        return ranked[0]
    return (scores.get(numbered[0], 0.0), numbered[0]) if len(numbered) == 1 else None


def _likeness(shared: int, claim: int, title: int) -> float:
    """Score mostly by the shorter title, since a claim often shortens its step."""
    return 0.8 * shared / min(claim, title) + 0.2 * shared / max(claim, title)


def _words(title: str) -> frozenset[str]:
    words = WORD.findall(title.casefold().replace("_", " "))
    return frozenset(word[:_STEM] for word in words if word not in ("a", "an", "the", "to", "in"))
