"""What a project has decided."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.lists import Window
from consensus_core.rules.plans import samples
from consensus_core.rules.plans.decisions import Decision, agreed_change
from consensus_core.rules.plans.plans import SignOff
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.views import PlanRef
from consensus_core.rules.text.readable import sides
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE

_LATEST = Window(offset=0, limit=100)


@attrs.frozen(kw_only=True)
class PlanSignOff:
    """A plan's latest verdict."""

    plan: PlanRef
    sign_off: SignOff


@attrs.frozen(kw_only=True)
class Decisions:
    """A project's settled threads and the verdicts that came with a note, the latest first.

    If there are more of either, `next_offset` is the Offset that gives them.
    """

    decisions: tuple[Decision, ...]
    sign_offs: tuple[PlanSignOff, ...]
    next_offset: int | None = attrs.field(default=None, metadata=SPARSE)


def of(call: Call, home: Project, window: Window = _LATEST) -> Decisions:
    """List a project's latest decisions."""
    found = call.db.plans.on(["tree", "archive"], [home.id])
    plans = {plan.id: plan for plan in found if not samples.is_kept_from(plan, call.caller)}
    noted = [
        PlanSignOff(plan=recast(plan, PlanRef), sign_off=verdict)
        for plan in plans.values()
        for verdict in plan.sign_offs
        if verdict.note
    ]
    noted.sort(key=lambda each: each.sign_off.at, reverse=True)
    settled = call.db.threads.settled(home.id, window.needed)
    return Decisions(
        decisions=tuple(
            Decision(
                plan=recast(plans[plan_id], PlanRef),
                thread=thread.id,
                state=thread.state,
                quote=thread.quoted.text if thread.quoted else None,
                comment=thread.replies[0].text,
                agreed=thread.replies[-1].text,
                outcome=thread.applies[-1].outcome if thread.state == "applied" else None,
                by=thread.resolved.speaker,
                at=thread.resolved.at,
                shown=(shown := agreed_change(thread)),
                wording=sides(shown).new if shown else None,
                undone=thread.undone,
            )
            for plan_id, thread in window.of(settled)
            if thread.resolved and plan_id in plans
        ),
        sign_offs=tuple(window.of(noted)),
        next_offset=window.next_offset(settled, noted),
    )
