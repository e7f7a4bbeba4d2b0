"""The inbox on the command line: listing it, and watching it."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import click

from consensus_core import Unavailable, answers, to_wire
from consensus_tui.shared import alerts, hints, output, presence
from consensus_tui.shared.seen import Seen
from consensus_tui.shared.session import Session, all_option, json_option, with_session

_RETRY_SECONDS = 1


@click.command()
@all_option
@click.option("--watch", is_flag=True, help="Keep running, and print each new item.")
@json_option
@with_session
def waiting(session: Session, *, everywhere: bool, watch: bool, as_json: bool) -> None:
    """List what waits on you, and why."""
    project = None if everywhere else session.known_project()
    listing = partial(_list_waiting, session, project, everywhere=everywhere, as_json=as_json)
    if watch:
        # Every line of JSON is then one notice.
        _watch(session, project, (lambda: None) if as_json else listing, as_json=as_json)
    else:
        listing()


def _list_waiting(
    session: Session, project: str | None, *, everywhere: bool, as_json: bool
) -> None:
    inbox = session.client.waiting(project=project, own=bool(session.service) and not everywhere)
    for each in inbox.waiting:
        Seen(session, each.plan.id).add([each.thread])
    if as_json:
        return output.say_json(inbox)
    reviews = [
        (each.plan.title, "", each.why, "", presence.source(each.working_copy, each.listening))
        for each in inbox.reviews
    ]
    reviews += [
        (
            each.plan.title,
            "",
            each.why,
            output.brief(each.sign_off.note),
            presence.source(each.working_copy),
        )
        for each in inbox.sent_back
    ]
    threads = [
        (
            each.name,
            each.thread.id,
            each.why,
            output.brief(each.thread.replies[-1].text),
            presence.source(each.working_copy),
        )
        for each in inbox.waiting
    ]
    held = [
        ("", each.approval.run_id, each.why, output.brief(each.approval.reason), "")
        for each in inbox.approvals
    ]
    rows, headings = held + reviews + threads, ["Plan", "Thread", "Why", "Last word"]
    headings += ["From"] if any(row[-1] for row in rows) else []
    nothing = f"Nothing waits on you{' in this project' if project else ''}."
    output.table(headings, [row[: len(headings)] for row in rows], empty=nothing)
    for warning in inbox.approval_warnings:
        output.mention(f"{warning.why}. {warning.approval.notice}")
    for failure in inbox.webhook_failures:
        output.mention(failure.sentence)
    for pause in inbox.auto_answer_pauses:
        output.mention(pause.sentence)
    return output.mention(f"To decide: {hints.command('consensus approve ID')}") if held else None


def _watch(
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
    session: Session, project: str | None, last: "answers.Notices"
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
