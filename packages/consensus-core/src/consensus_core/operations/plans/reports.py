"""A plan and its threads, for printing."""

from consensus_core import diagrams
from consensus_core.kernel.call import Call
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import PlanId
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Invalid
from consensus_core.rules.reports.outline import Section, section
from consensus_core.services.plans import set_files


@operation("GET /api/plans/{Id}/report", who=Right.READ, media_type="text/html")
def report(call: Call, *, id: PlanId) -> str:
    """Write a plan, its Subplans and all their threads as one HTML page, made for printing."""
    from consensus_core.rules.reports.printable import page  # noqa: PLC0415 (loads the parser)

    sections = _sections(call, id)
    pictures = {
        each.digest: content
        for plan in (section.plan for section in sections if section.plan)
        for each in plan.pictures
        if (content := call.db.pictures.get(plan.id, each.digest))
    }
    return call.compute(page, sections, pictures, diagrams.image)


@operation("GET /api/plans/{Id}/report.md", who=Right.READ, media_type="text/markdown")
def report_markdown(call: Call, *, id: PlanId) -> str:
    """Write a plan, its Subplans and all their threads as markdown."""
    from consensus_core.rules.reports.plain import document  # noqa: PLC0415 (loads the parser)

    return call.compute(document, _sections(call, id))


def _sections(call: Call, plan_id: str) -> list[Section]:
    project, top = call.plan(plan_id)
    if top.kind == "document":
        raise Invalid("a document has no report; only a plan does")
    tree = call.tree(project)
    plans = {item.id: call.plan(item.id)[1] for item in tree.walk([tree.items[top.id]])}
    sections = []
    for plan in plans.values():
        parent = plans.get(tree.items[plan.id].parent or "")
        place = f"Subplan of {parent.title}" if parent else project.name
        threads = call.db.threads.of(plan.id)
        lead = set_files.lead_of(call, plan)
        sections.append(section(plan, place, call.text(plan), threads, call.names, lead))
    return sections
