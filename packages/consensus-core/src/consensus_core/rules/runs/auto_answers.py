"""A project that answers by itself: which posts get an answer, and how much a day's may cost."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Self

import attrs

from consensus_core.rules.errors import Conflict
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.views import ProjectRef
from consensus_core.rules.runs.conversation import BYTES_PER_TOKEN, estimate
from consensus_core.rules.runs.runs import Run
from consensus_core.rules.runs.tasks import Task

EVENT = "auto-answer"
USUAL_TOKENS = 200_000
MOST_TOKENS = 1_000_000_000

# No button has it, and no other task can have its id.
TASK = Task(
    id="auto:answer",
    name="Answer by itself",
    prompt="""\
People have just posted on the threads that wait on you. Call `reply` once on each of them. That is
all that you may write: you cannot change the plan, open a thread, or reply anywhere else.

- A question: give the answer, or say plainly that you do not know it.
- A comment: say what you understand, and put the exact wording that you propose in the reply's
  Edits, so that it can be accepted at once. Disagree if you have a reason.
- A post that needs nothing from you, such as thanks or a word to another person: leave it.

Check what you claim about the code in the project's files.""",
)

# Long enough to see the next day's budget.
_KEPT = timedelta(days=2)


@attrs.frozen(kw_only=True)
class AutoAnswerSetting:
    """A project's choice, made by `account`. With no `llm` it is off, and keeps the day's count."""

    project: str
    llm: str | None = None
    account: str = ""
    daily_tokens: int = USUAL_TOKENS
    # The tokens that were spent on one day, by UTC.
    day: str = ""
    tokens: int = 0

    def spent(self, now: datetime) -> int:
        """Count the tokens that were spent today."""
        return self.tokens if self.day == _day(now) else 0

    def left(self, now: datetime) -> int:
        """Count the tokens that may still be spent today."""
        return max(self.daily_tokens - self.spent(now), 0)

    def charged(self, tokens: int, now: datetime) -> Self:
        """Add to today's count."""
        return attrs.evolve(self, day=_day(now), tokens=self.spent(now) + tokens)


@attrs.frozen(kw_only=True)
class PendingPost:
    """A person's post that no run has been given yet. `id` is its reply's."""

    id: str
    project: str
    plan: str
    thread: str
    at: datetime

    def has_expired(self, now: datetime) -> bool:
        """Tell whether it has waited too long to be answered."""
        return now - self.at > _KEPT


@attrs.frozen(kw_only=True)
class AutoAnswerPause:
    """Why a project that should answer by itself does not."""

    project: ProjectRef
    reason: str

    @property
    def sentence(self) -> str:
        """What to tell the project's people."""
        return f"{self.project.name} has stopped answering by itself: {self.reason}."


def obstacle(
    setting: AutoAnswerSetting, now: datetime, *, has_connection: bool, has_owner: bool
) -> str | None:
    """Say why no run may start now."""
    if not has_connection:
        return "its connection was deleted"
    if not has_owner:
        return "the person who switched it on is no longer an Owner"
    if not setting.left(now):
        return (
            f"today's budget of {setting.daily_tokens:,} tokens is spent. "
            "It starts again at midnight UTC"
        )
    return None


def awaits_answer(thread: Thread, posts: Collection[str]) -> bool:
    """Tell whether a thread on a plan's text is open, and ends with one of some posts."""
    return thread.replies[-1].id in posts and not (thread.resolved or thread.is_on_build)


def check_reply(thread: Thread, posts: Collection[str], *, is_listening: bool) -> None:
    """Refuse any reply but the first to a post that the run was given."""
    if not awaits_answer(thread, posts):
        raise Conflict("that thread is not yours to answer, or has moved on; leave it")
    if is_listening:
        raise Conflict("the plan's own agent is listening now; leave the thread to it")


def cost(run: Run, package: str) -> int:
    """Count a run's tokens. If its provider did not, estimate them, so that nothing is free."""
    if run.usage and (counted := run.usage.prompt + run.usage.answer):
        return counted
    if not run.output_length:
        return 0
    return estimate(package) * (run.rounds or 1) + run.output_length // BYTES_PER_TOKEN


def _day(now: datetime) -> str:
    return now.astimezone(UTC).date().isoformat()
