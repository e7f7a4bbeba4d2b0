"""Pressing tasks, and watching their runs."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from os.path import commonprefix

import click

from consensus_core import Client, ConsensusError, NotFound, answers
from consensus_tui.render.phrases import pause
from consensus_tui.shared import hints, naming, output
from consensus_tui.shared.session import Session, json_option, with_session

run_argument = click.argument("run_id", metavar="[RUN]", required=False)


@click.command()
@click.argument("task")
@click.argument("name", metavar="[PLAN]", required=False)
@click.option(
    "-m", "--text", default="", help="Your question or instructions, for Explain or Enhance."
)
@click.option("--llm", help="The connection to use. Default: the project's.")
@click.option(
    "--preview", is_flag=True, help="Print what the model would be told, and start nothing."
)
@click.option("--detach", is_flag=True, help="Print the run's id, and do not wait.")
@json_option
@with_session
def run(
    session: Session,
    *,
    task: str,
    name: str | None,
    text: str,
    llm: str | None,
    preview: bool,
    detach: bool,
    as_json: bool,
) -> None:
    """Have a model do a task, such as answer or work, and watch its run.

    `consensus tasks` lists the tasks. Ctrl-C stops the run. Exits with 1 if the run fails or is
    stopped from elsewhere.
    """
    if not preview:
        session.serve()  # which outlives this command, and which an agent program must reach
    client, plan = session.client, naming.find_plan(session, name).id if name else None
    project = None if plan else session.project()
    if preview:
        package = client.package_run(task=task, llm=llm, project=project, plan=plan, text=text)
        output.mention(f"About {package.tokens:,} of {package.context:,} tokens.")
        return output.say_json(package) if as_json else output.say_exactly(package.prompt)
    started = client.start_run(task=task, llm=llm, project=project, plan=plan, text=text)
    if detach:
        return output.say_json(started) if as_json else output.say(started.id)
    try:
        return _watch(client, started.id, as_json=as_json)
    except KeyboardInterrupt:
        client.stop_run(id=started.id)
        output.mention("Stopped.")
        _mention_leftovers(client, started.id)
        sys.exit(output.INTERRUPTED)


@click.group()
def runs() -> None:
    """List, watch, stop and remove runs.

    With no RUN, watch and stop use this project's latest run.
    """


@runs.command("list")
@click.option("--all", "everywhere", is_flag=True, help="Cover every project.")
@click.option("--limit", default=20, show_default=True, help="The most results to list.")
@click.option("--before", metavar="RUN", help="List only the runs before this one.")
@json_option
@with_session
def list_runs(
    session: Session, *, everywhere: bool, limit: int, before: str | None, as_json: bool
) -> None:
    """List queued, running and finished runs, the latest first."""
    project = None if everywhere else session.known_project()
    found = session.client.list_runs(project=project, limit=limit, before=before)
    if as_json:
        return output.say_json(found)
    rows = [
        (r.id, r.task.name, r.plan.title if r.plan else r.project.name, r.llm.name, _standing(r))
        for r in found.runs
    ]
    output.table(("Id", "Task", "On", "Through", "Status"), rows, empty="No runs yet.")
    return output.mention_more("--before", found.next_before)


@runs.command("watch")
@run_argument
@json_option
@with_session
def watch_run(session: Session, *, run_id: str | None, as_json: bool) -> None:
    """Print a run's transcript, and follow it to its end. Ctrl-C leaves it running."""
    _watch(session.client, run_id or _latest(session), as_json=as_json)


@runs.command("stop")
@run_argument
@with_session
def stop_run(session: Session, *, run_id: str | None) -> None:
    """Stop a run, or take it out of the queue."""
    session.client.stop_run(id=run_id or _latest(session))
    output.say("Stopped.")


@runs.command("remove")
@click.argument("run_id", metavar="RUN")
@with_session
def remove_run(session: Session, *, run_id: str) -> None:
    """Remove a run's record."""
    session.client.delete_run(id=run_id)
    output.say("Removed.")


