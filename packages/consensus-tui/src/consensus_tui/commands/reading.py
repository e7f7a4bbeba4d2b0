"""Commands that look."""

from textwrap import indent

import click

from consensus_core import Stamp, Summary, ThreadView, answers
from consensus_core.rules.plans import offers, stages
from consensus_tui.commands.changes import say_changes
from consensus_tui.shared import changes, hints, output, presence
from consensus_tui.shared.naming import find_plan, plan_argument
from consensus_tui.shared.seen import Seen
from consensus_tui.shared.session import (
    Session,
    all_option,
    json_option,
    offset_option,
    with_session,
)
from consensus_tui.shared.sets import file_names


@click.command()
@click.option("--state", help="Only the plans in this state.")
@all_option
@json_option
@with_session
def plans(session: Session, *, state: str | None, everywhere: bool, as_json: bool) -> None:
    """List plans and documents, the latest change first."""
    project = None if everywhere else session.known_project()
    listed = session.client.list_plans(state=state, project=project)
    if as_json:
        return output.say_json(listed)
    names = file_names(listed.plans)
    rows = [(p.id, names.get(p.id, p.title), _standing(p), p.state_line) for p in listed.plans]
    return output.table(("Id", "Title", "Stage", "Threads"), rows, empty="No plans.")


@click.command()
@plan_argument
@click.option("--text", "only_text", is_flag=True, help="Print only the exact markdown.")
@click.option("--revision", type=int, help="Print only the markdown of this revision.")
@json_option
@with_session
def show(
    session: Session, *, name: str, only_text: bool, revision: int | None, as_json: bool
) -> None:
    """Print a plan and its threads. PLAN is a title, a part of one, or an id."""
    plan = find_plan(session, name)
    earlier = (
        None if revision is None else session.client.read_revision(id=plan.id, revision=revision)
    )
    # A set's own text and JSON only list its files, and so do not show its revision.
    if earlier is None and not (plan.plan.files and (only_text or as_json)):
        Seen(session, plan.id).add(() if only_text else plan.threads, plan.revision)
    if as_json:
        output.say_json(earlier or plan)
    elif earlier or only_text:
        output.say_exactly(earlier.revision.text if earlier else plan.text)
    else:
        facts = (
            plan.project.name,
            f"revision {plan.revision}",
            _standing(plan.plan),
            f"{plan.set.path} in the set {plan.set.id}" if plan.set else None,
        )
        output.say(plan.title, bold=True)
        output.say(" · ".join(filter(None, (*facts, plan.id))), dim=True)
        if source := presence.source(plan.plan.working_copy, plan.listening):
            output.say(source, dim=True)
        for each in plan.plan.reviewers:
            verdict = each.sign_off.verdict if each.sign_off else "no verdict yet"
            output.say(f"{each.login}: {verdict}", dim=True)
        unreviewed = changes.Unreviewed.of(plan, session.client)
        _show_review(unreviewed)
        output.say(f"\n{plan.text.strip()}")
        for number, thread in enumerate(plan.threads, start=1):
            _show_thread(number, thread)
            for heading, related in unreviewed.related(thread):
                output.say(f"   {heading}", dim=True)
                say_changes(related, plan, indent="     ")
        _show_files(session, plan)


@click.command()
@click.argument("words", nargs=-1, required=True)
@all_option
@click.option("--limit", default=20, show_default=True, help="The most results to list.")
@offset_option
@json_option
@with_session
def search(
    session: Session,
    *,
    words: tuple[str, ...],
    everywhere: bool,
    limit: int,
    offset: int,
    as_json: bool,
) -> None:
    """Search titles, texts and threads."""
    project = None if everywhere else session.known_project()
    found = session.client.search(text=" ".join(words), project=project, limit=limit, offset=offset)
    if as_json:
        return output.say_json(found)
    rows = [(hit.plan.id, hit.plan.title, hit.thread or "", hit.snippet) for hit in found.results]
    output.table(("Id", "Plan", "Thread", "Found"), rows, empty="Nothing was found.")
    return output.mention_more("--offset", found.next_offset)


def _show_files(session: Session, lead: answers.WholePlan) -> None:
    """Print each file of a set as the set's revision pins it, with its threads."""
    for pin in (each for each in lead.plan.files if not each.removed):
        text = session.client.read_revision(id=pin.id, revision=pin.revision).revision.text
        threads = session.client.list_threads(id=pin.id).threads
        Seen(session, pin.id).add(threads, pin.revision)
        done = f" · {pin.progress} done" if pin.progress else ""
        output.say(f"\n{pin.path} · revision {pin.revision}{done} · {pin.id}", bold=True)
        output.say(f"\n{text.strip()}")
        for number, thread in enumerate(threads, start=1):
            _show_thread(number, thread)


def _standing(plan: Summary) -> str:
    stage, done = stages.label(plan), f"{plan.progress} done" if plan.progress else ""
    return ", ".join(filter(None, [stage.text if stage else "", done]))


def _show_review(unreviewed: changes.Unreviewed) -> None:
    plan, given = unreviewed.whole, unreviewed.whole.plan.sign_off
    last = [given] if given and (plan.plan.is_sent_back or (given.note and given.current)) else []
    for each in sorted([*plan.earlier_notes, *last], key=lambda verdict: verdict.at):
        output.say(f"{each.speaker} {changes.judged(each)}{f': {each.note}' if each.note else '.'}")
    # An agent's own changes are not news to it.
    if unreviewed.flagged and not plan.me.service:
        diff = hints.command(f"consensus diff {plan.id} --unreviewed")
        output.say(
            f"Changes since revision {unreviewed.diff.from_}: {changes.tally(unreviewed.flagged)}. "
            f"To read them: {diff}"
        )


def _place(thread: ThreadView) -> str:
    if line := thread.line_anchor:
        return f"The build's {line.place}: {line.code.strip()}"
    return f"“{thread.anchor.text}”" if thread.anchor else "The whole plan"


def _show_thread(number: int, thread: ThreadView) -> None:
    def post(stamp: Stamp, did: str, text: str = "") -> None:
        output.say(f"   {stamp.speaker}{did}, {stamp.at.astimezone():%Y-%m-%d %H:%M}", dim=True)
        if text:
            output.say(indent(text, "     "))

    def words(changed: tuple[answers.Words, ...]) -> None:
        if changed:
            output.say_words(changed, "     ")

    flags = {
        "question": thread.question,
        "detached": thread.detached,
        "waits on you": thread.waiting_on_me,
    }
    facts = [thread.state, *(name for name, holds in flags.items() if holds), thread.id]
    output.say(f"\n{number}. {_place(thread)}", bold=True)
    output.say(f"   {' · '.join(facts)}", dim=True)
    for reply in thread.replies:
        post(reply, " claims a change" if reply.change and reply.change.claimed else "", reply.text)
        words(offers.wording(reply))
        words(reply.change.words if reply.change else ())
    for link in changes.links_by_hand(thread):
        post(link, f" {link.kind}ed a change")
        words(link.shown)
    if thread.git:
        output.say(f"   {output.committed(thread.git)}", dim=True)
    if thread.applied:
        post(thread.applied, " applied it", thread.applied.outcome)
        words(changes.applied_words(thread, thread.applied))
    if thread.undone:
        output.say(f"   {changes.UNDONE}", bold=True)
