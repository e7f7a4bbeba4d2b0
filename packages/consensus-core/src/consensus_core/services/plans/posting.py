"""Making and saving posts on threads."""

from collections.abc import Sequence

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules import limits
from consensus_core.rules.plans import mentioning
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Reply, Thread
from consensus_core.rules.plans.views import ThreadView
from consensus_core.rules.text.edits import Edit, apply_edits
from consensus_core.rules.values import recast
from consensus_core.services.runs import auto_answering


def compose(call: Call, plan: Plan, text: str, edits: Sequence[Edit] | None = None) -> Reply:
    """Make the caller's post. A suggestion must fit the text as it is now."""
    if edits is not None:
        limits.check_size("".join(e.old + e.new for e in edits), limits.REPLY_BYTES, "Edits")
        call.compute(apply_edits, call.text(plan), edits)
        text = text.strip() or "Suggested wording."
    text = limits.remark(limits.required(text, "Text"), "Text")
    said = recast(call.stamp, Reply, id=call.new_id("rep"), text=text)
    return attrs.evolve(said, edits=tuple(edits), made_from=plan.revision) if edits else said


def post(call: Call, project: Project, plan: Plan, posted: Thread, kind: str) -> ThreadView:
    """Save a thread with a new post, which counts as a change to the plan."""
    if "@" in (text := posted.replies[-1].text):
        readers = (each for each in call.accounts if project.roles.of_account(each))
        posted = mentioning.noted(posted, call.compute(mentioning.names_in, text), readers)
    call.db.plans.save(attrs.evolve(plan, updated=call.now))
    auto_answering.note(call, plan, posted)
    return save_thread(call, project, plan, posted, kind)


def save_thread(call: Call, project: Project, plan: Plan, changed: Thread, kind: str) -> ThreadView:
    """Save a thread, log the change, and show it to the caller."""
    call.db.threads.save(plan.id, [changed])
    call.announce(kind, plan, changed)
    return call.viewpoint(project, plan).thread(changed)
