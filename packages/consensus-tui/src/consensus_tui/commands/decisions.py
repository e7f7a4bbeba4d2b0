"""The command that prints what a project has decided."""

from textwrap import indent

import click

from consensus_core import Invalid, answers
from consensus_tui.shared import changes, output
from consensus_tui.shared.session import Session, json_option, offset_option, with_session


@click.command()
@click.option("--limit", type=int, default=100, show_default=True, help="The most results to list.")
@offset_option
@json_option
@with_session
def decisions(session: Session, *, limit: int, offset: int, as_json: bool) -> None:
    """List what this project has decided, with the wording that was agreed. The latest is first."""
    found = session.client.decisions(project=_project(session), limit=limit, offset=offset)
    if as_json:
        return output.say_json(found)
    for each in found.decisions:
        _say_decision(each)
    for noted in found.sign_offs:
        given = noted.sign_off
        output.say(f"{noted.plan.title}: {given.speaker} {changes.judged(given)}", bold=True)
        output.say(f"{indent(given.note, '  ')}\n")
    output.mention_more("--offset", found.next_offset)
    return None if found.decisions or found.sign_offs else output.say("Nothing is decided yet.")


def _project(session: Session) -> str:
    if project := session.known_project():
        return project
    projects = session.client.list_projects().projects
    if len(projects) != 1:
        raise Invalid("give --project", candidates=[each.name for each in projects])
    return projects[0].id


def _say_decision(decision: answers.Decision) -> None:
    place = f"“{output.brief(decision.quote)}”" if decision.quote else "the whole plan"
    output.say(f"{decision.plan.title}: {place}", bold=True)
    waits = " · not applied yet" * (decision.state != "applied")
    output.say(f"  {decision.by}, {decision.at.astimezone():%Y-%m-%d %H:%M}{waits}", dim=True)
    parts = {
        "Comment": decision.comment,
        "Last reply": decision.agreed * (decision.agreed != decision.comment),
        "Outcome": decision.outcome,
        "Agreed wording": decision.wording,
    }
    for name, text in parts.items():
        if text:
            output.say(f"  {name}: {indent(text, '    ').lstrip()}")
    # Words that were only added are all in the wording above.
    if any(each.op == "removed" for each in decision.shown):
        output.say_words(decision.shown, "    ")
    if decision.undone:
        output.say(f"  {changes.UNDONE}", bold=True)
    output.say()
