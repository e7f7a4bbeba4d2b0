"""What every screen has around it: the tree, and the count of what waits."""

from contextlib import suppress

from flask import g, render_template, request

from consensus_core import Forbidden, NotFound, Summary, ThreadView, answers, registry
from consensus_core.rules.plans.abilities import Abilities
from consensus_core.rules.runs.tasks import may_press
from consensus_core.rules.values import remembered
from consensus_web.page import regions, sidebar
from consensus_web.request_checks import caller, cookie_name

# No thread is shown on these screens, so a post leaves them alone.
_THREADLESS = {"page.models", "page.councils", "page.boards", "page.screens.settings"}


def badge(waiting: answers.WaitingCount) -> str:
    """Write how many things wait, unless none does."""
    return f"{waiting.count or ''}{'+' * waiting.more}"


class Frame(Abilities):
    """Made before a screen reads anything, so that its cursor is no later than what is shown."""

    # A dialog needs neither.
    cursor = badge = ""

    def __init__(self) -> None:
        self.client = caller()
        if not request.path.startswith("/dialogs/"):
            waiting = self.client.count_waiting()
            self.cursor, self.badge = waiting.cursor, badge(waiting)
        identity = self.client.me()
        super().__init__(identity.me, identity.roles)
        self.is_refresh = regions.HEADER in request.headers
        self.has_session = cookie_name() in request.cookies
        self.has_sidebar = False
        self._files: dict[str, dict[str, answers.WholePlan]] = {}
        self.users = self.client.list_users().users
        g.frame, g.names = self, {user.login: user.display for user in self.users}

    @remembered
    def inbox(self) -> answers.Inbox:
        """All that waits. It may be a lot, so only a screen that shows it should ask."""
        return self.client.waiting()

    @property
    def count(self) -> int:
        """How many things are in the inbox."""
        return self.inbox.count

    @property
    def is_threadless(self) -> bool:
        """Whether this screen shows nothing of any thread."""
        return not _THREADLESS.isdisjoint([request.blueprint, request.endpoint])

    def subjects(self, whole: answers.WholePlan) -> list[str]:
        """List what a plan's screens are about: it, its project, and its set with every file."""
        files = (file for each in self._files.values() for file in each)
        lead = [whole.set.id] if whole.set else [pin.id for pin in whole.plan.files]
        return [*dict.fromkeys([whole.id, whole.project.id, *lead, *files])]

    def open_tree(self, current: str | None) -> answers.OpenTree:
        """Read what the sidebar shows of the trees."""
        self.has_sidebar = True
        return sidebar.open_tree(self.client, self.me.id, self.projects, current)

    def can(self, operation: str, project_id: str | None = None) -> bool:
        """Tell whether to offer an operation: at all, or in a project."""
        return self.has(registry.find(operation).who, project_id)

    def can_link(self, plan: Summary) -> bool:
        """Tell whether to offer linking a plan's changes to its threads."""
        return plan.kind == "plan" and not plan.archived and self.can_judge(plan)

    def files(self, lead: answers.WholePlan) -> dict[str, answers.WholePlan]:
        """Read a set's files, by id. A removed file may since have been moved or trashed."""
        if lead.id not in self._files:
            found = self._files[lead.id] = {}
            for pin in lead.plan.files:
                with suppress(NotFound, Forbidden):
                    file = self.client.read_plan(id=pin.id)
                    found |= {file.id: file} if file.set and file.set.id == lead.id else {}
        return self._files[lead.id]

    def all_threads(self, whole: answers.WholePlan) -> list[ThreadView]:
        """List a plan's threads, with those of its files if it is a set."""
        return [thread for each in (whole, *self.files(whole).values()) for thread in each.threads]

    def readable_plans(self, title: str = "", limit: int | None = None) -> list[Summary]:
        """List the plans that the caller can open, the latest change first."""
        # The Administrator is also told of plans that they cannot open.
        reads_all = all(self.role(project.id) for project in self.projects)
        found = self.client.list_plans(title=title, limit=limit if reads_all else None).plans
        return [plan for plan in found if self.role(plan.project)][:limit]

    @remembered
    def projects(self) -> tuple[answers.ListedProject, ...]:
        """Every project, without its tree."""
        return self.client.list_projects(trees=False).projects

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
