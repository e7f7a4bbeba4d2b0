"""What makes JSON a usable export file. Every problem is listed before anything is written."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from consensus_core.rules import limits
from consensus_core.rules.errors import ConsensusError, Invalid
from consensus_core.rules.exchange.format import FORMAT, VERSION, ExportFile, FileEntry, FileNode
from consensus_core.rules.plans import pictures
from consensus_core.rules.plans.field_changes import FieldChanges
from consensus_core.rules.plans.projects import state_problems
from consensus_core.rules.wire import Json, WireError, from_wire

# These ids become folder names, on file systems that may ignore case.
ITEM_ID = re.compile(r"[a-z0-9-]{1,100}")
_INNER_ID = re.compile(r"[A-Za-z0-9_-]{1,100}")


def checked(data: Json) -> ExportFile:
    """Read an export of version 1 or 2, or refuse it with its `Problems`."""
    problems = list(_header_problems(data))
    if not problems:
        try:
            file = from_wire(_as_version_2(data), ExportFile)
        except WireError as error:
            problems = error.problems
        else:
            problems = list(_problems(file))
            if not problems:
                return file
    raise refusal(problems)


def refusal(problems: Sequence[str]) -> Invalid:
    """Word the refusal of an import."""
    return Invalid.listing(problems, "the export cannot be imported")


def walk(
    nodes: Iterable[FileNode], above: tuple[FileNode, ...] = ()
) -> Iterator[tuple[FileNode, ...]]:
    """Give the way down to each node. Version 1's corpus nodes are left out."""
    for node in nodes:
        if node.kind != "corpus":
            yield (*above, node)
            yield from walk(node.items or (), (*above, node))


def _header_problems(data: Json) -> Iterator[str]:
    if data.get("Format") != FORMAT:
        yield f"Format must be {FORMAT}"
    elif type(version := data.get("Version")) is not int or version < 1:
        yield f"Version must be a number from 1 to {VERSION}"
    elif version > VERSION:
        yield f"Version {version} is newer than this Consensus reads ({VERSION})"


def _as_version_2(data: Json) -> Json:
    proposals = data.get("Proposals")
    if "Plans" in data or not isinstance(proposals, list):
        return data
    plans = [{"Plan": p.get("Proposal"), **p} if isinstance(p, dict) else p for p in proposals]
    return {**data, "Plans": plans}


def _problems(file: ExportFile) -> Iterator[str]:
    project = file.project
    entries = {entry.plan.id: entry for entry in file.plans}
    paths = list(walk((*project.items, *project.archive, *project.trash)))
    ids = [path[-1].id for path in paths]
    yield from _id_problems([project.id], ITEM_ID, "project")
    yield from _id_problems(ids, ITEM_ID, "item")
    yield from _id_problems([entry.plan.id for entry in file.plans], ITEM_ID, "plan")
    yield from _limit_problems("Project", labels=[("Name", project.name)])
    if project.states:
        yield from state_problems(project.states)
    for path in paths:
        yield from _node_problems(path, entries)
    readme = entries.get(project.context or "")
    if project.context is not None and (readme is None or readme.plan.kind == "plan"):
        yield "Project.Context must be a document in the file"
    if any(path[-1].kind == "folder" for path in walk((*project.archive, *project.trash))):
        yield "the archive and the trash hold no folders"
    used = {*ids, project.context}
    for entry in file.plans:
        if entry.plan.id in used:
            yield from _entry_problems(entry)


def _node_problems(path: tuple[FileNode, ...], entries: dict[str, FileEntry]) -> Iterator[str]:
    node = path[-1]
    if len(path) > limits.TREE_DEPTH:
        yield f"the tree is too deep at {node.id}; the limit is {limits.TREE_DEPTH} levels"
    if node.kind == "folder":
        yield from _limit_problems(node.id, labels=[("Name", node.name or "")])
        yield from _limit_problems(node.id, labels=_earlier("NameChanges", node.name_changes))
    elif node.id not in entries:
        yield f"the tree names {node.id}, which is not in Plans"
    if len(path) > 1 and path[-2].kind != "folder" and {path[-2].kind, node.kind} != {"plan"}:
        yield f"{path[-2].id} is a {path[-2].kind}, and cannot hold a {node.kind}"


