"""Asking a council."""

import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, get_args

import click

from consensus_core import Client, Forbidden, Invalid, answers
from consensus_core.rules.councils import minutes, upkeep
from consensus_core.rules.councils.groups import GroupSettings, Mode, Research
from consensus_tui.render.document import prose
from consensus_tui.render.phrases import pause
from consensus_tui.shared import naming, output
from consensus_tui.shared.session import Refused, Session, json_option, with_session

_WAIT_SECONDS = 30
_MEASURE = 100

council_argument = click.argument("council_id", metavar="COUNCIL")


@click.command()
@click.argument("question", required=False)
@click.option(
    "--mode",
    type=click.Choice(get_args(Mode)),
    help="How the members deliberate. Default: council.",
)
@click.option("--group", help="A saved group, or a built-in panel such as architecture.")
@click.option(
    "--member",
    "members",
    multiple=True,
    help="A member: PERSONA or PERSONA@CONNECTION. Repeatable.",
)
@click.option("--chairman", help="Who sums up: PERSONA, PERSONA@CONNECTION or @CONNECTION.")
@click.option("--option", "options", multiple=True, help="An answer to vote on. Repeatable.")
@click.option(
    "--llm", "providers", multiple=True, help="A connection for the members to use. Repeatable."
)
@click.option(
    "--research", type=click.Choice(["project", "searxng"]), help="Where members search first."
)
@click.option("--budget", type=int, help="The most tokens to spend.")
@click.option("--plan", help="A plan to review. Each concern becomes a thread on it.")
@click.option("--thread", help="With --plan, a thread that gets the verdict as a reply.")
@click.option("--preview", is_flag=True, help="Only show the members and the number of calls.")
@json_option
@with_session
def council(
    session: Session,
    /,
    *,
    providers: Sequence[str],
    research: Any,
    budget: int | None,
    plan: str | None,
    thread: str | None,
    preview: bool,
    as_json: bool,
    **asked: Any,
) -> None:
    """Put a question to a council of models, and print its verdict.

    Ctrl-C stops the council. Exits with 1 if no option wins the vote, and 2 if the council fails.
    """
    client, whole = session.client, naming.find_plan(session, plan) if plan else None
    if thread and not whole:
        raise Invalid("--thread needs --plan")
    asked |= {
        "project": session.known_project(),
        "plan": whole.id if whole else None,
        "thread": naming.find_thread(whole, thread).id if whole and thread else None,
        "settings": GroupSettings(
            providers=tuple(providers) or None,
            token_budget=budget,
            research=Research(enabled=True, search_api=research) if research else None,
        ),
    }
    if preview:
        seated = client.preview_consensus(**asked)
        return output.say_json(seated) if as_json else output.say(_seating(seated))
    run = client.run_consensus(**asked, wait=0).run
    try:
        return _watch(client, run.id, as_json=as_json)
    except KeyboardInterrupt:
        client.stop_consensus_run(id=run.id)
        output.mention("Stopped.")
        sys.exit(output.INTERRUPTED)


@click.group()
def councils() -> None:
    """List, show and stop councils, and list their possible members."""


@councils.command("list")
@click.option("--limit", type=int, default=50, show_default=True, help="The most results to list.")
@json_option
@with_session
def list_councils(session: Session, *, limit: int, as_json: bool) -> None:
    """List the councils, the latest first."""
    found = session.client.list_consensus_runs(limit=limit)
    if as_json:
        return output.say_json(found)
    rows = [(each.id, output.brief(each.question), each.mode, _status(each)) for each in found.runs]
    output.table(("Id", "Question", "Mode", "Status"), rows, empty="No councils yet.")
    if len(rows) == limit:
        output.mention(f"These are the latest {limit}. Raise --limit to see any others.")
    return None


