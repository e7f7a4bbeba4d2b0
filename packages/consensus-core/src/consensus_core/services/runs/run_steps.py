"""The changes to a run's record that both its operations and its engine make."""

from datetime import timedelta
from typing import NamedTuple

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.access import accounts, tokens
from consensus_core.rules.access.tokens import Grant, Token
from consensus_core.rules.events import Event
from consensus_core.rules.runs import auto_answers, connections, queue, tasks
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.runs import Run, Status
from consensus_core.services.runs import auto_answering


class Claim(NamedTuple):
    """A run that this process has taken up, its token, its connection, and all the connections."""

    run: Run
    token: str
    connection: Connection
    connections: list[Connection]


def save(call: Call, run: Run, *, progress: bool = False) -> None:
    """Save a run, and say so."""
    call.db.runs.save(run)
    announce(call, run, progress=progress)


def announce(call: Call, run: Run, *, progress: bool = False) -> None:
    """Log a change to a run."""
    event = Event(kind="run", run=run.id, llm=run.llm.id, status=run.status, progress=progress)
    call.log(attrs.evolve(event, audience=run.project.id))


def claim(call: Call, run_id: str) -> Claim | None:
    """Take up a run if its turn has come, and give it a token."""
    run = next((each for each in queue.due(call.db.runs.live()) if each.id == run_id), None)
    if run is None:
        return None
    run = run.begun(call.now)
    task = auto_answers.TASK if run.posts else tasks.lookup(call.tasks, run.task.id)
    connection = connections.lookup(call.connections, run.llm.id)
    if not (task and connection and accounts.lookup(call.accounts, run.account)):
        end(call, run, "failed", "its task, its connection or the account that pressed it is gone")
        return None
    if task.writes != run.writes:
        end(call, run, "failed", "what its task may write was changed while it waited")
        return None
    secret = call.world.new_secret()
    grant = Grant(
        run=run.id,
        project=run.project.id,
        service=connection.name,
        writes=run.writes,
        only_comments=task.only_comments,
        posts=run.posts,
    )
    token = Token(
        digest=tokens.digest(secret),
        account=run.account,
        kind="run",
        name=run.token,
        created=call.now,
        # It goes when the run ends. This is for a crash that nobody comes back from.
        expires=call.now + timedelta(seconds=connection.timeout + 1),
        grant=grant,
    )
    call.db.accounts.save_token(token)
    save(call, run := attrs.evolve(run, claimed=True, digest=token.digest))
    return Claim(run, secret, connection, call.connections)


def end(call: Call, run: Run, status: Status, error: str | None = None) -> None:
    """End a run, and its token with it."""
    call.db.accounts.delete_tokens([run.digest] if run.digest else [])
    save(call, run.over(status, call.now, error))
    if not run.claimed:  # until its process lets go, it may spend more
        auto_answering.charge(call, run)
