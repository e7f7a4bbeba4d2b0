"""Export files, out and in."""

from typing import Annotated, Literal, TypeAlias

import attrs

from consensus_core.call import Call
from consensus_core.operations import importing, saving
from consensus_core.operations.common import ItemId, ProjectName
from consensus_core.registry import About, operation
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.exchange import landing, writing
from consensus_core.rules.exchange.checking import refusal
from consensus_core.rules.exchange.format import ExportFile
from consensus_core.rules.exchange.landing import ImportReport, Made, Target
from consensus_core.rules.exchange.reading import Incoming, read_export
from consensus_core.rules.plans.tree import check_not_context
from consensus_core.rules.wire import SPARSE, Json

Mode: TypeAlias = Literal["copy", "merge"]


@attrs.frozen(kw_only=True)
class PreviewedProject:
    """The project that an import would make or add to."""

    id: str
    name: str
    exists: bool
    name_here: str | None


@attrs.frozen(kw_only=True)
class ImportPreview:
    """What an import would do. If it lists `modes`, one must be chosen."""

    project: PreviewedProject
    modes: tuple[Mode, ...]
    copy_name: str | None
    into: Target | None = attrs.field(default=None, metadata=SPARSE)
    made: Made


@attrs.frozen(kw_only=True)
class Imported:
    """The report of an import, or its preview."""

    report: ImportReport | None = attrs.field(default=None, metadata=SPARSE)
    preview: ImportPreview | None = attrs.field(default=None, metadata=SPARSE)


@operation("GET /api/projects/{Project}/export", who=Right.OWN_SERVER, heavy=True)
def export_project(call: Call, *, project: ProjectName) -> ExportFile:
    """Export a project as one JSON object: its tree and archive, with every thread and revision."""
    tree = call.tree(call.project(project))
    items = tree.walk([*tree.children(None), *tree.children(None, "archive")])
    return call.compute(
        writing.project_file, tree, saving.load_bundle(call, items).histories, call.now
    )


@operation("GET /api/items/{Id}/export", who=Right.OWN_SERVER, heavy=True)
def export_item(call: Call, *, id: ItemId) -> ExportFile:
    """Export a folder, plan or document with all under it; but not a Readme or Context folder."""
    tree, item = call.item(id)
    check_not_context(tree.project, item.id)
    if item.shelf != "tree":
        raise NotFound("no such item in the tree; restore it, or export its project")
    histories = list(saving.load_bundle(call, tree.walk([item])).histories)
    return call.compute(writing.item_file, tree, item, histories, call.new_id("prj"), call.now)


@operation(
    "POST /api/projects/import",
    who=Right.OWN_SERVER,
    creates=lambda answer: answer.report is not None,
    body_limit=limits.IMPORT_BYTES,
    heavy=True,
)
def import_project(
    call: Call,
    *,
    export: Annotated[Json, About("the content of an export file", also=ExportFile)],
    mode: Annotated[Mode | None, About("what to do if the project is here already")] = None,
    preview: Annotated[bool, About("write nothing, and say what would happen")] = False,
    into: Annotated[Target | None, About("a place to put the file's items, with new ids")] = None,
) -> Imported:
    """Import an export file: as a project, as a copy of one, merged into one, or Into a tree."""
    incoming = call.compute(read_export, export)
    if into:
        return _into(call, incoming, into, preview=preview)
    file, here = incoming.project, call.db.projects.get(incoming.project.id)
    if preview:
        project = PreviewedProject(
            id=file.id, name=file.name, exists=bool(here), name_here=here.name if here else None
        )
        return Imported(
            preview=ImportPreview(
                project=project,
                modes=("copy", "merge") if here else (),
                copy_name=landing.copy_name(file.name, call.now),
                made=landing.made(incoming.bundle.histories),
            )
        )
    if mode == "copy":
        copy = landing.as_copy(incoming, call.new_id, call.now)
        return Imported(report=importing.as_new(call, copy, "copy"))
    if here is None:
        return Imported(report=importing.as_new(call, incoming, "new"))
    if mode is None:
        raise refusal([f"the project is here already, as {here.name}; give Mode copy or merge"])
    return Imported(report=importing.merged(call, incoming, here))


def _into(call: Call, incoming: Incoming, target: Target, *, preview: bool) -> Imported:
    try:
        home = call.project(target.project)
    except NotFound:
        raise Invalid("Into.Project names no project") from None
    tree, parent = call.tree(home), target.parent or None
    branch = landing.as_branch(incoming, call.new_id)
    if not preview:
        return Imported(report=importing.grafted(call, branch, tree, parent))
    landing.check_branch(tree, branch, parent)
    return Imported(
        preview=ImportPreview(
            project=PreviewedProject(id=home.id, name=home.name, exists=True, name_here=home.name),
            modes=(),
            copy_name=None,
            into=Target(project=home.id, parent=parent),
            made=landing.made(branch.histories),
        )
    )
