"""An export file, read into plans and items."""

from collections.abc import Iterator
from datetime import UTC, datetime

import attrs

from consensus_core.rules.exchange.checking import checked, walk
from consensus_core.rules.exchange.format import FileEntry, FileProject, FileThread
from consensus_core.rules.exchange.history import Bundle, History
from consensus_core.rules.ids import derived_id
from consensus_core.rules.plans import pictures, plans, revising
from consensus_core.rules.plans.anchors import Found, matches
from consensus_core.rules.plans.field_changes import in_order
from consensus_core.rules.plans.plans import Plan, RevisionText
from consensus_core.rules.plans.rereading import Rereading, respelled
from consensus_core.rules.plans.threads import Applied, Quoted, Thread
from consensus_core.rules.plans.tree import Item, Shelf
from consensus_core.rules.stamps import SYSTEM, Stamp
from consensus_core.rules.text.lines import BOM, with_endings
from consensus_core.rules.text.merge import merge
from consensus_core.rules.text.visible import visible
from consensus_core.rules.values import recast
from consensus_core.rules.wire import Json

_LONG_AGO = datetime.fromtimestamp(0, UTC)


@attrs.frozen
class Incoming:
    """What a file holds. The `unmergeable` plans have revisions that came without ids."""

    project: FileProject
    bundle: Bundle
    unmergeable: frozenset[str]


def read_export(data: Json) -> Incoming:
    """Check an export and parse its plans. Those that its tree does not name are left out."""
    file = checked(data)
    entries = {entry.plan.id: entry for entry in file.plans}
    items = list(_items(file.project, entries))
    used = [entries[item.id] for item in items if item.kind != "folder"]
    histories = (_history(entry, file.project.id, file.exported or _LONG_AGO) for entry in used)
    return Incoming(
        file.project,
        Bundle(tuple(items), tuple(histories)),
        frozenset(e.plan.id for e in used if not all(revision.id for revision in e.revisions)),
    )


def _items(project: FileProject, entries: dict[str, FileEntry]) -> Iterator[Item]:
    shelves: tuple[Shelf, ...] = ("tree", "archive", "trash")
    named = {path[-1].id for path in walk((*project.items, *project.archive, *project.trash))}
    if project.context and project.context not in named:  # as in version 1
        yield Item(id=project.context, kind="document", project=project.id)
    for shelf, nodes in zip(shelves, (project.items, project.archive, project.trash), strict=True):
        for *above, node in walk(nodes):
            is_folder = node.kind == "folder"
            is_plan = not is_folder and entries[node.id].plan.kind == "plan"
            yield Item(
                id=node.id,
                kind="folder" if is_folder else "plan" if is_plan else "document",
                project=project.id,
                parent=above[-1].id if above else None,
                name=node.name if is_folder else None,
                shelf=shelf,
                former_parent=node.former_parent,
                name_changes=in_order(node.name_changes),
            )


def _history(entry: FileEntry, project: str, exported: datetime) -> History:
    record = entry.plan
    created = record.created or exported
    revisions = list(_revisions(entry, created))
    head = revisions[-1]
    plan = recast(
        record,
        Plan,
        kind="plan" if record.kind == "plan" else "document",
        state=record.state if record.kind == "plan" else None,
        created=created,
        updated=record.updated or head.at,
        revision=head.revision,
        head=head.id,
        project=project,
        title_changes=in_order(record.title_changes),
        state_changes=in_order(record.state_changes),
    )
    by_number = {revision.revision: revision for revision in revisions}
    plan = plan.with_sign_offs(*record.sign_offs)
    judged = plan.sign_off and by_number.get(plan.sign_off.revision)
    if not (judged and plans.only_progress(plan, judged, head)):
        plan = plans.outdated(plan)
    document = visible(head.text)
    plan = plans.at_head(plan, head, document)
    history = [Rereading(head.text, now=document), *(Rereading(r.text) for r in revisions[-2::-1])]
    threads = [_thread(thread, history) for thread in entry.threads]
    text = _current_text(entry, revisions)
    if _clean(text) != _clean(head.text):
        # Someone edited the text in the file, which makes it a revision of its own.
        new = revising.draft(head.text, document, text)
        stamp = Stamp(by=SYSTEM, at=max(head.at, exported))
        plan, edit = revising.revise(plan, new, derived_id("rev", head.id, text), stamp)
        revisions.append(attrs.evolve(edit, reason="import"))
        threads, document = revising.carried(threads, new.alignment), new.after
    contents = {digest: pictures.decoded(data, digest) for digest, data in entry.pictures.items()}
    return History(plan, tuple(revisions), tuple(threads), document, contents, entry.builds)


def _current_text(entry: FileEntry, revisions: list[RevisionText]) -> str:
    """Give a plan's text. After a save that stopped halfway, its record is behind its revisions."""
    recorded = next((each for each in revisions[:-1] if each.id == entry.plan.head), None)
    if recorded is None:
        return entry.text
    return merge(_clean(recorded.text), _clean(entry.text), _clean(revisions[-1].text)).text


def _clean(text: str) -> str:
    return with_endings(text.removeprefix(BOM), "\n")


def _revisions(entry: FileEntry, created: datetime) -> Iterator[RevisionText]:
    previous = None
    for given in sorted(entry.revisions, key=lambda revision: revision.revision):
        revision = recast(given, RevisionText, at=given.at or created)
        if not given.id:
            made_up = derived_id("rev", entry.plan.id, str(given.revision), given.text)
            revision = attrs.evolve(revision, id=made_up, parent=previous)
        previous = revision.id
        yield revision


def _thread(given: FileThread, history: list[Rereading]) -> Thread:
    anchor = given.anchor and attrs.evolve(given.anchor, start_char=None)
    quoted = given.quoted or (anchor and Quoted(anchor.text))
    applies = (*given.earlier_applies, *([given.applied] if given.applied else []))
    resolved = given.resolved or recast(given.replies[-1], Stamp)
    thread = recast(
        given,
        Thread,
        anchor=anchor,
        quoted=quoted if quoted and quoted.text else None,
        created=given.created or given.replies[0].at,
        resolved=resolved if given.status == "resolved" else None,
        applies=tuple(recast(applied, Applied) for applied in applies),
    )
    return _placed(thread, given, history)


def _placed(thread: Thread, given: FileThread, history: list[Rereading]) -> Thread:
    """Put a thread on its words, which 0.1.0 may have read differently."""
    head, document = history[0], history[0].now
    if not (given.anchor and thread.anchor):
        return thread
    if given.detached:
        return attrs.evolve(thread, anchor=respelled(thread.anchor, history))
    if was := head.old_place(given.anchor):
        return attrs.evolve(thread.moved_to(document, head.moved(was)), former=())
    if not (spans := matches(document, given.anchor)):
        return thread
    # Among equal repeats, the program that wrote the file showed the first.
    span = spans[0]
    if document.text[span.start : span.end] == given.anchor.text:
        return attrs.evolve(thread, found=Found.at(document, span))
    return thread.moved_to(document, span)
