"""Where an import's items land, and the report of it."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Literal

import attrs

from consensus_core.rules import limits
from consensus_core.rules.exchange.format import FileProject
from consensus_core.rules.exchange.history import Bundle, History, with_builds_copied
from consensus_core.rules.exchange.merging import Diverged, Union
from consensus_core.rules.exchange.outcomes import MergeOutcome
from consensus_core.rules.exchange.reading import Incoming
from consensus_core.rules.ids import NewId
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.tree import Item, ItemKind, Tree
from consensus_core.rules.stamps import SYSTEM
from consensus_core.rules.wire import SPARSE


@attrs.frozen(kw_only=True)
class Made:
    """How much an import adds."""

    plans: int
    documents: int
    threads: int


@attrs.frozen(kw_only=True)
class MergedPlan:
    """How many revisions, threads and replies a merge added to a plan that was here."""

    id: str
    title: str
    revisions: int
    threads: int
    replies: int


@attrs.frozen(kw_only=True)
class ImportedProject:
    """The project that an import made or added to."""

    id: str
    name: str
    mode: Literal["new", "copy", "merge", "into"]


@attrs.frozen(kw_only=True)
class Target:
    """A project, and a folder or plan in it; its root without one."""

    project: str
    parent: str | None = None


@attrs.frozen(kw_only=True)
class Grafted(Target):
    """Where the items went, and the new ids of the topmost."""

    nodes: tuple[str, ...]


@attrs.frozen(kw_only=True)
class ImportReport:
    """What an import did."""

    project: ImportedProject
    into: Grafted | None = attrs.field(default=None, metadata=SPARSE)
    made: Made
    merged: tuple[MergedPlan, ...]
    diverged: tuple[Diverged, ...]
    unknown_participants: tuple[str, ...]
    written: tuple[str, ...]
    # For a merge: each plan, document and folder that changed or clashed.
    outcomes: tuple[MergeOutcome, ...] = attrs.field(default=(), metadata=SPARSE)


def copy_name(name: str, now: datetime) -> str:
    """Name the copy of an imported project."""
    dated = f" (imported {now:%Y-%m-%d})"
    return f"Copy of {name}"[: limits.NAME_CHARACTERS - len(dated)] + dated


def as_copy(
    incoming: Incoming, new_id: NewId, now: datetime, known: Collection[str] = ()
) -> Incoming:
    """Give a file's project and items new ids, so that it can stand beside the original.

    The plans in `known` have their originals here, which keep the credit for their builds.
    """
    file, ids = incoming.project, incoming.bundle.fresh_ids(new_id)
    project = attrs.evolve(
        file,
        id=new_id("prj"),
        name=copy_name(file.name, now),
        created=now,
        updated=now,
        context=ids.get(file.context or ""),
        context_folder=ids.get(file.context_folder or ""),
    )
    return attrs.evolve(incoming, project=project, bundle=_beside(incoming, known).renamed(ids))


def own_project(incoming: Incoming, blank: Project) -> Project:
    """Fill a blank project with what a file may set."""
    file = incoming.project
    given = {
        "created": file.created,
        "updated": file.updated,
        "context": file.context,
        "context_folder": _context_folder(incoming),
        "states": file.states or None,
        "include": file.include,
        "exclude": file.exclude,
        "tasks": file.tasks,
    }
    stated = {name: value for name, value in given.items() if value is not None}
    return attrs.evolve(blank, id=file.id, name=file.name.strip(), **stated)  # type: ignore[arg-type]


def onto(incoming: Incoming, project: Project) -> Bundle:
    """Take a file's Readme and Context folder to be the project's own."""
    pairs = {
        incoming.project.context: project.context,
        _context_folder(incoming): project.context_folder,
    }
    return incoming.bundle.renamed({theirs: ours for theirs, ours in pairs.items() if theirs})


def with_states_of(project: Project, file: FileProject, histories: Iterable[History]) -> Project:
    """Add to a project's states those that a file and its plans have."""
    used = (history.plan.state for history in histories if history.plan.state and not file.states)
    return attrs.evolve(
        project, states=tuple(dict.fromkeys([*project.states, *file.states, *used]))
    )


