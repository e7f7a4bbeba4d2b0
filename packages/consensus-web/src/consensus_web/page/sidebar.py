"""The part of the trees that the sidebar shows. See tree.js."""

from collections.abc import Sequence
from urllib.parse import parse_qsl

from flask import request

from consensus_core import Client, answers

_HEADER = "X-Tree"
_MOST_REVEALED = 20
_MOST_DIGITS = 5


def open_tree(
    client: Client, account: str, projects: Sequence[answers.ListedProject], current: str | None
) -> answers.OpenTree:
    """Read what the person has opened, and the path to the current plan.

    A page that is being refreshed says what is open in it. A new one goes by the cookie.
    """
    told = parse_qsl(request.headers.get(_HEADER, request.cookies.get(f"tree-{account}", "")))
    told = [(key, value) for key, value in told if (key + value).isprintable()]
    usual = [*(project.id for project in projects[:1]), *filter(None, [current])]
    folds = dict.fromkeys(usual, "open") | {key: value for key, value in told if key != "reveal"}
    revealed = [value for key, value in told if key == "reveal"][-_MOST_REVEALED:]
    return client.read_tree(
        open=[key for key, value in folds.items() if value != "closed"],
        reveal=[*revealed, *filter(None, [current])],
        rows={key: size for key, value in folds.items() if (size := _size(value))},
    )


def _size(value: str) -> int:
    return int(value) if value.isdecimal() and len(value) <= _MOST_DIGITS else 0
