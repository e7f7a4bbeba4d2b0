"""The package: all that a model is told at the start of a run. It never holds a token."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import attrs

from consensus_core.rules.access.tokens import Writes
from consensus_core.rules.plans import turns
from consensus_core.rules.plans.decisions import Decision
from consensus_core.rules.plans.plans import Plan, SetFile
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Reply, Thread
from consensus_core.rules.plans.views import Summary
from consensus_core.rules.runs import auto_answers, prompts
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.fitting import Fitted, Section, fit
from consensus_core.rules.runs.runs import Run
from consensus_core.rules.runs.scope import Scope
from consensus_core.rules.runs.tasks import Task
from consensus_core.rules.runs.transcripts import compact, fenced
from consensus_core.rules.text.shortening import clipped
from consensus_core.rules.wire import format_time, to_wire

_MAY: dict[Writes, str] = {
    "none": "read, and change nothing",
    "consensus": "post and change plans, but no file",
    "files": "post and change plans, and write files in the folder",
}
_BRIEF = 400
_A_SET = " It is a set of files. To change a file or answer its threads, use that file's Id."


class Exchange(NamedTuple):
    """An earlier question, and its answer."""

    question: str
    answer: str


class FileText(NamedTuple):
    """A file of a set, as the set pins it."""

    plan: str
    path: str
    revision: int
    text: str


@attrs.frozen(kw_only=True)
class Materials:
    """All that could go into a package. Lists run from the latest, but for threads and talk."""

    task: Task
    connection: Connection
    speaker: str
    names: Mapping[str, str]
    project: Project
    scope: Scope | None
    box: str
    plan: Plan | None
    text: str
    threads: Sequence[Thread]
    readme: str
    documents: Sequence[Plan]
    decisions: Sequence[Decision]
    verdicts: Sequence[tuple[str, str]]
    overview: Sequence[Summary]
    runs: Sequence[Run]
    talk: Sequence[Exchange]
    on_build: Sequence[Section] = ()
    files: Sequence[FileText] = ()
    # For each thread on a file of the set, by the thread's id: that file.
    thread_files: Mapping[str, SetFile] = attrs.field(factory=dict)


def package(given: Materials, tool_tokens: int) -> Fitted:
    """Write a package in two thirds of what the tools leave of a context. The rest is for work."""
    room = (given.connection.context - tool_tokens) * 2 // 3
    return fit(f"Consensus task: {given.task.name}", list(_sections(given)), room)


def _sections(given: Materials) -> Iterator[Section]:
    task, plan = given.task, given.plan
    yield Section(heading="This run", items=list(_facts(given)))
    if task.package.instructions:
        advice = [prompts.CONDUCT, *([] if task.writes == "none" else [prompts.WRITING])]
        yield Section(heading="Instructions", items=advice)
    if task.package.readme and given.readme.strip():
        lead = f"Id {given.project.context}."
        yield Section(heading="Readme", rank=4, lead=lead, quoted=given.readme, tool="read_plan")
    documents = [f"- {_line(each.title)} ({each.id})" for each in given.documents]
    yield Section(heading="Other documents", rank=6, items=documents, tool="list_plans")
    yield Section(
        heading="What the project has decided",
        rank=5,
        items=[
            *(f"- Verdict on {_line(title)}: {_line(note)}" for title, note in given.verdicts),
            *map(_decision, given.decisions),
        ],
        tool="decisions",
    )
    if plan and task.package.plan:
        lead = f"Revision {plan.revision}.{_A_SET * bool(given.files)}"
        yield Section(heading="The plan", rank=1, lead=lead, quoted=given.text, tool="read_plan")
        # Ranked after the threads, or many files would leave no room for them.
        for file in given.files:
            heading, lead = f"The file {file.path}", f"Id {file.plan}, revision {file.revision}."
            yield Section(heading=heading, rank=3, lead=lead, quoted=file.text, tool="read_plan")
    threads = [_thread(each, given) for each in given.threads]
    if task.package.threads and not threads:
        threads = ["None."]
    yield Section(heading="Threads that wait on you", rank=2, items=threads, tool="waiting")
    yield from given.on_build
    plans = [_summary(each) for each in given.overview]
    yield Section(heading="The project's plans", rank=7, items=plans, tool="list_plans")
    yield Section(heading="Recent runs", rank=8, items=[_run(each) for each in given.runs])
    talk = [f"Asked:\n{fenced(q)}\nYou answered:\n{fenced(a)}" for q, a in given.talk]
    yield Section(heading="The conversation so far", rank=3, items=talk, keeps_last=True)
    yield Section(heading="Your task", items=[task.prompt])
    yield Section(heading="From the person who pressed it", items=[given.box])
    yield Section(heading="For every run", items=[given.connection.prompts.session.strip()])


def _facts(given: Materials) -> Iterator[str]:
    project, plan, scope, writes = given.project, given.plan, given.scope, given.task.writes
    may = "read, and open threads on passages" if given.task.only_comments else _MAY[writes]
    may = "read, and reply to the threads below" if given.task == auto_answers.TASK else may
    yield f"- You post as {turns.display(given.speaker, given.names)}, and may {may}."
    yield f"- Project: {_line(project.name)} ({project.id})"
    if plan:
        yield f"- Plan: {_line(plan.title)} (Id {plan.id}), in the state {plan.state}"
    if scope:
        yield f"- Folder: {scope.folder}"
        lists = {"Keep to": scope.include, "Leave alone": scope.exclude}
        lists |= {"Commands that you may run": scope.commands} if writes == "files" else {}
        yield from (f"- {name}: {'; '.join(entries)}" for name, entries in lists.items() if entries)
    if given.connection.kind == "command":
        yield (
            "- Tools: the MCP server at $CONSENSUS_SERVER/api/mcp, or the same operations over "
            "REST, described at $CONSENSUS_SERVER/api/openapi.json. Send the header "
            "`Authorization: Bearer $CONSENSUS_TOKEN`. Both variables are in your environment."
        )


def _thread(thread: Thread, given: Materials) -> str:
    step, why = turns.why(thread, given.speaker, given.names)
    place = "On the whole plan."
    if thread.anchor:
        place = (
            f"{'Detached. It was on' if thread.detached else 'On'}:\n{fenced(thread.anchor.text)}"
        )
    elif line := thread.line_anchor:
        place = f"On {line.place}:\n{fenced(line.code)}"
    replies = (post(reply, given.names) for reply in thread.replies)
    head = f"### Thread {thread.id}: {thread.state}\nNext: {step}, because {why}."
    if file := given.thread_files.get(thread.id):
        head += f"\nIn the {'removed ' * file.removed}file {file.path} (Id {file.id})."
    return "\n".join([head, place, *replies])


def post(reply: Reply, names: Mapping[str, str]) -> str:
    """Quote a reply to a model."""
    edits = f"\nSuggested Edits: {compact(to_wire(reply.edits))}" if reply.edits else ""
    who = turns.display(reply.speaker, names)
    return f"{who}, {format_time(reply.at)}:\n{fenced(reply.text)}{edits}"


def _decision(decision: Decision) -> str:
    quote = f', on "{_line(decision.quote)}"' if decision.quote else ""
    said = dict.fromkeys([decision.comment, decision.agreed, decision.outcome or ""])
    story = " → ".join(map(_line, filter(None, said)))
    wording = f' Agreed wording: "{_line(decision.wording)}"' if decision.wording else ""
    undone = " (A later revision undid this.)" * decision.undone
    return f"- {_line(decision.plan.title)}{quote}: {story}{wording}{undone}"


def _summary(plan: Summary) -> str:
    tally = plan.tally
    counts = f"{tally.contested} contested, {tally.resolved} resolved, {tally.applied} applied"
    about = "a document" if plan.kind == "document" else f"{plan.state}; {counts}"
    return f"- {_line(plan.title)} ({plan.id}): {about}{'; archived' if plan.archived else ''}"


def _run(run: Run) -> str:
    on = f" on {_line(run.plan.title)}" if run.plan else ""
    return f"- {format_time(run.pressed)}: {_line(run.task.name)}{on}, by {run.by}: {run.status}"


def _line(text: str) -> str:
    line = " ".join(text.split())
    return clipped(line, _BRIEF)