def as_branch(incoming: Incoming, new_id: NewId, known: Collection[str] = ()) -> Bundle:
    """Make a file's items fit to go into another project: a whole project becomes one folder."""
    file, bundle = incoming.project, _beside(incoming, known)
    kept = [item for item in bundle.items if item.shelf != "trash"]
    if not (file.context or file.context_folder):
        return bundle.only({item.id for item in kept}).all_new(new_id)
    context = _context_folder(incoming)
    bundle = bundle.only({i.id for i in kept if i.kind != "document" and i.id != context})
    folder = Item(id=new_id("fld"), kind="folder", project=file.id, name=file.name.strip())
    items = (
        attrs.evolve(item, parent=folder.id)
        if item.shelf == "tree" and item.parent in (None, context)
        else item
        for item in bundle.items
    )
    return Bundle((folder, *items), bundle.histories).all_new(new_id)


def place_for(tree: Tree, branch: Bundle, parent: str | None) -> str | None:
    """Choose a branch's parent. With none named, documents go in the Context folder."""
    kinds = {item.kind for item in branch.items}
    return parent or (tree.default_parent("document") if kinds == {"document"} else None)


def named_apart(tree: Tree, branch: Bundle, parent: str | None) -> Bundle:
    """Rename a branch's topmost folders, if folders beside them have their names."""
    items = (each if each.parent else tree.named_apart(each, parent) for each in branch.items)
    return Bundle(tuple(items), branch.histories)


def single_kind(incoming: Incoming) -> ItemKind | None:
    """Say what a file holds, if that is one exported item and not a project."""
    file = incoming.project
    tops = [item for item in incoming.bundle.items if item.parent is None]
    return tops[0].kind if len(tops) == 1 and not (file.context or file.context_folder) else None


def check_branch(tree: Tree, branch: Bundle, parent: str | None) -> list[Item]:
    """Refuse a place that cannot hold a branch. Give the branch's topmost items."""
    source = Tree(tree.project, branch.items)
    for item in source.children(None):
        tree.check_place(item.kind, parent, source.height(item))
    return source.children(None)


def adopted(tree: Tree, bundle: Bundle, root: str | None = None) -> Bundle:
    """Add a bundle's items to a tree, but for those that it has. A plan must have a state."""
    project = tree.project
    items = [tree.adopt(item, root) for item in bundle.items if item.id not in tree.items]
    histories = [
        attrs.evolve(h, plan=attrs.evolve(h.plan, state=project.states[0]))
        if h.plan.kind == "plan" and not h.plan.state
        else h
        for h in bundle.histories
    ]
    return Bundle(tuple(items), tuple(histories))


def made(histories: Sequence[History]) -> Made:
    """Count new plans, documents and threads."""
    plans = sum(history.plan.kind == "plan" for history in histories)
    threads = sum(len(history.threads) for history in histories)
    return Made(plans=plans, documents=len(histories) - plans, threads=threads)


def report(
    project: ImportedProject, new: Sequence[History], unions: Sequence[Union], logins: Iterable[str]
) -> ImportReport:
    """Report the new histories, and the merged ones that gained something."""
    changed = [union for union in unions if union.after != union.before]
    written = [*new, *(union.after for union in changed)]
    names = {
        stamp.by
        for history in written
        for stamp in (*history.revisions, *(s for t in history.threads for s in t.stamps))
    }
    return ImportReport(
        project=project,
        made=made(new),
        merged=tuple(map(_gains, changed)),
        diverged=tuple(union.diverged for union in unions if union.diverged),
        unknown_participants=tuple(sorted(names - {SYSTEM, *logins})),
        written=tuple(history.plan.id for history in written),
    )


def _gains(union: Union) -> MergedPlan:
    before, after = union.before, union.after
    old_threads = {thread.id: len(thread.replies) for thread in before.threads}
    own_merge = union.diverged is not None
    return MergedPlan(
        id=after.plan.id,
        title=after.plan.title,
        revisions=len(after.revisions) - len(before.revisions) - own_merge,
        threads=len(after.threads) - len(before.threads),
        replies=sum(
            len(t.replies) - old_threads[t.id] for t in after.threads if t.id in old_threads
        ),
    )


def _beside(incoming: Incoming, known: Collection[str]) -> Bundle:
    bundle = incoming.bundle
    histories = (with_builds_copied(h) if h.plan.id in known else h for h in bundle.histories)
    return Bundle(bundle.items, tuple(histories))


def _context_folder(incoming: Incoming) -> str | None:
    """Find the file's Context folder, if it really has the one that it names."""
    named = incoming.project.context_folder
    return next((i.id for i in incoming.bundle.items if (i.id, i.kind) == (named, "folder")), None)
