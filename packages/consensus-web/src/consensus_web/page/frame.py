"""What every screen has around it: the tree, and the count of what waits."""

from flask import g, render_template

from consensus_core import NotFound, Summary, answers, registry
from consensus_core.rules.plans.abilities import Abilities
from consensus_core.rules.runs.tasks import may_press
from consensus_core.rules.values import remembered
from consensus_web.gate import caller


class Frame(Abilities):
    """Made before a screen reads anything, so that its cursor is no later than what is shown."""

    def __init__(self) -> None:
        self.client = caller()
        self.inbox = self.client.waiting()
        super().__init__(self.inbox.me, self.client.me().roles)
        self.count = self.inbox.count
        self.users = self.client.list_users().users
        g.frame, g.names = self, {user.login: user.display for user in self.users}

    def can(self, operation: str, project_id: str | None = None) -> bool:
        """Tell whether to offer an operation: at all, or in a project."""
        return self.has(registry.find(operation).who, project_id)

    def readable_plans(self) -> list[Summary]:
        """List the plans that the caller can open, the latest change first."""
        return [plan for plan in self.client.list_plans().plans if self.role(plan.project)]

    @remembered
    def projects(self) -> tuple[answers.ListedProject, ...]:
        """Every project, with its tree."""
        return self.client.list_projects().projects

    @remembered
    def llms(self) -> tuple[answers.Llm, ...]:
        """Every connection."""
        return self.client.list_llms().llms

    @remembered
    def queue(self) -> tuple[answers.Run, ...]:
        """The runs that are on or waiting, in press order."""
        return self.client.list_runs(live=True).runs[::-1]

    def usual_llm(self, project_id: str) -> answers.Llm | None:
        """Give a project's connection, or the only one."""
        own = [each for each in self.llms if each.id == self.project(project_id).llm] or self.llms
        return own[0] if len(own) == 1 else None

    def tasks(self, project_id: str, *, on_plan: bool) -> list[answers.Task]:
        """List the tasks that the caller can press."""
        role = self.role(project_id)
        enabled = self.client.list_tasks(project=project_id).tasks if role and self.llms else ()
        return [t for t in enabled if may_press(t, role) and (on_plan or not t.needs_plan)]

    def can_ask_council(self, project: str) -> bool:
        """Tell whether they may have a council post in a project, and there is a model for it."""
        return super().can_ask_council(project) and bool(self.llms)

    def project(self, project_id: str) -> answers.ListedProject:
        """Find a project."""
        for project in self.projects:
            if project.id == project_id:
                return project
        raise NotFound("no such project")

    def render(self, template: str, **context: object) -> str:
        """Write a screen, or a part of one."""
        return render_template(template, frame=self, **context)
