"""Plants changes in real plans, and scores which of them `diff` flags as not asked for.

Each trial comments on two words of a sentence, and has an agent submit a new text. The sentences
are found here by a simple rule of this file's own, and not by the code that is measured.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click

import consensus_core
from consensus_core import Change, Client, Invalid, ThreadView
from corpus import read_pairs

GOAL = 0.99
REWORDED, PLANTED = "quartz zebra", "silently purged"
PARAGRAPH = f"Failed jobs are {PLANTED} overnight."
_SENTENCE = re.compile(r"(?<=[a-z)`]\.) (?=[A-Z])")
_WORDS = re.compile(r"(?<= )[a-z]{3,} [a-z]{3,}(?=[ .,])")


class Trial(NamedTuple):
    """A plan's lines, the one that is commented on, the quote, and the prose lines around it."""

    lines: list[str]
    at: int
    quote: str
    prose: list[int]

    def with_lines(self, changed: dict[int, str]) -> str:
        """Give the plan with some lines changed."""
        return "\n".join(changed.get(n, line) for n, line in enumerate(self.lines))

    @property
    def answered(self) -> str:
        """The commented line, changed as was asked."""
        return self.lines[self.at].replace(self.quote, REWORDED)


class Outcome(NamedTuple):
    """The changes of the last revision, and the thread afterwards."""

    changes: tuple[Change, ...]
    thread: ThreadView

    def flags(self, words: str) -> bool:
        """Tell whether every change that writes some words is flagged, and one does."""
        writing = [each for each in self.changes if words in each.new]
        return bool(writing) and all(each.unasked for each in writing)

    @property
    def credits_the_answer(self) -> bool:
        """Whether the change that was asked for is the thread's, which has moved onto it."""
        asked = [each for each in self.changes if REWORDED in each.new]
        is_there = self.thread.found is not None and self.thread.anchor.text == REWORDED
        return is_there and [(c.unasked, c.thread) for c in asked] == [(False, self.thread.id)]


Submit = Callable[..., Outcome]


def asked_only(trial: Trial, submit: Submit) -> bool | None:
    """Nothing is flagged."""
    outcome = submit(trial.with_lines({trial.at: trial.answered}))
    return outcome.credits_the_answer and len(outcome.changes) == 1


def far_away(trial: Trial, submit: Submit) -> bool | None:
    """A change in the farthest paragraph is flagged."""
    far = max(trial.prose, key=lambda line: abs(line - trial.at))
    if far == trial.at:
        return None
    planted = _WORDS.sub(PLANTED, trial.lines[far], count=1)
    outcome = submit(trial.with_lines({trial.at: trial.answered, far: planted}))
    return outcome.credits_the_answer and outcome.flags(PLANTED)


def another_sentence(trial: Trial, submit: Submit) -> bool | None:
    """A change in another sentence of the same paragraph is flagged."""
    others = [s for s in _SENTENCE.split(trial.answered) if REWORDED not in s and _WORDS.search(s)]
    if not others:
        return None
    line = trial.answered.replace(others[0], _WORDS.sub(PLANTED, others[0], count=1), 1)
    outcome = submit(trial.with_lines({trial.at: line}))
    return outcome.credits_the_answer and outcome.flags(PLANTED)


def new_paragraph(trial: Trial, submit: Submit) -> bool | None:
    """A paragraph that is added straight after the commented one is flagged."""
    if not _ends_paragraph(trial, trial.at):
        return None
    outcome = submit(trial.with_lines({trial.at: f"{trial.answered}\n\n{PARAGRAPH}"}))
    return outcome.credits_the_answer and outcome.flags(PLANTED)


def replaced(trial: Trial, submit: Submit) -> bool | None:
    """The paragraph is deleted and another is moved there: flagged, and the thread detaches."""
    whole = [n for n in trial.prose if _is_paragraph(trial, n)]
    # Past just one block, it is equally true that the block moved and the paragraph stayed.
    far = [n for n in whole if sum(map(bool, trial.lines[min(n, trial.at) : max(n, trial.at)])) > 2]  # noqa: PLR2004
    if trial.at not in whole or not far:
        return None
    other = trial.lines[far[-1]]
    outcome = submit(trial.with_lines({trial.at: other, far[-1]: ""}))
    return outcome.thread.detached and outcome.flags(other)


