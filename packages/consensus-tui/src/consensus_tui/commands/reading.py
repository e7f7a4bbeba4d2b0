"""Commands that look."""

from textwrap import indent

import click

from consensus_core import Stamp, Summary, ThreadView, answers
from consensus_core.rules.text.word_diff import word_diff
from consensus_tui import output
from consensus_tui.naming import find_plan, plan_argument
from consensus_tui.seen import Seen
from consensus_tui.session import Session, json_option, with_session

all_option = click.option("--all", "everywhere", is_flag=True, help="In every project.")


@click.command()
@all_option
@json_option
@with_session
def waiting(session: Session, *, everywhere: bool, as_json: bool) -> None:
    """List what waits on you, and why."""
    project = None if everywhere else session.known_project()
    inbox = session.client.waiting(project=project, own=bool(session.service) and not everywhere)
    for each in inbox.waiting:
        Seen(session, each.plan.id).add([each.thread])
    if as_json:
        return output.say_json(inbox)
    reviews = [(each.plan.title, "", each.why, "") for each in inbox.reviews]
    threads = [
        (each.plan.title, each.thread.id, each.why, output.brief(each.thread.replies[-1].text))
        for each in inbox.waiting
    ]
    held = [
        ("", each.approval.run_id, each.why, output.brief(each.approval.reason))
        for each in inbox.approvals
    ]
    nothing = f"Nothing waits on you{' in this project' if project else ''}."
    output.table(("Plan", "Thread", "Why", "Last word"), held + reviews + threads, empty=nothing)
    return output.mention("To decide: consensus approve ID") if held else None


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
    rows = [(p.id, p.title, p.state or "", _standing(p), p.state_line) for p in listed.plans]
    return output.table(("Id", "Title", "State", "Review", "Threads"), rows, empty="No plans.")


@click.command()
@plan_argument
@click.option("--text", "only_text", is_flag=True, help="Only the markdown, exactly.")
@click.option("--revision", type=int, help="Only the markdown, as it was at this revision.")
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
    if earlier is None:
        Seen(session, plan.id).add(() if only_text else plan.threads, plan.revision)
    if as_json:
        output.say_json(earlier or plan)
    elif earlier or only_text:
        output.say_exactly(earlier.revision.text if earlier else plan.text)
    else:
        facts = (
            plan.project.name,
            plan.plan.state,
            f"revision {plan.revision}",
            _standing(plan.plan),
        )
        output.say(plan.title, bold=True)
        output.say(" · ".join(filter(None, (*facts, plan.id))), dim=True)
        for each in plan.plan.reviewers:
            verdict = each.sign_off.verdict if each.sign_off else "no verdict yet"
            output.say(f"{each.login}: {verdict}", dim=True)
        output.say(f"\n{plan.text.strip()}")
        for number, thread in enumerate(plan.threads, start=1):
            _show_thread(number, thread)


@click.command()
@plan_argument
@click.option("--from", "start", type=int, help="By default, the revision before --to.")
@click.option("--to", "end", type=int, help="By default, the current revision.")
@json_option
@with_session
def diff(session: Session, *, name: str, start: int | None, end: int | None, as_json: bool) -> None:
    """Show what changed, word by word, and which thread asked for it."""
    plan = find_plan(session, name)
    found = session.client.diff(id=plan.id, from_=start, to=end)
    if (seen := Seen(session, plan.id)).revision == found.from_:
        seen.add(revision=found.to)
    if as_json:
        return output.say_json(found)
    output.say(f"{plan.title}: revision {found.from_} to {found.to}", bold=True)
    for change in found.changes:
        lines = change.new_lines or change.old_lines
        output.say(
            f"\nLine {lines.first if lines else 1}, {change.kind}, {_cause(plan, change)}", dim=True
        )
        output.say_words(change.words)
    return None if found.changes else output.say("Nothing changed.")


@click.command()
@click.argument("words", nargs=-1, required=True)
@all_option
@json_option
@with_session
def search(session: Session, *, words: tuple[str, ...], everywhere: bool, as_json: bool) -> None:
    """Search titles, texts and threads."""
    project = None if everywhere else session.known_project()
    found = session.client.search(text=" ".join(words), project=project)
    if as_json:
        return output.say_json(found)
    rows = [(hit.plan.id, hit.plan.title, hit.thread or "", hit.snippet) for hit in found.results]
    return output.table(("Id", "Plan", "Thread", "Found"), rows, empty="Nothing was found.")


def _standing(plan: Summary) -> str:
    if plan.review or not plan.sign_off:
        return "waits for review" if plan.review else ""
    verdict = "approved" if plan.sign_off.verdict == "approve" else "sent back"
    return verdict if plan.sign_off.current else f"{verdict} at revision {plan.sign_off.revision}"


def _cause(plan: answers.WholePlan, change: answers.Change) -> str:
    comments = {thread.id: output.brief(thread.replies[0].text) for thread in plan.threads}
    causes = [f"for “{comments.get(each, 'a deleted thread')}”" for each in change.threads]
    return ", ".join(
        causes + ["not asked for"] * change.unasked + ["away from its passage"] * change.elsewhere
    )


def _show_thread(number: int, thread: ThreadView) -> None:
    def post(stamp: Stamp, did: str, text: str = "") -> None:
        output.say(f"   {stamp.speaker}{did}, {stamp.at.astimezone():%Y-%m-%d %H:%M}", dim=True)
        if text:
            output.say(indent(text, "     "))

    flags = {
        "question": thread.question,
        "detached": thread.detached,
        "waits on you": thread.waiting_on_me,
    }
    facts = [thread.state, *(name for name, holds in flags.items() if holds), thread.id]
    output.say(
        f"\n{number}. {f'“{thread.anchor.text}”' if thread.anchor else 'The whole plan'}", bold=True
    )
    output.say(f"   {' · '.join(facts)}", dim=True)
    for reply in thread.replies:
        post(reply, "", reply.text)
        for edit in reply.edits:
            output.say_words(word_diff(edit.old, edit.new), "     ")
        if reply.change:
            output.say_words(reply.change.words, "     ")
    if thread.git:
        output.say(f"   {output.committed(thread.git)}", dim=True)
    if thread.applied:
        post(thread.applied, " applied it", thread.applied.outcome)
