"""A verdict, written out for the agent that must act on it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent

from consensus_core import SignOff, ThreadView, answers
from consensus_core.rules import platforms
from consensus_core.rules.plans import rounds
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.text.block_diff import block_edits
from consensus_tui.shared import hints
from consensus_tui.shared.changes import judged

_FLAGGED = (
    "Change nothing that was not asked for: a change outside the sentence that a comment is on "
    "is flagged to the reviewer."
)
_ON_BUILD = "A comment on your build (mend it and report again, or reply with your reason):"


def revise(plan: answers.WholePlan, verdict: SignOff, sent: str, *, again: str) -> str:
    """Say what to change in the text that was `sent`, and how to submit it `again`."""
    mine = [thread for thread in plan.threads if thread.waiting_on_me]
    questions = [thread for thread in mine if thread.question and not thread.resolved]
    sections = {
        "Note": _notes(plan, verdict),
        "The reviewer's own edits (keep them)": [
            _edit(edit.old, edit.new) for edit in block_edits(sent, plan.text)
        ],
        "Comments (change each passage, or reply with your reason)": [
            "\n".join([*_thread(thread), *_how_to_claim(plan, thread)])
            for thread in mine
            if thread not in questions
        ],
        "Questions (answer each; do not change the plan for them)": [
            "\n".join([*_thread(thread), *_how_to_answer(plan, thread.id)]) for thread in questions
        ],
    }
    return "\n\n".join(
        [
            f"Revision {verdict.revision} of the plan ({plan.id}) was sent back. Do not build yet.",
            *(f"## {title}\n\n" + "\n\n".join(parts) for title, parts in sections.items() if parts),
            f"{_FLAGGED} Then {again}",
        ]
    )


def approve(plan: answers.WholePlan, verdict: SignOff) -> str:
    """Say what was approved, and what to do after building it. Notes can be long, so come last."""
    return "\n\n".join([approved(plan, verdict), *approval_notes(plan, verdict)])


def approved(plan: answers.WholePlan, verdict: SignOff) -> str:
    """Give the instructions of an approval, which are short."""
    return (
        f"Revision {verdict.revision} of the plan ({plan.id}) is approved. Build exactly that."
        f"\n\n{_how_to_report(plan, verdict.revision)}"
    )


def approval_notes(plan: answers.WholePlan, verdict: SignOff) -> list[str]:
    """Give the notes that came with an approval, and any comments on a build that was reported."""
    on_build = (
        t
        for t in plan.threads
        if t.waiting_on_me and (t.line_anchor or (t.build and not t.resolved))
    )
    return [
        *(f"The reviewer's note:\n\n{note}" for note in _notes(plan, verdict)),
        *("\n".join([_ON_BUILD, *_thread(each)]) for each in on_build),
    ]


def went_ahead(plan: answers.WholePlan, revision: int) -> str:
    """Give the instructions for a build that starts with no approval, which are short."""
    return (
        f"The user told you to go ahead. Revision {revision} of the plan ({plan.id}) has no "
        f"approval in Consensus, so do not say that it has.\n\n{_how_to_report(plan, revision)}"
    )


def unsettled(plan: answers.WholePlan, sent: str) -> list[str]:
    """List what reviewers had said and changed before a build went ahead."""
    verdict = plan.plan.sign_off
    notes = _notes(plan, verdict) if verdict and verdict.current else []
    parts = [
        *(f"The reviewer's note:\n\n{note}" for note in notes),
        *(f"The reviewer's own edit:\n{_edit(e.old, e.new)}" for e in block_edits(sent, plan.text)),
        *("\n".join(_thread(thread)) for thread in rounds.unapplied(plan.threads)),
    ]
    heading = (
        "The review left these open. Take each into account, and answer a thread with the "
        "Consensus tool reply."
    )
    return [heading, *parts] if parts else []


def _as_agent(plan: answers.WholePlan, line: str) -> str:
    """Complete a command for the agent. Without its byline, it would speak as the reviewer."""
    byline = f" --service {platforms.quote(plan.me.service)}" if plan.me.service else ""
    return hints.command(line + byline)


def _how_to_report(plan: answers.WholePlan, revision: int) -> str:
    arguments = {"Id": plan.id, "Revision": revision}
    command = _as_agent(plan, "consensus call report_build '<that JSON>'")
    return (
        f"When it is built, call the Consensus tool report_build with {json.dumps(arguments)}, "
        "the Commits, your Checks, and each step as done, changed or skipped "
        f"(from a shell: {command}). "
        "Mend or explain each flag in its answer."
    )


def revise_set(
    lead: answers.WholePlan,
    verdict: SignOff,
    files: Sequence[answers.WholePlan],
    sent: Mapping[str, str],
    *,
    again: str,
) -> str:
    """Say what to change in a set, file by file. `sent` has the texts that were sent, by id."""
    sections = {"Note": _notes(lead, verdict), "The whole set": _to_do(lead, lead.text)}
    for file in files:
        name = f"{file.set.path}{', removed' * file.set.removed}" if file.set else file.title
        sections[f"{name} ({file.id})"] = _to_do(file, sent.get(file.id, file.text))
    return "\n\n".join(
        [
            f"Revision {verdict.revision} of the set ({lead.id}) was sent back. Do not build yet.",
            *(f"## {title}\n\n" + "\n\n".join(parts) for title, parts in sections.items() if parts),
            f"Change nothing that was not asked for. Then {again}",
        ]
    )


def approve_set(lead: answers.WholePlan, verdict: SignOff) -> str:
    """Say that a set was approved, and which files it has."""
    paths = ", ".join(each.path for each in lead.plan.files if not each.removed)
    ticks = f" Tick tasks as you finish them ({lead.plan.progress} so far); the approval stands."
    return f"{approve(lead, verdict)}\n\nIts files are {paths}.{ticks * bool(lead.plan.progress)}"


def _to_do(plan: answers.WholePlan, sent: str) -> list[str]:
    """List the reviewer's edits of one file, and its threads that wait on the agent."""
    parts = [
        f"The reviewer's own edit (keep it):\n{_edit(edit.old, edit.new)}"
        for edit in block_edits(sent, plan.text)
    ]
    for thread in (each for each in plan.threads if each.waiting_on_me):
        if thread.question and not thread.resolved:
            lead_in = "A question (answer it; do not change the file for it):"
            parts.append("\n".join([lead_in, *_thread(thread), *_how_to_answer(plan, thread.id)]))
        else:
            lead_in = "A comment (change the passage, or reply with your reason):"
            parts.append("\n".join([lead_in, *_thread(thread)]))
    return parts


