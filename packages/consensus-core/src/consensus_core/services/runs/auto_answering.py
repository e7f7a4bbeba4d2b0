"""Noting the posts that a project answers by itself, and keeping its budget."""

from collections.abc import Iterable

from consensus_core.kernel.call import Call
from consensus_core.rules.access import accounts
from consensus_core.rules.access.roles import Right
from consensus_core.rules.events import Event
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.views import ProjectRef
from consensus_core.rules.runs import auto_answers, connections
from consensus_core.rules.runs.auto_answers import AutoAnswerPause, AutoAnswerSetting, PendingPost
from consensus_core.rules.runs.runs import Run
from consensus_core.rules.values import recast
from consensus_core.services.plans import listeners, set_files


def note(call: Call, plan: Plan, thread: Thread) -> None:
    """Keep a thread's new post for a run, in the transaction that saves the post."""
    setting = call.db.auto_answers.get(plan.project) if call.caller.is_person else None
    post = thread.replies[-1].id
    is_wanted = setting and setting.llm and auto_answers.awaits_answer(thread, [post])
    if is_wanted and not is_listened_for(call, plan):
        pending = PendingPost(
            id=post, project=plan.project, plan=plan.id, thread=thread.id, at=call.now
        )
        call.db.auto_answers.add_post(pending)
        call.then(call.world.worker.wake)


def check_reply(call: Call, plan: Plan, thread: Thread) -> None:
    """Hold a run that nobody pressed to the posts that it was given."""
    if (grant := call.caller.grant) and grant.posts:
        auto_answers.check_reply(thread, grant.posts, is_listening=is_listened_for(call, plan))


def is_listened_for(call: Call, plan: Plan) -> bool:
    """Tell whether an agent is listening for a plan, or for the set that it is a file of."""
    plans = filter(None, [plan, set_files.lead_of(call, plan)])
    return any(found and found.active for found in (listeners.status(call, p) for p in plans))


def charge(call: Call, run: Run) -> None:
    """Count an ended run against its project's budget. Deleting the run gives nothing back."""
    if run.posts and (setting := call.db.auto_answers.get(run.project.id)):
        tokens = auto_answers.cost(run, call.db.runs.prompt(run.id))
        call.db.auto_answers.save(setting := setting.charged(tokens, call.now))
        if not setting.left(call.now):
            announce(call, setting.project)


def pause(call: Call, project: Project, setting: AutoAnswerSetting) -> AutoAnswerPause | None:
    """Say why a project that is switched on does not answer now."""
    if setting.llm is None:
        return None
    account = accounts.lookup(call.accounts, setting.account)
    reason = auto_answers.obstacle(
        setting,
        call.now,
        has_connection=connections.lookup(call.connections, setting.llm) is not None,
        has_owner=bool(account and project.roles.grants(account, Right.MANAGE)),
    )
    return AutoAnswerPause(project=recast(project, ProjectRef), reason=reason) if reason else None


def pauses(call: Call, projects: Iterable[Project]) -> tuple[AutoAnswerPause, ...]:
    """List the pauses among some projects, for a person."""
    stored = call.db.auto_answers.all() if call.caller.is_person else []
    settings = {each.project: each for each in stored}
    found = (pause(call, each, settings[each.id]) for each in projects if each.id in settings)
    return tuple(filter(None, found))


def announce(call: Call, project_id: str) -> None:
    """Log that a project's setting has changed, or that its budget is spent."""
    call.db.events.append(Event(kind=auto_answers.EVENT, project=project_id, audience=project_id))