@councils.command("show")
@council_argument
@json_option
@with_session
def show_council(session: Session, *, council_id: str, as_json: bool) -> None:
    """Print a council's verdict. If the council is still running, follow it until it ends."""
    _watch(session.client, council_id, as_json=as_json)


@councils.command("stop")
@council_argument
@with_session
def stop_council(session: Session, *, council_id: str) -> None:
    """Stop a council."""
    session.client.stop_consensus_run(id=council_id)
    output.say("Stopped.")


@councils.command("members")
@with_session
def list_members(session: Session) -> None:
    """List the personas, the saved groups and the built-in panels."""
    personas, found = session.client.list_personas().personas, session.client.list_groups()
    output.table(
        ("Id", "Persona", "Domain"), [(p.id, p.name, p.domain) for p in personas], empty=""
    )
    known = {each.id: each for each in personas}
    rows = [
        (g.name, ", ".join(upkeep.member_name(m, known) for m in g.members)) for g in found.groups
    ]
    rows += [(name, ", ".join(known[id].name for id in ids)) for name, ids in found.panels.items()]
    output.say()
    output.table(("Group", "Members"), rows, empty="")
    for group in (each for each in found.groups if each.problem):
        output.mention(f"{group.name} cannot sit: {group.problem}.")


def warn_of_groups(client: Client, connection: str, *, asks: bool) -> None:
    """Name the groups that need a connection, before it is deleted. Only a terminal is asked."""
    warning = None
    # Whoever may not list the groups is about to be told that they may not delete it.
    with suppress(Forbidden):
        if llm := upkeep.resolve(client.list_llms().llms, connection):
            warning = upkeep.deletion_warning(client.list_groups().groups, llm.id)
    if warning:
        output.mention(warning)
        if asks and sys.stdin.isatty() and not click.confirm("Delete it?", err=True):
            raise Refused("nothing was deleted")


def _status(council: answers.Council) -> str:
    return "; ".join(
        filter(None, (council.result, council.posts, output.brief(council.error or "")))
    )


def _watch(client: Client, council_id: str, *, as_json: bool) -> None:
    run, told, title = client.read_consensus_run(id=council_id).run, 0, None
    waited = None
    output.mention(_seating(run))
    while True:
        for speech in run.speeches[told:]:
            if minutes.title(speech) != title:
                output.mention(title := minutes.title(speech))
            output.mention(f"  {_gist(minutes.remark(run, speech))}")
        told = len(run.speeches)
        if run.is_over:
            break
        if run.waiting_until not in (None, waited):
            output.mention(f"Waiting {pause(waited := run.waiting_until, run.waiting_reason)}")
        with output.progress(f"{run.standing}, {run.tokens:,} tokens so far"):
            run = client.read_consensus_run(id=run.id, after=run.step, wait=_WAIT_SECONDS).run
    if as_json:
        output.say_json(run)
    elif run.verdict:
        output.say(_laid_out(run.verdict) if sys.stdout.isatty() else run.verdict)
    if run.posts:
        output.mention(f"{run.posts}.")
    if run.error or not run.verdict:
        raise Refused(output.plain(run.error or "the council was stopped"))
    sys.exit(bool(run.vote and not run.vote.carried))


def _seating(seated: answers.CouncilPreview | answers.Council) -> str:
    names = (f"{s.name}{' (the domain seat)' * (s.weight > 1)}" for s in seated.members)
    return (
        f"{seated.mode.capitalize()}: {', '.join(names)}. "
        f"{seated.calls.said}, within {seated.token_budget:,} tokens."
    )


def _gist(remark: minutes.Remark) -> str:
    why = f": {remark.speech.error}" if remark.speech.error else ""
    return f"{remark.seat.name}: {remark.position or output.brief(remark.gist)}{why}"


def _laid_out(markdown: str) -> str:
    lines = prose(markdown, min(shutil.get_terminal_size().columns, _MEASURE))
    return "\n".join("".join(part.text for part in line) for line in ([], *lines))
