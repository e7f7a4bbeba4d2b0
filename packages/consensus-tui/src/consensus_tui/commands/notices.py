"""Being told on the command line: watching the inbox, mentions, and a project's webhook."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import click

from consensus_core import Unavailable, answers, to_wire
from consensus_tui.shared import alerts, output
from consensus_tui.shared.naming import find_plan, find_thread, plan_argument, thread_argument
from consensus_tui.shared.session import Session, json_option, with_session

_RETRY_SECONDS = 1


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


def watch(
    session: Session, project: str | None, first: Callable[[], None], *, as_json: bool
) -> None:
    """Do something `first`, then print a line for each thing that starts to wait, until Ctrl-C."""
    start = session.client.notices(project=project)
    first()
    output.mention("Watching for more. Ctrl-C stops.")
    with suppress(KeyboardInterrupt):
        for new in _arrivals(session, project, start):
            address = (
                session.home.address(session.server) if session.server else session.home.server()
            )
            for each in new:
                link = f"  {address}{each.path}" if address else ""
                line = f"{time.strftime('%H:%M')}  {each.title}: {each.why}{link}"
                output.say(json.dumps(to_wire(each)) if as_json else " ".join(line.splitlines()))
            if output.is_watched():
                sys.stderr.write(alerts.alert(new))
                sys.stderr.flush()


def _arrivals(
    session: Session, project: str | None, last: answers.Notices
) -> Iterator[tuple[answers.Notice, ...]]:
    """Follow the events. While the server is away, keep trying, and then catch up."""
    client, is_lost = session.client, False
    while True:
        try:
            with client.events(last.cursor) as stream:
                if is_lost:
                    output.mention("The server is back.")
                is_lost = False
                for event in stream:
                    if not event.progress and event.position > int(last.cursor):
                        last = client.notices(after=last.cursor, known=last.known, project=project)
                        yield from filter(None, [last.new])
        except Unavailable as failure:
            if not is_lost:
                output.mention(f"Trying again: {failure.message}")
            is_lost = True
        time.sleep(_RETRY_SECONDS)
        if not session.server and session.home.server():  # it may be back on another port
            client = session.reconnect()
