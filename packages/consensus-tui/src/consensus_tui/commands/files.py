"""Commands that write and read files."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

import click

from consensus_core import Home, Invalid, Target, answers, write_file
from consensus_core.rules import limits, platforms
from consensus_core.rules.exchange.outcomes import MergeOutcome
from consensus_tui.shared import hints, output
from consensus_tui.shared.naming import find_plan, plan_argument
from consensus_tui.shared.session import Session, explained, home_option, json_option, with_session

output_option = click.option(
    "-o",
    "--output",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file.",
)


@click.command()
@plan_argument
@output_option
@click.option("--html/--markdown", default=None, help="Default: HTML if the file is named .html.")
@with_session
def report(session: Session, *, name: str, file: Path | None, html: bool | None) -> None:
    """Write a report of a plan and its threads, as markdown or HTML."""
    if html is None:
        html = file is not None and file.suffix.lower() in (".html", ".htm")
    write = session.client.report if html else session.client.report_markdown
    with output.progress("Writing the report"):
        text = write(id=find_plan(session, name).id)
    _deliver(text, file)


@click.command()
@click.argument("name", metavar="[PLAN]", required=False)
@output_option
@with_session
def export(session: Session, *, name: str | None, file: Path | None) -> None:
    """Export the project, or one plan, with every thread and revision."""
    with output.progress("Exporting"):
        if name:
            data = session.client.call("export_item", {"Id": find_plan(session, name).id})
        else:
            project = session.known_project() or _only_project(session)
            data = session.client.call("export_project", {"Project": project})
    _deliver(json.dumps(data, ensure_ascii=False, indent="\t") + "\n", file)


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--mode", type=click.Choice(["copy", "merge"]), help="What to do if the project already exists."
)
@click.option("--into", metavar="PROJECT", help="Add the file's items to this project.")
@click.option("--preview", is_flag=True, help="Write nothing, and say what would happen.")
@json_option
@with_session
def import_(
    session: Session,
    *,
    file: BinaryIO,
    mode: Literal["copy", "merge"] | None,
    into: str | None,
    preview: bool,
    as_json: bool,
) -> None:
    """Import an export file."""
    with output.progress(f"Importing {file.name}"):
        data = _read_export(file)
        with _offering_options():
            answer = session.client.import_project(
                export=limits.parse_json(data, file.name),
                mode=mode,
                into=Target(project=into) if into else None,
                preview=preview,
            )
    if as_json:
        output.say_json(answer)
    elif plan := answer.preview:
        choice = f" It is here already; {_choices(plan.modes)}." if plan.modes and not mode else ""
        if not (plan.merge and mode):
            output.say(f"{plan.project.name}: {_counted(plan.made)}.{choice}")
        if plan.merge:
            _say_preview(plan.merge)
    elif done := answer.report:
        output.say(f"{done.project.name}: added {_counted(done.made)}; merged {len(done.merged)}.")
        _say_outcomes(done.outcomes)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@home_option
def backup(*, file: Path, home: Path | None) -> None:
    """Copy the home's whole database to a new SQLite file. The server can keep running."""
    with explained(), output.progress("Backing up"):
        Home(home).back_up(file)
    serve = hints.command(f"consensus serve --database {platforms.quote(str(file))}")
    output.say(f"Backed up to {file}. To use it: {serve}")
    if (key := Path(f"{file}.key")).exists():
        output.say(
            f"The key to its secrets is beside it, in {key}. Whoever has both can read them; "
            "without the key, you would have to type them again."
        )


def _read_export(file: BinaryIO) -> bytes:
    """Refuse a file by its size, unread. A pipe has no size, and is read as far as the limit."""
    limits.check_length(os.fstat(file.fileno()).st_size, limits.IMPORT_BYTES, file.name)
    data = file.read(limits.IMPORT_BYTES + 1)
    limits.check_length(len(data), limits.IMPORT_BYTES, file.name)
    return data


@contextmanager
def _offering_options() -> Iterator[None]:
    """Word the refusal of an import that needs a choice in this command's own options."""
    try:
        yield
    except Invalid as refusal:
        if modes := refusal.extra.get("Modes"):
            raise Invalid(f"{refusal.plain}; {_choices(modes)}", modes=modes) from None
        raise


def _choices(modes: Sequence[str]) -> str:
    return f"choose --mode {' or '.join(modes)}, or add it to a project with --into PROJECT"


def _only_project(session: Session) -> str:
    first, *others = projects = session.client.list_projects().projects
    if others:
        raise Invalid("name a project with --project", candidates=[p.name for p in projects])
    return first.id


def _deliver(text: str, file: Path | None) -> None:
    if file:
        write_file(file, text.encode())
        output.mention(f"Wrote {file}.")
    else:
        output.say_exactly(text)


def _say_preview(merge: answers.MergePreview) -> None:
    if merge.problems:
        output.say(f"It cannot be merged: {'; '.join(merge.problems)}.")
    else:
        output.say("In a merge:" if merge.outcomes else "A merge would change nothing.")
    _say_outcomes(merge.outcomes)


def _say_outcomes(outcomes: Sequence[MergeOutcome]) -> None:
    for outcome in outcomes:
        output.say(f"\n{outcome.title}")
        for sentence in outcome.summary:
            output.say(f"  {sentence}")
        for conflict in outcome.conflicts:
            for label, words in (("Kept:    ", conflict.current), ("Not kept:", conflict.yours)):
                lines = words.strip().splitlines() or ["(nothing)"]
                output.say(f"    {label} " + f"\n{' ' * (len(label) + 5)}".join(lines))


def _counted(made: answers.Made) -> str:
    counts = {"plan": made.plans, "document": made.documents, "thread": made.threads}
    return ", ".join(f"{count} {name}{'s' * (count != 1)}" for name, count in counts.items())
