"""Export files, out and in."""

from typing import Annotated, Literal, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import ItemId, ProjectName
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.exchange import landing, writing
from consensus_core.rules.exchange.format import ExportFile
from consensus_core.rules.exchange.landing import ImportReport, Made, Target
from consensus_core.rules.exchange.outcomes import MergeOutcome
from consensus_core.rules.exchange.reading import Incoming, read_export
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.tree import ItemKind, check_not_context
from consensus_core.rules.wire import SPARSE, Json
from consensus_core.services.plans import storage
from consensus_core.services.projects import creation, imports

Mode: TypeAlias = Literal["copy", "merge"]


@attrs.frozen(kw_only=True)
class PreviewedProject:
    """The project that an import would make or add to."""

    id: str
    name: str
    exists: bool
    name_here: str | None


@attrs.frozen(kw_only=True)
class MergePreview:
    """What a merge would add, and do to each plan; or the `problems` that would stop it."""

    made: Made
    outcomes: tuple[MergeOutcome, ...]
    problems: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class ImportPreview:
    """What an import would do. If it lists `modes`, one must be chosen."""

    project: PreviewedProject
    modes: tuple[Mode, ...]
    copy_name: str | None
    into: Target | None = attrs.field(default=None, metadata=SPARSE)
    # What the file holds, if that is one item and not a project.
    item: ItemKind | None = attrs.field(default=None, metadata=SPARSE)
    made: Made
    merge: MergePreview | None = attrs.field(default=None, metadata=SPARSE)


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
        writing.project_file, tree, storage.load_bundle(call, items).histories, call.now
    )


@operation("GET /api/items/{Id}/export", who=Right.OWN_SERVER, heavy=True)
def export_item(call: Call, *, id: ItemId) -> ExportFile:
    """Export a folder, plan or document with its contents. Refused for a Readme or Context."""
    tree, item = call.item(id)
    check_not_context(tree.project, item.id)
    if item.shelf != "tree":
        raise NotFound("no such item in the tree; restore it, or export its project")
    histories = list(storage.load_bundle(call, tree.walk([item])).histories)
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
    mode: Annotated[Mode | None, About("what to do if the project already exists")] = None,
    preview: Annotated[bool, About("write nothing, and say what would happen")] = False,
    into: Annotated[Target | None, About("a place to put the file's items, with new ids")] = None,
) -> Imported:
    """Import an export file: as a new project, a copy, a merge, or Into an existing tree."""
    incoming = call.compute(read_export, export)
    if into:
        return _into(call, incoming, into, preview=preview)
    file, here = incoming.project, call.db.projects.get(incoming.project.id)
    if preview:
        project = PreviewedProject(
            id=file.id, name=file.name, exists=bool(here), name_here=here.name if here else None
        )
        merge = _merge_preview(call, incoming, here) if here and mode != "copy" else None
        return Imported(
            preview=ImportPreview(
                project=project,
                item=landing.single_kind(incoming),
                modes=("copy", "merge") if here else _modes_of_new(call, incoming),
                copy_name=creation.free_name(call, landing.copy_name(file.name, call.now)),
                made=merge.made if merge and mode else landing.made(incoming.bundle.histories),
                merge=merge,
            )
        )
    if mode == "copy":
        built = imports.with_originals(call, incoming)
        copy = call.compute(landing.as_copy, incoming, call.new_id, call.started, built)
        return Imported(report=imports.as_new(call, copy, "copy"))
    if here is None:
        return Imported(report=imports.as_new(call, incoming, "new"))
    if mode is None:
        known = f"the project is here already, as {here.name}"
        raise imports.needs_mode([f"{known}; give Mode copy or merge"], known, ["copy", "merge"])
    return Imported(report=imports.merged(call, incoming, here))


def _merge_preview(call: Call, incoming: Incoming, project: Project) -> MergePreview:
    try:
        merge = imports.prepared(call, incoming, project)
    except Invalid as refused:  # a copy can still be made
        problems = refused.extra.get("Problems", [refused.message])
        return MergePreview(made=landing.made(()), outcomes=(), problems=tuple(problems))
    return MergePreview(made=landing.made(merge.new), outcomes=merge.outcomes)


def _modes_of_new(call: Call, incoming: Incoming) -> tuple[Mode, ...]:
    """Ask for a copy, if the file's project is not here but some of its items are."""
    return ("copy",) if imports.taken_ids(call, incoming) else ()


def _into(call: Call, incoming: Incoming, target: Target, *, preview: bool) -> Imported:
    try:
        home = call.project(target.project)
    except NotFound:
        raise Invalid("Into.Project names no project", plain="there is no such project") from None
    built = imports.with_originals(call, incoming)
    tree, branch = call.tree(home), call.compute(landing.as_branch, incoming, call.new_id, built)
    parent = landing.place_for(tree, branch, target.parent)
    if not preview:
        return Imported(report=imports.grafted(call, branch, tree, parent))
    landing.check_branch(tree, branch, parent)
    return Imported(
        preview=ImportPreview(
            project=PreviewedProject(id=home.id, name=home.name, exists=True, name_here=home.name),
            modes=(),
            copy_name=None,
            into=Target(project=home.id, parent=parent),
            item=landing.single_kind(incoming),
            made=landing.made(branch.histories),
        )
    )
