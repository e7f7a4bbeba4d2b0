"""Loading what the stages of some plans depend on."""

from collections.abc import Sequence

from consensus_core.ports import Transaction
from consensus_core.rules.plans import sets, stages
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.stages import LatestBuild, Stage
from consensus_core.rules.plans.threads import Thread


def stages_of(db: Transaction, plans: Sequence[Plan]) -> dict[str, Stage | None]:
    """Give each plan's stage, by id. A file stands where its set does."""
    parents = db.plans.parents([each.id for each in plans if each.origin])
    judged = {each.id: _judged(each, parents.get(each.id)) for each in plans}
    buildable = {each.id: each for each in judged.values() if stages.depends_on_build(each)}
    logs = db.threads.latest_logs({id for each in buildable.values() for id in _parts(each)})
    builds = {id: _latest(db, each, logs) for id, each in buildable.items()}
    builds = {id: b for id, b in builds.items() if b and not _is_sidelined(db, buildable[id], b)}
    return {id: stages.of(each, builds.get(each.id)) for id, each in judged.items()}


def _judged(plan: Plan, parent: Plan | None) -> Plan:
    pin = parent and parent.file(plan.id)
    return parent if parent and pin and not pin.removed else plan


def _parts(plan: Plan) -> list[str]:
    return [plan.id, *(each.id for each in plan.files if not each.removed)]


def _is_sidelined(db: Transaction, plan: Plan, build: LatestBuild) -> bool:
    """Tell whether a merge has put a build of other text among the approved text's revisions."""
    approved = (plan.sign_off or plan).revision
    if not approved < build.revision < plan.revision:
        return False
    # Without a merge only ticks can lie between, and so most reads compare no texts.
    if not any(each.merged for each in db.plans.revisions(plan.id) if each.revision > approved):
        return False
    built, head = (db.plans.revision(plan.id, n) for n in (build.revision, plan.revision))
    return not (built and head and sets.only_progress(plan, built, head, db.plans.revision))


def _latest(db: Transaction, plan: Plan, logs: dict[str, Thread]) -> LatestBuild | None:
    """Find a plan's latest build. That of a set may have been reported on one of its files."""
    built = max(logs.keys() & _parts(plan), key=lambda id: logs[id].created, default=None)
    if built is None or (build := LatestBuild.of(logs[built])) is None:
        return None
    if built == plan.id:
        return build
    rounds = db.builds.listed(built, logs[built].id)
    revision = rounds[-1].set_revision if rounds else None
    return build._replace(revision=revision) if revision else None