def _entry_problems(entry: FileEntry) -> Iterator[str]:
    plan = entry.plan.id
    numbers = [revision.revision for revision in entry.revisions]
    if min(numbers, default=0) < 1 or len(set(numbers)) < len(numbers):
        yield f"{plan} needs at least one revision, each with its own number from 1"
    yield from _id_problems([r.id for r in entry.revisions if r.id], _INNER_ID, f"{plan}: revision")
    yield from _id_problems([thread.id for thread in entry.threads], _INNER_ID, f"{plan}: thread")
    for thread in entry.threads:
        if not thread.replies:
            yield f"{plan}: thread {thread.id} has no replies"
        if thread.anchor and not thread.anchor.text.strip():
            yield f"{plan}: thread {thread.id} has a blank anchor"
        yield from _id_problems([reply.id for reply in thread.replies], _INNER_ID, f"{plan}: reply")
    yield from _picture_problems(entry)
    yield from _build_problems(entry)
    texts = [entry.text, *(revision.text for revision in entry.revisions)]
    yield from _limit_problems(
        plan,
        labels=[
            ("Title", entry.plan.title),
            *([("State", entry.plan.state)] if entry.plan.state else []),
            *_earlier("TitleChanges", entry.plan.title_changes),
            *_earlier("StateChanges", entry.plan.state_changes),
        ],
        sizes=[
            *(("Text", text, limits.PLAN_BYTES) for text in texts),
            *(("a reply", r.text, limits.REPLY_BYTES) for t in entry.threads for r in t.replies),
        ],
    )


def _earlier(name: str, changes: FieldChanges) -> list[tuple[str, str]]:
    return [(name, value) for each in changes for value in (each.old, each.new)]


def _picture_problems(entry: FileEntry) -> Iterator[str]:
    used = {picture.digest for revision in entry.revisions for picture in revision.pictures}
    for digest in sorted(used | entry.pictures.keys()):
        name = f"{entry.plan.id}: picture {digest[:100]}"
        try:
            if digest not in entry.pictures:
                yield f"{name} is not in Pictures"
            elif pictures.digest(pictures.decoded(entry.pictures[digest], name)) != digest:
                yield f"{name} does not match its digest"
        except ConsensusError as error:
            yield error.message


def _build_problems(entry: FileEntry) -> Iterator[str]:
    plan, revisions = entry.plan.id, {each.revision for each in entry.revisions}
    for each in entry.builds:
        if each.revision not in revisions:
            yield f"{plan}: a round of {each.log[:100]} is of a revision that the plan lacks"
    counts = {thread.id: thread.build.round for thread in entry.threads if thread.build}
    for log, count in Counter(each.log for each in entry.builds).items():
        numbers = sorted(each.number for each in entry.builds if each.log == log)
        if counts.get(log) != count or numbers != [*range(1, count + 1)]:
            yield f"{plan}: the rounds of {log[:100]} must count from 1 to that build log's Round"


def _id_problems(ids: Sequence[str], pattern: re.Pattern[str], what: str) -> Iterator[str]:
    for each, count in Counter(ids).items():
        if not pattern.fullmatch(each):
            yield f"{what} id {each[:100]!r} must match {pattern.pattern}"
        elif count > 1:
            yield f"{what} id {each} occurs more than once"


def _limit_problems(
    where: str, labels: Sequence[tuple[str, str]], sizes: Sequence[tuple[str, str, int]] = ()
) -> Iterator[str]:
    try:
        for name, text in labels:
            limits.label(text, name)
        for name, text, limit in sizes:
            limits.check_size(text, limit, name)
    except ConsensusError as error:
        yield f"{where}: {error.message}"
