"""Projects and items, written out as export files."""

from collections.abc import Iterable
from datetime import datetime

import attrs

from consensus_core.rules.exchange.format import (
    ExportFile,
    FileApplied,
    FileEntry,
    FileNode,
    FilePlan,
    FileProject,
    FileRevision,
    FileThread,
)
from consensus_core.rules.exchange.history import History
from consensus_core.rules.plans.anchors import matches
from consensus_core.rules.plans.pictures import encoded
from consensus_core.rules.plans.threads import Quoted, Thread
from consensus_core.rules.plans.tree import Item, Shelf, Tree
from consensus_core.rules.text.visible import Visible
from consensus_core.rules.values import recast


def project_file(tree: Tree, histories: Iterable[History], now: datetime) -> ExportFile:
    """Write a project with its archive and its states."""
    project = recast(
        tree.project,
        FileProject,
        items=shelf_nodes(tree, "tree"),
        archive=shelf_nodes(tree, "archive"),
        include=None,
        exclude=None,
        tasks=None,
    )
    readme_first = sorted(histories, key=lambda history: history.plan.id != project.context)
    return ExportFile(exported=now, project=project, plans=tuple(map(entry, readme_first)))


def item_file(
    tree: Tree, item: Item, histories: list[History], project_id: str, now: datetime
) -> ExportFile:
    """Write one item as a project of its own."""
    project = FileProject(
        id=project_id,
        name=item.name or histories[0].plan.title,
        created=now,
        updated=now,
        items=(_node(tree, item),),
        states=tree.project.states,
    )
    return ExportFile(exported=now, project=project, plans=tuple(map(entry, histories)))


def shelf_nodes(tree: Tree, shelf: Shelf) -> tuple[FileNode, ...]:
    """Write the tree, the archive or the trash."""
    return tuple(_node(tree, item) for item in tree.children(None, shelf))


def entry(history: History) -> FileEntry:
    """Write one plan."""
    return FileEntry(
        plan=recast(history.plan, FilePlan),
        text=history.text,
        threads=tuple(_thread(thread, history.document) for thread in history.threads),
        revisions=tuple(recast(revision, FileRevision) for revision in history.revisions),
        pictures={digest: encoded(content) for digest, content in history.pictures.items()},
        builds=history.builds,
    )


def _node(tree: Tree, item: Item) -> FileNode:
    inside = tuple(_node(tree, child) for child in tree.children(item.id, item.shelf))
    return recast(item, FileNode, items=inside if inside or item.kind == "folder" else None)


def _thread(thread: Thread, document: Visible) -> FileThread:
    anchor, quoted = thread.anchor, thread.quoted
    if anchor and thread.span and matches(document, anchor) != [thread.span]:
        anchor = attrs.evolve(anchor, start_char=thread.span.start)
    if anchor:
        quoted = None if quoted == Quoted(anchor.text) else quoted or Quoted("")
    applies = [recast(applied, FileApplied) for applied in thread.applies]
    return recast(
        thread,
        FileThread,
        anchor=anchor,
        quoted=quoted,
        # The changes to commit are in a folder on this machine.
        build=thread.build and attrs.evolve(thread.build, commit_due=False),
        applied=applies[-1] if applies else None,
        earlier_applies=tuple(applies[:-1]),
    )
