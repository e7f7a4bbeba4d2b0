"""The arguments and answers that several subjects share."""

from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import ThreadState
from consensus_core.rules.plans.views import ProjectView, Summary, ThreadView, project_view

PlanId: TypeAlias = Annotated[str, About("the plan's id")]
ThreadId: TypeAlias = Annotated[str, About("the thread's id")]
ItemId: TypeAlias = Annotated[str, About("the id of a folder, plan or document")]
AccountName: TypeAlias = Annotated[str, About("the account's id or login")]
ProjectName: TypeAlias = Annotated[str, About("the project's id or name")]
Offset: TypeAlias = Annotated[int, About("how many to skip; use the last answer's NextOffset")]
OnlyProject: TypeAlias = Annotated[str | None, About("only in this project, by id or name")]
ProjectVersion: TypeAlias = Annotated[
    int | None, About("the project's Version that you read; refused if it has changed")
]


@attrs.frozen(kw_only=True)
class PlanAnswer:
    """A plan's summary."""

    plan: Summary

    @property
    def id(self) -> str:
        """The plan's id."""
        return self.plan.id

    @property
    def title(self) -> str:
        """The plan's title."""
        return self.plan.title

    @property
    def revision(self) -> int:
        """The plan's current revision."""
        return self.plan.revision


@attrs.frozen(kw_only=True)
class ThreadAnswer:
    """A thread as it now stands."""

    thread: ThreadView

    @property
    def id(self) -> str:
        """The thread's id."""
        return self.thread.id

    @property
    def state(self) -> ThreadState:
        """The thread's state."""
        return self.thread.state


@attrs.frozen(kw_only=True)
class ProjectAnswer:
    """A project as it now stands."""

    project: ProjectView

    @property
    def id(self) -> str:
        """The project's id."""
        return self.project.id


@attrs.frozen(kw_only=True)
class Deleted:
    """The id of what is gone."""

    deleted: str


def shown(call: Call, project: Project) -> ProjectView:
    """Show a project with its tree as it is now stored."""
    return project_view(call.tree(project))
