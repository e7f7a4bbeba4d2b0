"""The rows of the search dialog."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from flask import Blueprint, request

from consensus_core.rules import limits
from consensus_web.page.frame import Frame

_LATEST = 8
_FOUND = 20

routes = Blueprint("search", __name__)


class Row(NamedTuple):
    """A plan, or one of its threads."""

    plan: str
    title: str
    project: str
    icon: str
    thread: str | None = None
    snippet: str = ""
    archived: bool = False


@routes.get("/parts/search")
def search() -> str:
    """List a part of what some text finds; or with no text, of the latest plans."""
    frame, text = Frame(), request.args.get("text", "").strip()
    start = request.args.get("start", 0, type=int)
    limits.check_range(start, 0, limits.OFFSET, "start")
    end = start + (_FOUND if text or start else _LATEST)
    rows = list(islice(_rows(frame, text, min(end + 1, limits.RESULTS)), end + 1))
    return frame.render(
        "parts/search.html", rows=rows[start:end], has_more=len(rows) > end, text=text, start=start
    )


def _rows(frame: Frame, text: str, batch: int) -> Iterator[Row]:
    """Give the plans whose titles hold some text, then whatever else has its words."""
    titled = {plan.id: plan for plan in frame.readable_plans(text, batch)}
    for plan in titled.values():
        yield Row(plan.id, plan.title, frame.project(plan.project).name, plan.kind)
    offset = 0 if text else None
    while offset is not None:
        found = frame.client.search(text=text, limit=batch, offset=offset)
        for hit in (each for each in found.results if each.thread or each.plan.id not in titled):
            names = (hit.plan.id, hit.plan.title, hit.project.name)
            yield Row(*names, "search", hit.thread, hit.snippet, hit.archived)
        offset = found.next_offset
