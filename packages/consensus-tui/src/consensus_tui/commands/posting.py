"""Commands that speak."""

import sys
from contextlib import suppress
from typing import Any, get_args

import click

from consensus_core import Anchor, Checkout, Conflict, Edit, Invalid, answers, from_wire, to_wire
from consensus_core.rules.plans.plans import BuildMode, Verdict
from consensus_tui.commands.builds import comment_on_line
from consensus_tui.commands.changes import say_changes
from consensus_tui.shared import changes, hints, output
from consensus_tui.shared.naming import find_plan, find_thread, plan_argument, thread_argument
from consensus_tui.shared.seen import Seen
from consensus_tui.shared.session import Refused, Session, json_option, with_session

Suggestions = tuple[tuple[str, str], ...]

text_argument = click.argument("text", default="")
resolve_option = click.option("--resolve", "settle", is_flag=True, help="Resolve the thread too.")
suggest_option = click.option(
    "--suggest", nargs=2, multiple=True, metavar="OLD NEW", help="Suggest this exact change."
)


@click.command()
@plan_argument
@text_argument
@click.option(
    "--on",
    "quote",
    help="The words to comment on. Default: the OLD of --suggest, or the whole plan.",
)
@click.option(
    "--after", "prefix", default="", help="If those words repeat, the words just before them."
)
@click.option("--at", "place", metavar="FILE:LINE", help="Comment on a line of the latest build.")
@click.option("--question", is_flag=True, help="Ask for an answer, not for a change.")
@suggest_option
@resolve_option
@json_option
@with_session
def comment(
    session: Session,
    *,
    name: str,
    text: str,
    quote: str | None,
    prefix: str,
    place: str | None,
    question: bool,
    suggest: Suggestions,
    settle: bool,
    as_json: bool,
) -> None:
    """Start a thread. If TEXT is -, it is read from stdin."""
    if place is not None:
        if quote is not None or prefix or suggest or settle:
            raise Invalid("--at takes no --on, --after, --suggest or --resolve")
        on_line = comment_on_line(session, name, place, _typed(text), question=question)
        return _report(on_line, on_line.thread, as_json=as_json)
    answer = session.client.thread(
        id=find_plan(session, name).id,
        text=_typed(text),
        anchor=None if quote is None else Anchor(quote, prefix),
        question=question,
        edits=_edits(suggest),
        resolve=settle,
    )
    return _report(answer, answer.thread, as_json=as_json)


@click.command()
@plan_argument
@thread_argument
@text_argument
@suggest_option
@resolve_option
@json_option
@with_session
def reply(
    session: Session,
    *,
    name: str,
    which: str,
    text: str,
    suggest: Suggestions,
    settle: bool,
    as_json: bool,
) -> None:
    """Reply on a thread. THREAD is its number or id. If TEXT is -, it is read from stdin."""
    plan = find_plan(session, name)
    thread = find_thread(plan, which)
    said = {"Id": plan.id, "Thread": thread.id, "Text": _typed(text), "Resolve": settle}
    given: dict[str, Any] = {**said, "Edits": to_wire(_edits(suggest))}
    if thread.is_on_build:
        given = Checkout.around(session.folder).with_evidence(session.client, "reply", given)
    answer = from_wire(session.client.call("reply", given), answers.Replied)
    Seen(session, plan.id).add([answer.thread])
    _report(answer, answer.thread, as_json=as_json)
    if answer.note and not as_json:
        output.mention(answer.note)


@click.command()
@plan_argument
@thread_argument
@click.option("--accept", is_flag=True, help="Also apply the thread's latest suggestion.")
@click.option("--unchanged", is_flag=True, help="With --accept: leave its suggestion out.")
@json_option
@with_session
def resolve(
    session: Session, *, name: str, which: str, accept: bool, unchanged: bool, as_json: bool
) -> None:
    """Agree to a thread's last reply.

    This is refused if someone has replied since a command last showed you the thread.
    """
    if unchanged and not accept:
        raise click.UsageError("--unchanged needs --accept.")
    plan = find_plan(session, name)
    thread, seen = find_thread(plan, which), Seen(session, plan.id)
    client, last = session.client, seen.last_reply(thread)
    answer = (
        client.accept(id=plan.id, thread=thread.id, last_reply=last, unchanged=unchanged)
        if accept
        else client.resolve(id=plan.id, thread=thread.id, last_reply=last)
    )
    if isinstance(answer, answers.ThreadApplied) and seen.revision == plan.revision:
        seen.add(revision=answer.plan.revision)
    _report(answer, answer.thread, as_json=as_json)


