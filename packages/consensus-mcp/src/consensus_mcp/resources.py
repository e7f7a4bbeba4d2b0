"""Plans, documents and boards, as resources."""

import json
import re
from collections.abc import Collection, Iterator
from urllib.parse import quote, unquote

from consensus_core import Client, Invalid, NotFound
from consensus_core.registry import JSON, Area
from consensus_core.rules.wire import Json
from consensus_mcp.source import Source

_PLANS = "consensus://plans/"
_BOARDS = "consensus://boards/"
_MARKDOWN = "text/markdown"
# Each is an operation, and the key of the list in its answer.
_OF_BOARD = {
    "jobs": ("consensus_list_jobs", "jobs"),
    "ledger": ("consensus_ledger", "entries"),
    "agents": ("agent_list", "agents"),
}


def listed(client: Client, source: Source, areas: Collection[Area]) -> Json:
    """List the plans of the usual project, or with none, all of them; and every board's parts."""
    plans = _plans(client, source) if "plans" in areas else ()
    return {"resources": [*plans, *(_boards(client) if "governance" in areas else ())]}


def templates(areas: Collection[Area]) -> Json:
    """Say how to name any plan, or any board's parts."""
    plan = {"uriTemplate": f"{_PLANS}{{id}}", "name": "plan", "mimeType": _MARKDOWN}
    parts = [
        {"uriTemplate": f"{_BOARDS}{{boardId}}/{part}", "name": part, "mimeType": JSON}
        for part in _OF_BOARD
    ]
    return {"resourceTemplates": [plan] * ("plans" in areas) + parts * ("governance" in areas)}


def read(client: Client, uri: object) -> Json:
    """Give a plan's current markdown, or a list of a board's."""
    try:
        if isinstance(uri, str) and uri.startswith(_PLANS):
            media_type, text = _MARKDOWN, client.read_plan(id=uri.removeprefix(_PLANS)).text
        elif found := re.fullmatch(rf"{_BOARDS}(.+)/({'|'.join(_OF_BOARD)})", str(uri)):
            operation, key = _OF_BOARD[found[2]]
            # The ledger and the agents are shared by all boards.
            only = {"boardId": unquote(found[1])} if key == "jobs" else {}
            media_type, text = (
                JSON,
                json.dumps(client.call(operation, only)[key], ensure_ascii=False),
            )
        else:
            raise NotFound("no such resource")
    except Invalid:
        raise NotFound("no such resource") from None
    return {"contents": [{"uri": uri, "mimeType": media_type, "text": text}]}


def _plans(client: Client, source: Source) -> Iterator[Json]:
    for plan in client.list_plans(project=source.project(make=False)).plans:
        about = {"name": plan.title, "description": plan.state_line, "mimeType": _MARKDOWN}
        yield {"uri": _PLANS + plan.id, **about}


def _boards(client: Client) -> Iterator[Json]:
    for board in client.board_list().boards:
        for part in _OF_BOARD:
            uri = f"{_BOARDS}{quote(board.id, safe='')}/{part}"
            yield {"uri": uri, "name": f"{board.id}: {part}", "mimeType": JSON}
