"""Finding what was written and what was decided."""

from collections.abc import Iterator, Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import Offset, OnlyProject, ProjectName
from consensus_core.ports import Match
from consensus_core.rules import limits, lists
from consensus_core.rules.access.roles import Right
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.views import PlanRef, ProjectRef
from consensus_core.rules.text.terms import snippet, terms
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE
from consensus_core.services.plans import decision_log
from consensus_core.services.plans.decision_log import Decisions

Limit: TypeAlias = Annotated[int, About("the most to return")]


@attrs.frozen(kw_only=True)
class Hit:
    """A plan, or one of its threads, and the words around what was sought."""

    plan: PlanRef
    project: ProjectRef
    archived: bool
    thread: str | None
    snippet: str


@attrs.frozen(kw_only=True)
class SearchResults:
    """What a search found: in titles first, then in texts, then in threads.

    If there are more, `next_offset` is the Offset that gives them.
    """

    results: tuple[Hit, ...]
    next_offset: int | None = attrs.field(default=None, metadata=SPARSE)


@operation("GET /api/search", who=Right.READ, runs="tool")
def search(
    call: Call,
    *,
    text: Annotated[str, About("words that must all occur; 3+ letters also match longer words")],
    project: OnlyProject = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> SearchResults:
    """Search the titles, texts and threads of plans and documents, including archived ones."""
    window = lists.window(offset, limit)
    wanted = terms(limits.label(text, "Text"))
    homes = {home.id: home for home in call.projects(project)}
    matches = call.db.search.find(wanted, homes, window.needed) if wanted else []
    hits = _hits(call, homes, window.of(matches), wanted)
    return SearchResults(results=tuple(hits), next_offset=window.next_offset(matches))


@operation("GET /api/projects/{Project}/decisions", who=Right.READ, runs="tool")
def decisions(
    call: Call, *, project: ProjectName, limit: Limit = 100, offset: Offset = 0
) -> Decisions:
    """Read what a project has decided and why, so that you do not propose it again."""
    window = lists.window(offset, limit)
    return decision_log.of(call, call.project(project), window)


def _hits(
    call: Call, homes: dict[str, Project], matches: Sequence[Match], wanted: Sequence[str]
) -> Iterator[Hit]:
    for match in matches:
        if plan := call.db.plans.get(match.plan):
            thread = call.thread(plan, match.thread) if match.thread else None
            yield Hit(
                plan=recast(plan, PlanRef),
                project=recast(homes[plan.project], ProjectRef),
                archived=plan.archived,
                thread=match.thread,
                snippet=snippet(
                    thread.words if thread else call.db.plans.document(plan.id).text, wanted
                ),
            )
