"""What a screen should offer its user, going by what `me` has answered.

Each answer comes from the predicate by which the operation itself allows or refuses.
"""

from collections.abc import Mapping

from consensus_core.rules.access.roles import Right, Role, allows
from consensus_core.rules.plans.reviewers import role_reviews
from consensus_core.rules.plans.threads import Thread, role_resolves
from consensus_core.rules.plans.views import Me, Summary, ThreadView


class Abilities:
    """A caller, and their role by project id."""

    def __init__(self, me: Me, roles: Mapping[str, Role]) -> None:
        self.me, self._roles = me, roles

    def role(self, project: str | None) -> Role | None:
        """Give their role in a project."""
        return "Owners" if self.me.type == "owner" else self._roles.get(project or "")

    def has(self, right: Right, project: str | None = None) -> bool:
        """Tell whether they have a right: at all, or in a project."""
        me, role = self.me, self.role(project)
        if right is Right.APPOINT and project is None and "Owners" in self._roles.values():
            return True
        is_owner = me.type == "owner"
        return allows(right, role, administrator=me.admin, owner=is_owner, councils=me.councils)

    def can_resolve(self, project: str, thread: Thread | None = None) -> bool:
        """Tell whether they may resolve a thread; or given none, one that they start."""
        if isinstance(thread, ThreadView):  # the wire does not say whose account started it
            return thread.may_resolve
        own = thread is None or thread.replies[0].by == self.me.name
        return role_resolves(self.role(project), own=own)

    def can_judge(self, plan: Summary) -> bool:
        """Tell whether their verdict on a plan would be taken."""
        asked = any(each.asked and each.id == self.me.id for each in plan.reviewers)
        return role_reviews(self.role(plan.project), asked=asked) and not self.me.service

    def can_stop(self, by: str) -> bool:
        """Tell whether they may stop or delete a run or a council, given who started it."""
        return self.me.admin or by == self.me.name

    def can_ask_council(self, project: str) -> bool:
        """Tell whether they may have a council post in a project."""
        return self.has(Right.CONVENE) and self.has(Right.WRITE, project)