@click.command()
@naming.plan_argument
@click.argument("thread", metavar="[THREAD]", required=False)
@click.option("--commit", is_flag=True, help="Commit the changes. The log must be resolved.")
@with_session
def changes(session: Session, *, name: str, thread: str | None, commit: bool) -> None:
    """Print the git diff of a plan's latest build, or of the build log THREAD."""
    plan = naming.find_plan(session, name)
    logs = [naming.find_thread(plan, thread)] if thread else [t for t in plan.threads if t.build]
    if not logs:
        raise NotFound("the plan has no build log")
    if commit:
        made = session.client.commit_build(id=plan.id, thread=logs[-1].id).thread.git
        output.say(output.committed(made))
        sys.exit(bool(made and made.error))
    diff = session.client.build_diff(id=plan.id, thread=logs[-1].id)
    output.say_exactly(diff.text)
    if diff.left_out:
        output.mention(f"Also changed, but kept from view: {', '.join(diff.left_out)}")
    if diff.cut_short:
        output.mention("The diff is too large to show whole.")
    elif not diff.text:
        output.mention(
            f"There is no diff: {diff.note}." if diff.note else "There are no changes to show."
        )


def _latest(session: Session) -> str:
    for each in session.client.list_runs(project=session.known_project(), limit=1).runs:
        return each.id
    raise NotFound("there are no runs yet")


def _watch(client: Client, run_id: str, *, as_json: bool) -> None:
    shown, standing = "", ""
    for record in _follow(client, run_id):
        if not as_json:
            text = "".join(map(_written, record.transcript)).rstrip()
            # Words that a retry took back cannot be unprinted, so go on from where the two part.
            kept = text.rfind("\n", 0, len(commonprefix([shown, text]))) + 1  # noqa: RUF071
            fresh = text[len(shown) :] if text.startswith(shown) else f"\n{text[kept:]}"
            click.echo(output.plain(fresh), nl=record.is_over and bool(text))
            shown = text
        if _standing(record) != standing and (record.status != "running" or record.waiting_until):
            output.mention(standing := _standing(record))
    if as_json:
        output.say_json(record)
    elif record.plan and record.log:
        output.mention(hints.within(f"Review it with `consensus build {record.plan.id}`."))
    _mention_leftovers(client, record.id)
    sys.exit(record.status != "done")


def _mention_leftovers(client: Client, run_id: str) -> None:
    with suppress(ConsensusError):
        over = client.wait_run(id=run_id, timeout=5).run
        plan = over.plan.id if over.plan and over.writes == "files" else None
        if plan and (files := client.list_leftovers(id=plan).files):
            paths = output.brief(", ".join(file.path for file in files), 200)
            output.mention(f"A run that did not finish left changes in {paths}.")
            output.mention(hints.within(f"Keep or discard them with `consensus leftovers {plan}`."))


def _follow(client: Client, run_id: str) -> Iterator[answers.RunRecord]:
    with client.events() as events:
        changed = (event for event in events if event.run == run_id)
        while not (record := client.read_run(id=run_id).run).is_over:
            yield record
            next(changed)
    yield record


def _written(entry: answers.Entry) -> str:
    if entry.kind != "call":
        return f"{entry.text}\n"
    failure = f"\n  {output.brief(entry.result or '', 200)}" if entry.failed else ""
    return f"> {entry.described}{failure}\n"


def _standing(one: answers.Run) -> str:
    behind = f"behind {one.behind.task}" if one.behind else None
    tokens = f"{one.usage.prompt:,} tokens in, {one.usage.answer:,} out" if one.usage else None
    took = f"{one.duration} s" if one.duration else None
    status = (
        f"waiting {pause(one.waiting_until, one.waiting_reason)}"
        if one.waiting_until
        else one.status
    )
    return " · ".join(filter(None, (status, behind, took, tokens, one.error, one.note)))