def _notes(plan: answers.WholePlan, verdict: SignOff) -> list[str]:
    """Give a verdict's note, and those of the round's other verdicts."""
    others = [f"From {each.by}, who {judged(each)}: {each.note}" for each in plan.earlier_notes]
    return [verdict.note, *others] if verdict.note else others


def _edit(old: str, new: str) -> str:
    sides = (
        indent(text, mark, lambda _: True) for text, mark in ((old, "- "), (new, "+ ")) if text
    )
    return "\n".join(sides)


def _thread(thread: Thread) -> Iterator[str]:
    place = f'on "{thread.anchor.text}"' if thread.anchor else "on the whole plan"
    if line := thread.line_anchor:
        place = f"on the build's {line.place}: {line.code.strip()}"
    gone = " (those words are gone)" if thread.detached else ""
    agreed = "; resolved, so do what its last reply says" if thread.resolved else ""
    yield f"{thread.id}, {place}{gone}{agreed}"
    for reply in thread.replies:
        yield indent(f"{reply.speaker}: {reply.text}", "  ")
        yield from (indent(_edit(edit.old, edit.new), "    ") for edit in reply.edits)


def _how_to_claim(plan: answers.WholePlan, thread: ThreadView) -> Iterator[str]:
    """Say how to tie a change to a thread that has no sentence of its own."""
    if thread.span or thread.build:
        return
    quote = "<a few words of your change>"
    arguments = {"Id": plan.id, "Thread": thread.id, "Quote": quote}
    command = _as_agent(plan, platforms.join(["consensus", "claim", plan.id, thread.id, quote]))
    yield "  Before you submit again, claim your change for this comment, or it shows as unasked."
    yield f"  Use the Consensus tool claim_change: {json.dumps(arguments)}"
    yield f"  or from a shell: {command}"


def _how_to_answer(plan: answers.WholePlan, thread_id: str) -> Iterator[str]:
    arguments = {"Id": plan.id, "Thread": thread_id, "Text": "<your answer>"}
    yield f"  Answer with the Consensus tool reply: {json.dumps(arguments)}"
    command = _as_agent(plan, f"consensus reply {plan.id} {thread_id} '<your answer>'")
    yield f"  or from a shell: {command}"