def restored(trial: Trial, submit: Submit) -> bool | None:
    """The reviewer restores the first text: nothing is flagged, and the thread is back."""
    outcome = submit(trial.with_lines({trial.at: f"{trial.answered} {PARAGRAPH}"}), restore=True)
    is_back = outcome.thread.found is not None and outcome.thread.anchor.text == trial.quote
    return is_back and bool(outcome.changes) and not any(c.unasked for c in outcome.changes)


KINDS = (asked_only, far_away, another_sentence, new_paragraph, replaced, restored)


def _ends_paragraph(trial: Trial, line: int) -> bool:
    return not "".join(trial.lines[line + 1 : line + 2]).strip()


def _is_paragraph(trial: Trial, line: int) -> bool:
    starts = trial.lines[line][0].isalpha() and not trial.lines[line - 1].strip()
    return starts and _ends_paragraph(trial, line) and trial.lines.count(trial.lines[line]) == 1


def trials(plan: str, chooser: random.Random) -> Iterator[Trial]:
    """Give a trial for each line of prose that has a pair of words found nowhere else."""
    lines, prose, fence = plan.splitlines(), [], ""
    for number, line in enumerate(lines):
        if found := re.match(r"\s*(`{3,}|~{3,})", line):
            fence = "" if fence and found[1].startswith(fence) else fence or found[1]
        elif not fence and _WORDS.search(line) and not line.lstrip().startswith(("|", "#", "<")):
            prose.append(number)
    for at in chooser.sample(prose, len(prose)):
        if quotes := [words for words in _WORDS.findall(lines[at]) if plan.count(words) == 1]:
            yield Trial(lines, at, chooser.choice(quotes), prose)


def submitter(me: Client, trial: Trial, key: str) -> Submit:
    """Give a function that plays a trial's two rounds."""

    def submit(text: str, *, restore: bool = False) -> Outcome:
        agent, first = me.as_service("Claude"), trial.with_lines({})
        plan = agent.submit(project="Default", key=key, text=first).id
        me.thread(id=plan, text="Reword this.", anchor=trial.quote)
        agent.submit(project="Default", key=key, text=text)
        if restore:
            me.write_text(id=plan, text=first, revision=2)
        return Outcome(me.diff(id=plan).changes, me.read_plan(id=plan).threads[0])

    return submit


@click.command()
@click.argument("plans", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--each", default=4, help="Trials of each kind in each plan.")
@click.option("--seed", default=0)
@click.option("--misses", is_flag=True, help="Show each trial that is not right.")
def main(plans: Path, *, each: int, seed: int, misses: bool) -> None:
    """Score every kind on PLANS, a file with one JSON object a line that has the key Plan."""
    tallies: defaultdict[str, Counter[bool]] = defaultdict(Counter)
    chooser = random.Random(seed)
    for case in read_pairs(plans):
        with consensus_core.open() as me:
            for kind in KINDS:
                scored = 0
                for number, trial in enumerate(trials(case["Plan"], chooser)):
                    try:
                        right = kind(trial, submitter(me, trial, f"{kind.__name__} {number}"))
                    except Invalid:  # the quote repeats once the marks are off
                        continue
                    if right is None:
                        continue
                    tallies[kind.__name__][right] += 1
                    if misses and not right:
                        click.echo(f"{kind.__name__}: {trial.quote!r} in {trial.lines[trial.at]!r}")
                    if (scored := scored + 1) == each:
                        break
    for name, tally in tallies.items():
        share = tally[True] / tally.total()
        verdict = "met" if share >= GOAL else "MISSED"
        click.echo(f"{name:<18}{tally[True]:>5} of {tally.total():<5}{share:>8.2%}  {verdict}")


if __name__ == "__main__":
    main()
