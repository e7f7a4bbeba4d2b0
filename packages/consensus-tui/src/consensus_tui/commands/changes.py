"""Commands about changes: reading them, marking them as reviewed, and tying them to threads."""

from collections.abc import Sequence

import click

from consensus_core import Change, NotFound, answers
from consensus_tui.shared import changes, output
from consensus_tui.shared.naming import find_plan, find_thread, plan_argument, thread_argument
from consensus_tui.shared.seen import Seen
from consensus_tui.shared.session import Session, json_option, with_session
from consensus_tui.shared.sets import with_file_threads


@click.command()
@plan_argument
@click.option(
    "--from", "start", type=int, help="The earlier revision. Default: the one before --to."
)
@click.option("--to", "end", type=int, help="The later revision. Default: the current one.")
@click.option(
    "--unreviewed", is_flag=True, help="List and number the changes since your last review."
)
@json_option
@with_session
def diff(
    session: Session,
    *,
    name: str,
    start: int | None,
    end: int | None,
    unreviewed: bool,
    as_json: bool,
) -> None:
    """Show what changed, word by word, and which thread asked for it."""
    if unreviewed and start is not None:
        raise click.UsageError("--unreviewed starts at your last review, so it takes no --from.")
    plan = find_plan(session, name)
    seen = Seen(session, plan.id)
    if unreviewed:
        found = session.client.unreviewed(id=plan.id, to=end)
        seen.number([f"{c.file} {c.id}" if c.file else c.id for c in found.changes])
    else:
        found = session.client.diff(id=plan.id, from_=start, to=end)
    if unreviewed or seen.revision == found.from_:
        seen.add(revision=found.to)
    if as_json:
        return output.say_json(found)
    output.say(f"{plan.title}: revision {found.from_} to {found.to}", bold=True)
    say_changes(found.changes, with_file_threads(plan, session.client), numbered=unreviewed)
    return None if found.changes else output.say("Nothing changed.")


@click.command()
@plan_argument
@click.option(
    "--revision", type=int, help="The revision that you read. Default: the last one shown."
)
@json_option
@with_session
def reviewed(session: Session, *, name: str, revision: int | None, as_json: bool) -> None:
    """Mark a plan as reviewed, so that only later changes are flagged. This is not a verdict."""
    plan = find_plan(session, name)
    if revision is None:
        revision = max(Seen(session, plan.id).revision or plan.revision, plan.baseline or 0)
    answer = session.client.mark_reviewed(id=plan.id, revision=revision)
    if as_json:
        return output.say_json(answer)
    later = f" The text is now at revision {answer.revision}." * (answer.revision > revision)
    return output.say(f"Marked revision {revision} of {plan.title} as reviewed.{later}")


@click.command()
@plan_argument
@thread_argument
@click.argument("change")
@click.option("--remove", is_flag=True, help="Say that the thread did not ask for it.")
@json_option
@with_session
def link(
    session: Session, *, name: str, which: str, change: str, remove: bool, as_json: bool
) -> None:
    """Say that a thread asked for a change. CHANGE is its number in `diff --unreviewed`."""
    plan = find_plan(session, name)
    # The numbers are those that were printed, whatever has changed since.
    ids = {str(n): each for n, each in enumerate(Seen(session, plan.id).changes, start=1)}
    if change not in ids and "-" not in change:
        raise NotFound(
            f"no change has the number {change!r}; "
            f"`consensus diff {plan.id} --unreviewed` numbers them"
        )
    # A change in a file of a set is linked to one of that file's threads.
    file, _, change_id = ids.get(change, change).rpartition(" ")
    plan = session.client.read_plan(id=file) if file else plan
    thread = find_thread(plan, which)
    answer = session.client.link_change(
        id=plan.id, thread=thread.id, change=change_id, linked=not remove
    )
    if as_json:
        return output.say_json(answer)
    return output.say(f"Change {change} is {'not' if remove else 'now'} for {thread.id}.")


@click.command()
@plan_argument
@thread_argument
@click.argument("quote")
@json_option
@with_session
def claim(session: Session, *, name: str, which: str, quote: str, as_json: bool) -> None:
    """Say that you made a change for a thread. QUOTE is a few words of the change."""
    plan = find_plan(session, name)
    answer = session.client.claim_change(
        id=plan.id, thread=find_thread(plan, which).id, quote=quote
    )
    if as_json:
        return output.say_json(answer)
    if answer.pending:
        return output.say(
            "No change of yours has those words yet. "
            f"If your next revision has them, that change is claimed for {answer.id}."
        )
    output.say(f"Claimed this change for {answer.id}:")
    made = answer.thread.replies[-1].change
    return output.say_words(made.words if made else ())


def say_changes(
    listed: Sequence[Change],
    plan: answers.WholePlan,
    *,
    numbered: bool = False,
    indent: str = "",
    aside: bool = False,
) -> None:
    """Print some changes whole, each under its cause. `aside` sends them to stderr."""
    for number, change in enumerate(listed, start=1):
        heading = (
            f"{f'{number}. ' * numbered}{changes.place(change)}, {changes.cause(change, plan)}"
        )
        output.say(f"\n{indent}{heading}", bold=change.unasked, dim=not change.unasked, aside=aside)
        if change.cells:
            output.say(f"{indent}{change.cells.describe()}:", dim=True, aside=aside)
        output.say_words(change.shown or change.words, indent, aside=aside)
        if change.in_markup:
            output.say(f"{indent}{changes.IN_MARKUP}", dim=True, aside=aside)
            output.say_words(change.words, indent, aside=aside)
