"""Commands that compare code with plans."""

import sys
from pathlib import Path

import click

from consensus_core import Checkout, Invalid, NotFound, answers, from_wire
from consensus_core.rules import limits
from consensus_core.rules.builds.descriptions import pull_request
from consensus_tui.shared import findings, naming, output
from consensus_tui.shared.session import Session, json_option, with_session

_MARKDOWN = (".md", ".markdown", ".mdx")
_MATCHES = {
    "commit": "in a commit that was reported",
    "patch": "in a commit that has been rebased since",
    "content": "matched by its content",
}


@click.command()
@click.argument("name", metavar="PLAN")
@click.option("--commits", metavar="A..B", help="Check only this commit or range.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown"]),
    default="text",
    help="With markdown, print a description for a pull request.",
)
@json_option
@with_session
def check(session: Session, *, name: str, commits: str | None, form: str, as_json: bool) -> None:
    """Check code against a plan.

    PLAN is a markdown file, a folder of them, or a stored plan's title or id. A file or a folder
    needs no set-up. Without --commits, this compares your branch and working tree with the default
    branch.

    Exits with 0 if nothing is flagged, 1 if something is, and 2 for an error.
    """
    if commits == "":
        raise Invalid("--commits is empty; give a commit or a range, such as main..HEAD")
    checkout = Checkout.around(session.folder)
    if files := _files(name):
        texts = {file.as_posix(): _read(file) for file in files}
        text = limits.plan_text("\n\n".join(texts.values()), "the plan")
        checked = checkout.check(texts if files[1:] else text, commits, files=files)
    else:
        plan = naming.find_plan(session, name)
        asked = {"Id": plan.id, "Revision": plan.revision, "Commits": commits}
        asked = checkout.with_evidence(session.client, "check_build", asked)
        text = plan.text
        checked = from_wire(session.client.call("check_build", asked), answers.WorkCheck)
    if as_json:
        output.say_json(checked)
    elif form == "markdown":
        output.say_exactly(pull_request(text, checked))
    else:
        findings.say(checked)
    sys.exit(bool(checked.flags))


@click.command()
@click.argument("target", metavar="FILE:LINE|COMMIT")
@json_option
@with_session
def why(session: Session, *, target: str, as_json: bool) -> None:
    """Show the plan, step, threads and approval behind a line of code or a commit."""
    found = Checkout.around(session.folder).why(session.client, target)
    if as_json:
        return output.say_json(found)
    for place, reason in enumerate(found.reasons):
        if place:
            output.say()
        _say_reason(reason)
    return (
        None
        if found.reasons
        else output.say(f"No reported build is known to have written {target}.")
    )


def _files(name: str) -> list[Path]:
    """List the markdown files that a name stands for. A stored plan's name stands for none."""
    path = Path(name)
    if path.is_dir() and name:
        inside = (f for f in path.rglob("*") if f.suffix.lower() in _MARKDOWN and f.is_file())
        shown = sorted(f for f in inside if not any(p[0] == "." for p in f.relative_to(path).parts))
        if not shown and "/" in name:
            raise Invalid(f"the folder {name} has no markdown files")
        return shown
    if not path.exists() and path.suffix.lower() in _MARKDOWN:
        raise NotFound(f"there is no file {name}")
    return [path] if name and path.exists() else []


def _read(file: Path) -> str:
    data = file.read_bytes()
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise Invalid(f"{file} is not UTF-8 text: {error}") from None


def _say_reason(reason: answers.CodeReason) -> None:
    output.say(f"{reason.plan.title} ({reason.plan.id}), revision {reason.revision}", bold=True)
    for step in reason.steps:
        file = f" of {step.file}" if step.file else ""
        output.say(f"  Step {step.number}{file}: {output.brief(step.title, 200)}")
    if not reason.steps:
        output.say("  No step of the plan names this file.")
    for flag in reason.flags:
        output.say(f"  Flagged as {flag.kind}: {flag.path}")
    for thread in reason.threads:
        place = f" on “{output.brief(thread.quote)}”" if thread.quote else ""
        output.say(f"  {thread.by}{place}: {output.brief(thread.comment, 200)}")
        if thread.wording:
            output.say(f"    Agreed: {output.brief(thread.wording, 200)}")
    for approval in reason.approvals:
        output.say(f"  Approved by {approval.by}, {approval.at.astimezone():%Y-%m-%d}")
    if not reason.approvals:
        output.say("  That revision was not approved.")
    accepted = "accepted" if reason.accepted else "not accepted"
    output.say(
        f"  Built by {reason.by}, {_MATCHES[reason.match]}; the build is {accepted}.", dim=True
    )
