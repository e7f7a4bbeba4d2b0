"""Starts the runs of the projects that answer by themselves.

One transaction removes some pending posts and saves their run. So a post gets one run, however many
servers look, and whenever they restart.
"""

from typing import NamedTuple

import attrs

from consensus_core.kernel.call import Call, attempt
from consensus_core.operations.runs.runs import new_run
from consensus_core.ports import World
from consensus_core.rules.access import accounts
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.runs import auto_answers, queue
from consensus_core.rules.runs.auto_answers import AutoAnswerSetting, PendingPost
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.runs import Run
from consensus_core.services.runs import auto_answering, run_request, run_steps


class _Step(NamedTuple):
    """The posts that are to wait no longer, and the run for those that get an answer."""

    posts: list[PendingPost]
    run: Run | None = None


def start_due(world: World) -> None:
    """Start a run in each project in which one is due. Write nothing if none is."""
    with attempt(world) as call:
        waiting = call.db.auto_answers.projects_with_posts()
        due = [project for project in waiting if _next_step(call, project).posts]
    for project in due:
        with attempt(world, writes=True) as call:
            posts, run = _next_step(call, project)
            call.db.auto_answers.delete_posts(posts)
            if run:
                run_steps.save(call, run.begun(call.now))
        world.worker.wake()


def _next_step(call: Call, project_id: str) -> _Step:
    posts = call.db.auto_answers.posts(project_id)
    setting, project = call.db.auto_answers.get(project_id), call.db.projects.get(project_id)
    if not (posts and setting and project):
        return _Step([])
    live = call.db.runs.live()
    # One at a time, so that each starts with the last one's cost known.
    is_busy = any(run.posts and run.project.id == project_id for run in live)
    if is_busy or auto_answering.pause(call, project, setting):
        return _Step([each for each in posts if each.has_expired(call.now)])
    connection = run_request.connection(call, setting.llm, project)
    if stale := [each for each in posts if not _is_wanted(call, each, connection)]:
        return _Step(stale)
    for plan in dict.fromkeys(each.plan for each in posts):
        on_plan = [each for each in posts if each.plan == plan]
        run = _run_for(call, setting, on_plan)
        # It never queues, since the thread or the budget may change while it would wait.
        if not queue.ahead_of(run, live):
            return _Step(on_plan, run)
    return _Step([])


def _is_wanted(call: Call, post: PendingPost, connection: Connection) -> bool:
    if post.thread in connection.unchecked.threads:
        return False
    plan, thread = call.db.plans.get(post.plan), call.db.threads.get(post.plan, post.thread)
    if not (plan and thread) or plan.trashed or plan.archived or plan.project != post.project:
        return False
    is_fresh = auto_answers.awaits_answer(thread, [post.id]) and not post.has_expired(call.now)
    return is_fresh and not auto_answering.is_listened_for(call, plan)


def _run_for(call: Call, setting: AutoAnswerSetting, posts: list[PendingPost]) -> Run:
    call.caller = Caller(accounts.find(call.accounts, setting.account))
    ids = tuple(each.id for each in posts)
    asked = run_request.automatic(call, setting.llm, setting.project, posts[0].plan, ids)
    return attrs.evolve(new_run(call, asked), posts=ids, allowance=setting.left(call.now))
