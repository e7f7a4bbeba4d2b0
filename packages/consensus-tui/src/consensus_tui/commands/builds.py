"""Reviewing a build."""

from pathlib import Path

import click

from consensus_core import Invalid, answers
from consensus_core.rules.builds.origins import read_place
from consensus_tui.shared import findings, hints, output
from consensus_tui.shared.naming import find_plan, find_thread, plan_argument
from consensus_tui.shared.session import Session, json_option, with_session


@click.command()
@plan_argument
@click.argument("which", metavar="[THREAD]", required=False)
@click.option("--round", "number", type=int, help="Show this round instead of the latest.")
@click.option("--since", type=int, help="Show what changed since this round.")
@click.option("--diff", "whole", is_flag=True, help="Print the diff too.")
@json_option
@with_session
def build(
    session: Session,
    *,
    name: str,
    which: str | None,
    number: int | None,
    since: int | None,
    whole: bool,
    as_json: bool,
) -> None:
    """Show a plan's latest build: its flags, its steps and the comments on its lines."""
    plan = find_plan(session, name)
    log = find_thread(plan, which).id if which else None
    built = session.client.read_build(id=plan.id, thread=log, round=number, since=since)
    if as_json:
        return output.say_json(built)
    state = "accepted" if built.thread.resolved else "open"
    output.say(f"Build of {plan.title}, revision {built.revision}", bold=True)
    rounds = f"round {built.round} of {len(built.rounds)} · " if built.rounds else ""
    output.say(f"{built.id} · {state} · {rounds}{findings.SOURCES[built.source]}\n", dim=True)
    findings.say(built)
    _say_review(built)
    if whole:
        output.say()
        findings.say_diff(built.files)
    if built.commit_due:
        first = "" if built.thread.resolved else "Resolve the log, then run "
        commit = hints.command(f"consensus changes {plan.id} --commit")
        output.say(f"\nNot committed yet. {first or 'Run '}`{commit}`.")
    return None


@click.command()
@plan_argument
@click.argument("flag")
@click.argument("reason", default="")
@click.option("--undo", is_flag=True, help="Reopen a dismissed flag.")
@json_option
@with_session
def dismiss(
    session: Session, *, name: str, flag: str, reason: str, undo: bool, as_json: bool
) -> None:
    """Dismiss a flag of a plan's latest build.

    FLAG is the path or value that was flagged. REASON says why the build may stay as it is.
    """
    plan, client = find_plan(session, name).id, session.client
    if undo:
        answer = client.restore_flag(id=plan, flag=flag)
    else:
        answer = client.dismiss_flag(id=plan, flag=flag, reason=reason)
    if as_json:
        return output.say_json(answer)
    return output.say(f"{'Restored' if undo else 'Dismissed'}. Open flags: {len(answer.flags)}.")


@click.command()
@plan_argument
@click.option("--keep", "choice", flag_value="keep", help="Keep the changes for the next build.")
@click.option("--discard", "choice", flag_value="discard", help="Undo the changes in the folder.")
@json_option
@with_session
def leftovers(session: Session, *, name: str, choice: str | None, as_json: bool) -> None:
    """Show the changes that a stopped or failed run left in the folder, or keep or discard them."""
    client = session.client
    choices = {"keep": client.keep_leftovers, "discard": client.discard_leftovers}
    left = choices.get(choice or "", client.list_leftovers)(id=find_plan(session, name).id)
    if as_json:
        return output.say_json(left)
    if not left.files:
        return output.say("There are no leftovers.")
    if choice:
        paths = ", ".join(file.path for file in left.files)
        return output.say(f"{'Kept' if choice == 'keep' else 'Discarded'} the changes in {paths}.")
    findings.say_diff(left.files)
    return output.mention("Give --keep or --discard. Until then they count as the next build's.")


def comment_on_line(
    session: Session, name: str, place: str, text: str, *, question: bool
) -> answers.ThreadAnswer:
    """Start a thread on FILE:LINE of a plan's latest build. FILE may be relative to this folder."""
    if (found := read_place(place)) is None:
        raise Invalid("--at must be FILE:LINE, such as src/app.py:42")
    (path, line), plan = found, find_plan(session, name).id
    file = Path(path).resolve()
    top = next((folder for folder in file.parents if (folder / ".git").exists()), None)
    if top and file.exists():
        path = file.relative_to(top).as_posix()
    return session.client.comment_on_build(
        id=plan, path=path, line=line, text=text, question=question
    )


def _say_review(built: answers.BuildReview) -> None:
    sections = {
        "Dismissed": [f"{x.key}: {x.reason} ({x.speaker})" for x in built.dismissed],
        f"Changed since round {built.since}": [
            f"{'+' if line.op == 'added' else '-'} {each.path}: {line.text}"
            if line
            else f"{each.path}: {each.status}"
            for each in built.changes
            for line in each.lines or [None]
        ]
        or ["Nothing."] * (built.since is not None),
        "Comments on lines": [
            f"{each.id}, {each.state}, on {at.place}: {output.brief(each.replies[0].text, 100)}"
            for each in built.line_threads
            if (at := each.line_anchor)
        ],
        "A model's opinion, which is not evidence": [f"{x.llm}: {x.text}" for x in built.opinions],
    }
    for title, lines in sections.items():
        if lines:
            output.say(f"\n{title}", bold=True)
        for line in lines:
            output.say("     " + line.replace("\n", "\n     "))
