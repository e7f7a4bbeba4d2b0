"""Being told on the command line: mentions, and a project's webhook."""

import click

from consensus_tui.shared import output
from consensus_tui.shared.naming import find_plan, find_thread, plan_argument, thread_argument
from consensus_tui.shared.session import Session, json_option, with_session


@click.command("clear-mention")
@plan_argument
@thread_argument
@with_session
def clear_mention(session: Session, *, name: str, which: str) -> None:
    """Take a thread that mentions you out of your inbox, without replying."""
    plan = find_plan(session, name)
    thread = session.client.clear_mention(id=plan.id, thread=find_thread(plan, which).id).thread
    output.say(
        "It is still your turn there." if thread.waiting_on_me else "It is not in your inbox."
    )


@click.command()
@click.argument("destination", required=False)
@click.option("--off", is_flag=True, help="Stop sending, and drop the undelivered messages.")
@json_option
@with_session
def webhook(session: Session, *, destination: str | None, off: bool, as_json: bool) -> None:
    """Show or choose the destination that gets this project's notifications."""
    if destination and off:
        raise click.UsageError("Give a DESTINATION or --off, not both.")
    if (project := session.known_project()) is None:
        raise click.UsageError("This folder has no project. Name one with --project.")
    if destination or off:
        found = session.client.set_webhook(project=project, destination=destination)
    else:
        found = session.client.read_webhook(project=project)
    if as_json:
        return output.say_json(found)
    output.say(f"Notifications go to {found.destination or 'no webhook'}.")
    if found.failure:
        output.say(found.failure.sentence)
    return output.say(
        f"Destinations that this project may use: {', '.join(found.choices) or 'none'}"
    )
