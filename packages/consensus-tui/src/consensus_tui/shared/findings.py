"""The check of a build, and its diff, as commands print them."""

from collections.abc import Iterable

import click

from consensus_core import answers
from consensus_core.rules.builds.descriptions import EVIDENCE, meaning
from consensus_core.rules.builds.patches import as_patch
from consensus_tui.shared import output

SOURCES = {
    "reporter": "the diff is from the reporter's worktree",
    "run": "the diff is the run's own changes",
    "server": "the diff is from the project's folder",
    "none": "there is no diff",
}
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def say(checked: answers.WorkCheck | answers.BuildReported) -> None:
    """Print the warnings, the flags and the steps."""
    for warning in checked.warnings:
        click.secho(output.plain(warning.text), fg="yellow")
    for flag in checked.flags:
        kind = click.style(f"{flag.kind.capitalize():<10}", fg="red", bold=True)
        click.echo(f"{kind} {_line(flag.path or flag.value)}: {meaning(flag)}")
        if flag.quote:
            output.say(f"{'':<11}{source(flag)}: {output.brief(flag.quote, 200)}", dim=True)
    if not (checked.flags or any(each.kind == "no diff" for each in checked.warnings)):
        output.say("Nothing is flagged.")
    _say_steps(checked)
    if checked.incidental:
        output.say("\nAlso changed, and not flagged", bold=True)
    for other in checked.incidental:
        output.say(f"     {_line(other.path)}  {other.reason}", dim=True)


def _say_steps(checked: answers.WorkCheck | answers.BuildReported) -> None:
    if checked.steps:
        output.say("\nSteps", bold=True)
    for step in checked.steps:
        claim = f"; the agent says {step.claim.status}" if step.claim else ""
        output.say(f"{step.number:>3}. {output.brief(step.title, 100)}")
        output.say(f"     {EVIDENCE[step.evidence]}{claim}", dim=True)
        for file in step.files:
            did = f"+{file.added} -{file.removed}" if file.status else "not changed"
            kind = f", {file.status}" if file.status in ("renamed", "deleted") else ""
            output.say(f"     {_line(file.path)}  {did}{kind}", dim=True)
    if checked.unmatched_claims:
        output.say("\nThe agent also says", bold=True)
    for said in checked.unmatched_claims:
        output.say(f"     {output.brief(said.title, 100)}: {said.status}", dim=True)


def source(flag: answers.BuildFlag) -> str:
    """Say where the words that a flag quotes are."""
    return f"{_line(flag.file)}, line {flag.line}" if flag.file else f"line {flag.line}"


def say_diff(files: Iterable[answers.FileDiff]) -> None:
    """Print a diff in colour."""
    for line in as_patch(files).split("\n")[:-1]:
        click.secho(output.plain(line.removesuffix("\r")), fg=_COLOURS.get(line[:1]))


def _line(name: str | None) -> str:
    return output.plain(name or "").replace("\n", "\\n")
