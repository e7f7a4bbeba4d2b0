"""A project's choice of a connection that answers new posts with no button pressed."""

from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import ProjectName
from consensus_core.rules import limits
from consensus_core.rules.access import accounts
from consensus_core.rules.access.roles import Right
from consensus_core.rules.runs import auto_answers
from consensus_core.rules.runs.auto_answers import AutoAnswerPause, AutoAnswerSetting
from consensus_core.services.runs import auto_answering, run_request

_ROUTE = "/api/projects/{Project}/auto-answer"


@attrs.frozen(kw_only=True)
class AutoAnswer:
    """Whether a project answers by itself: through the connection `llm`, for the Owner `by`.

    `spent` counts today's tokens, and `pending` the posts that no run has been given yet.
    """

    llm: str | None
    by: str | None
    daily_tokens: int
    spent: int
    pending: int
    pause: AutoAnswerPause | None


@operation(f"GET {_ROUTE}", who=Right.READ, for_people=True)
def read_auto_answer(call: Call, *, project: ProjectName) -> AutoAnswer:
    """Show whether a project answers new posts by itself, and what that has cost today."""
    home = call.project(project)
    setting = call.db.auto_answers.get(home.id) or AutoAnswerSetting(project=home.id)
    account = accounts.lookup(call.accounts, setting.account) if setting.llm else None
    return AutoAnswer(
        llm=setting.llm,
        by=account.login if account else None,
        daily_tokens=setting.daily_tokens,
        spent=setting.spent(call.now),
        pending=len(call.db.auto_answers.posts(home.id)),
        pause=auto_answering.pause(call, home, setting),
    )


@operation(f"PUT {_ROUTE}", who=Right.MANAGE, for_people=True)
def set_auto_answer(
    call: Call,
    *,
    project: ProjectName,
    llm: Annotated[str | None, About("a connection's id or name; null stops the answers")],
    daily_tokens: Annotated[
        int | None, About("the daily token budget; by default unchanged")
    ] = None,
) -> AutoAnswer:
    """Have a model reply automatically to people's new questions and comments.

    It posts under your account, can only reply and suggest, and stops for the day once the budget
    is spent.
    """
    home, records = call.project(project), call.db.auto_answers
    setting = records.get(home.id) or AutoAnswerSetting(project=home.id)
    if daily_tokens is not None:
        limits.check_range(daily_tokens, 1, auto_answers.MOST_TOKENS, "DailyTokens")
        setting = attrs.evolve(setting, daily_tokens=daily_tokens)
    chosen = run_request.connection(call, llm, home).id if llm else None
    records.save(attrs.evolve(setting, llm=chosen, account=call.caller.account.id))
    if chosen is None:
        records.delete_posts(records.posts(home.id))
    auto_answering.announce(call, home.id)
    call.then(call.world.worker.wake)
    return read_auto_answer(call, project=home.id)
