"""What governance's operations share: reaching a board, and writing to the audit."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, TypeAlias

import attrs

from consensus_core.call import Call
from consensus_core.registry import About, operation
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right, Roles, allows, check_project_right
from consensus_core.rules.errors import Forbidden, Invalid, NotFound
from consensus_core.rules.events import Event
from consensus_core.rules.governance import agents, audit
from consensus_core.rules.governance.agents import Agent
from consensus_core.rules.governance.audit import AuditEvent
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.ledger import LedgerEntry, Move
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.wire import Json, to_wire

BoardId: TypeAlias = Annotated[str, About("the board; it is made on first use")]
OnlyBoard: TypeAlias = Annotated[str | None, About("only on this board")]
ForNewBoard: TypeAlias = Annotated[
    str | None, About("for a new board, the project whose roles it follows")
]
AsAgent: TypeAlias = Annotated[str | None, About("the agent to act as; by default you")]
Wait: TypeAlias = Annotated[float, About("the most seconds to wait")]

governing = partial(operation, area="governance")


def board(call: Call, board_id: str, right: Right | None = None) -> Board:
    """Load a board, if the caller has the operation's right in its project."""
    if (found := call.db.governance.boards.get(board_id)) is None:
        raise NotFound("no such board")
    if not call.caller.reaches(found.project):
        raise Forbidden("a workflow stays inside its own project")
    # A board outlives its project, since the audit does. It is then the server's owner's.
    project = call.db.projects.get(found.project)
    check_project_right(call.caller, right or call.right, project.roles if project else Roles())
    return found


def board_for_use(call: Call, board_id: str, project: str | None) -> Board:
    """Load a board, making it if it is new."""
    board_id = limits.label(board_id, "boardId")
    if call.db.governance.boards.get(board_id) is None:
        home = _home(call, project, board_id)
        call.db.governance.boards.save(Board(id=board_id, project=home.id))
    return board(call, board_id)


def usual_board(call: Call, name: str, project: str | None) -> Board:
    """Load the board for a call that names none. Each project has its own."""
    home, taken = _home(call, project, name), call.db.governance.boards.get(name)
    is_anothers = taken and taken.project != home.id
    return board_for_use(call, f"{name}-{home.id}" if is_anothers else name, home.id)


def boards(call: Call, only: str | None = None) -> list[Board]:
    """List the boards that the caller may read; or of them, the one that they name."""
    readable = {project.id for project in call.projects()}
    sees_all = call.caller.owns_server and call.caller.within is None
    listed = (each for each in call.db.governance.boards.all() if only in (None, each.id))
    return [each for each in listed if sees_all or each.project in readable]


def board_ids(call: Call, only: str | None = None) -> list[str]:
    """List the ids of those boards."""
    return [each.id for each in boards(call, only)]


def registered(call: Call, names: Iterable[str | None]) -> list[Agent]:
    """Find the agents that have some ids."""
    return list(filter(None, map(call.db.governance.agents.get, filter(None, names))))


def holder(call: Call, named: str | None = None) -> str:
    """Find the agent that a call acts as, unless that or the caller is suspended."""
    name = agents.holder(call.caller, call.credentials, named)
    known = registered(call, [name, *agents.aliases(call.caller, call.credentials)])
    if why := agents.objection(known):
        raise Forbidden(why)
    return name


def asker(call: Call) -> str:
    """Give the account that a call comes from in the end: for a workflow, who started its run."""
    mandate = call.credentials.mandate
    return mandate.starter if mandate else call.caller.account.id


def note(
    call: Call,
    on: Board | None,
    kind: str,
    details: Json,
    *,
    agent: str | None = None,
    job: str | None = None,
) -> None:
    """Add an event to the audit. Only what concerns people stirs every screen."""
    event = AuditEvent(
        id=call.new_id("evt"),
        at=call.now,
        type=kind,
        by=call.caller.speaker,
        details=({"boardId": on.id} if on else {}) | to_wire(details),
        job_id=job,
        actor_agent_id=agent,
    )
    log, asks = call.db.governance.audit, kind.startswith("HITL_")
    log.append(audit.linked(event, log.head()))
    stir = Event(kind="approval" if asks else "board", progress=bool(on) and not asks)
    call.db.events.append(attrs.evolve(stir, board=on.id, audience=on.project) if on else stir)


def pay(call: Call, on: Board, moves: Iterable[Move], job: str | None = None) -> None:
    """Make the ledger's entries for some moves."""
    for move in (each for each in moves if each.amount):
        entry = LedgerEntry(
            id=call.new_id("led"),
            at=call.now,
            type=move.type,
            agent_id=move.agent,
            amount=move.amount,
            board_id=on.id,
            job_id=job,
            reason=move.reason,
        )
        call.db.governance.ledger.add(entry)


def _home(call: Call, project: str | None, board_id: str) -> Project:
    """Choose a new board's project: the one given, or of its name, or the caller's only one."""
    if project:
        return call.project(project)
    mine = [
        each
        for each in call.projects()
        if allows(call.right, each.roles.of(call.caller), administrator=False, owner=False)
    ]
    if not mine:
        raise Forbidden(f"this is for {call.right.value}")
    named = [each for each in mine if board_id.lower() in (each.id, each.name.lower())]
    if not (named or call.caller.owns_server or len(mine) == 1):
        raise Invalid("project is required for a new board, since you have several")
    return (named or mine)[0]
