"""Loading boards and workflows, with a check of the caller's right."""

from collections.abc import Iterable

from consensus_core.kernel.call import Call
from consensus_core.rules.access.roles import Right, Roles
from consensus_core.rules.errors import Forbidden, Invalid, NotFound
from consensus_core.rules.governance import refusals
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.plans.projects import Project


def board(call: Call, board_id: str, right: Right | None = None) -> Board:
    """Load a board, if the caller has the operation's right in its project."""
    if (found := call.db.governance.boards.get(board_id)) is None:
        raise NotFound("no such board")
    if not call.caller.reaches(found.project):
        raise Forbidden("a workflow stays inside its own project")
    # A board outlives its project, since the audit does. It is then the server's owner's.
    project = call.db.projects.get(found.project)
    call.check(project.roles if project else Roles(), right)
    return found


def board_for_use(call: Call, board_id: str, project: str | None) -> Board:
    """Load a board, making it if it is new."""
    board_id = refusals.label(board_id, "boardId", "a board's name")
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
    if only is None:
        return _readable(call, call.db.governance.boards.all())
    return among(call, [only])


def among(call: Call, named: Iterable[str]) -> list[Board]:
    """Load those of some boards that the caller may read."""
    return _readable(call, filter(None, map(call.db.governance.boards.get, named)))


def board_ids(call: Call, only: str | None = None) -> list[str]:
    """List the ids of those boards. No board is loaded but the one that is named."""
    if only is None:
        return call.db.governance.boards.keys(_readable_projects(call))
    return [each.id for each in boards(call, only)]


def _readable(call: Call, found: Iterable[Board]) -> list[Board]:
    projects = _readable_projects(call)
    return [each for each in found if projects is None or each.project in projects]


def _readable_projects(call: Call) -> set[str] | None:
    """Give the projects whose boards the caller may read. None is for all, even deleted ones."""
    readable = {project.id for project in call.projects()}
    return None if call.caller.owns_server and call.caller.within is None else readable


def _home(call: Call, project: str | None, board_id: str) -> Project:
    """Choose a new board's project: the one given, or of its name, or the caller's only one."""
    if project:
        return call.project(project)
    mine = [each for each in call.projects() if each.roles.grants(call.caller.account, call.right)]
    if not mine:
        raise Forbidden(f"this is for {call.right.value}")
    named = [each for each in mine if board_id.lower() in (each.id, each.name.lower())]
    if not (named or call.caller.owns_server or len(mine) == 1):
        raise Invalid(
            "project is required for a new board, since you have several",
            plain="choose a project for the new board",
        )
    return (named or mine)[0]