@click.command("sign-off")
@plan_argument
@click.argument("verdict", type=click.Choice(["approve", "revise"]))
@click.option("--note", default="", help="A note for the agent; - reads it from stdin.")
@click.option(
    "--revision", type=int, help="The revision that you read. Default: the last one shown."
)
@click.option("--anyway", is_flag=True, help="Approve although some threads are not applied.")
@click.option(
    "--mode",
    type=click.Choice(get_args(BuildMode)),
    help="How the agent runs the build, if it offers a choice.",
)
@click.option("--yes", "-y", is_flag=True, help="Approve flagged changes without being asked.")
@json_option
@with_session
def sign_off(
    session: Session,
    *,
    name: str,
    verdict: Verdict,
    note: str,
    revision: int | None,
    anyway: bool,
    mode: BuildMode | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Approve a plan, or send it back with `revise`.

    Before it approves, this prints the changes that nobody asked for.
    """
    plan = find_plan(session, name)
    if plan.set:
        raise Conflict(
            f"{plan.set.path} is one file of a set; give your verdict on the whole set with "
            f"`consensus sign-off {plan.set.id} {verdict}`"
        )
    shown = Seen(session, plan.id).revision or plan.revision
    if revision is None and shown != plan.revision:
        raise Conflict(
            f"you were shown revision {shown}, and the text is now at {plan.revision}; "
            f"read it with `consensus diff {plan.id} --from {shown}`, or give --revision"
        )
    note = _typed(note)
    # The server refuses a verdict on any other revision.
    if verdict == "approve" and revision in (None, plan.revision):
        _show_flagged(session, plan, asks=not yes and sys.stdin.isatty(), aside=as_json)
    try:
        answer = session.client.sign_off(
            id=plan.id,
            verdict=verdict,
            revision=shown if revision is None else revision,
            note=note,
            anyway=anyway,
            mode=mode,
        )
    except Conflict as refusal:
        if not as_json:  # The API names its own argument.
            refusal.message = refusal.message.replace("with Anyway", "with --anyway")
        raise
    if as_json:
        return output.say_json(answer)
    did = "Approved" if verdict == "approve" else "Sent back"
    lacking = f" It waits for {', '.join(answer.awaited)}." if answer.awaited else ""
    if answer.awaited and answer.plan.is_sent_back:
        lacking = f" {changes.STILL_SENT_BACK}"
    output.say(f"{did} revision {answer.revision} of {plan.title}.{lacking}")
    return output.mention(answer.hand_over) if answer.hand_over else None


@click.command()
@plan_argument
@click.argument("logins", nargs=-1)
@json_option
@with_session
def ask(session: Session, *, name: str, logins: tuple[str, ...], as_json: bool) -> None:
    """Ask for a review of a plan.

    Each person in LOGINS is added as a reviewer, and must approve. If the plan has no reviewers, it
    goes to the project's Owners.
    """
    plan = find_plan(session, name)
    asked = [each.login for each in plan.plan.reviewers if each.asked]
    answer = session.client.request_review(id=plan.id, reviewers=[*asked, *logins])
    if as_json:
        return output.say_json(answer)
    return output.say(_awaited(answer.plan) or "That revision is approved already.")


def _show_flagged(session: Session, plan: answers.WholePlan, *, asks: bool, aside: bool) -> None:
    """Print the flagged changes since the baseline. If it `asks`, refuse anything but a yes."""
    found = changes.Unreviewed.of(plan, session.client)
    if not found.flagged:
        return
    # Whoever is asked must see them, even if the output goes to a file.
    aside = aside or (asks and not sys.stdout.isatty())
    count = changes.tally(found.flagged)
    output.say(f"Changes since revision {found.diff.from_}: {count}", bold=True, aside=aside)
    say_changes(found.flagged, found.whole, aside=aside)
    output.say(aside=aside)
    with suppress(click.Abort):
        if not asks or click.confirm(f"Approve revision {plan.revision} with these?", err=True):
            return
    raise Refused("nothing was approved")


def _awaited(plan: answers.Summary) -> str:
    logins = ", ".join(each.login for each in plan.reviewers if each.awaited)
    return f"It waits for {logins or 'an Owner'}." if plan.review else ""


def _typed(text: str) -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig") if text == "-" else text
    except UnicodeDecodeError as error:
        raise Invalid(f"the input is not UTF-8 text: {error}") from None


def _edits(suggestions: Suggestions) -> list[Edit] | None:
    return [Edit(old, new) for old, new in suggestions] or None


def _report(answer: object, thread: answers.ThreadView, *, as_json: bool) -> None:
    if as_json:
        return output.say_json(answer)
    waits = f", and waits on {', '.join(thread.turn)}" if thread.turn else ""
    done = thread.applies[-1].outcome if thread.state == "applied" else ""
    git = output.committed(thread.git)
    if thread.build and thread.build.commit_due and not (thread.git and thread.git.error):
        git = hints.within(
            "Its changes are not committed; `consensus changes PLAN --commit` does that."
        )
    return output.say(" ".join(filter(None, (f"{thread.id} is {thread.state}{waits}.", done, git))))
