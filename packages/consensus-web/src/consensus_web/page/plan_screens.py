"""The screens of one plan, and the parts that their scripts ask for."""

from collections import defaultdict
from typing import TypeVar

from flask import Blueprint, Response, request

from consensus_core import Anchor, Forbidden, Invalid, ThreadView, from_wire, to_wire, weight
from consensus_core.rules import limits
from consensus_core.rules.plans import anchors, placing, rounds
from consensus_core.rules.text.alignment import align
from consensus_core.rules.text.edits import Splice, edit_for, source_of
from consensus_core.rules.text.merge import merge
from consensus_core.rules.text.visible import visible
from consensus_core.rules.wire import Json, WireError
from consensus_web.answers import json_response
from consensus_web.gate import caller
from consensus_web.page import markup
from consensus_web.page.frame import Frame
from consensus_web.rest import json_body

T = TypeVar("T")

# Stands for the suggested words in an edit. No plan can hold it.
_GAP = "\0"

routes = Blueprint("plans", __name__)


@routes.get("/plans/<plan_id>")
def plan(plan_id: str) -> str:
    """Show a plan with its threads."""
    frame = Frame()
    whole = frame.client.read_plan(id=plan_id)
    caused = defaultdict(list)
    for revision in frame.client.list_revisions(id=plan_id).revisions:
        caused[revision.thread].append(revision.revision)
    return frame.render(
        "plan.html",
        whole=whole,
        project=frame.project(whole.project.id),
        threads=sorted(whole.threads, key=_place),
        changed=[
            thread
            for thread in whole.threads
            if rounds.shows_change(thread) and frame.can_resolve(whole.project.id, thread)
        ],
        caused=caused,
        last_runs=frame.client.list_runs(plan=plan_id, limit=1).runs if frame.llms else (),
        councils=frame.client.list_consensus_runs(plan=plan_id).runs if frame.llms else (),
        # A page that is being brought up to date says which text it has.
        has_text=request.headers.get("X-Have-Revision") == str(whole.revision),
    )


@routes.get("/plans/<plan_id>/edit")
def editor(plan_id: str) -> str:
    """Show the editor."""
    frame = Frame()
    whole = frame.client.read_plan(id=plan_id)
    if not frame.can("write_text", whole.project.id):
        raise Forbidden("a Watcher reads only")
    return frame.render("editor.html", whole=whole)


@routes.get("/plans/<plan_id>/history")
def history(plan_id: str) -> str:
    """Compare two revisions."""
    frame = Frame()
    start, end = request.args.get("from", type=int), request.args.get("to", type=int)
    return frame.render(
        "history.html",
        whole=frame.client.read_plan(id=plan_id),
        revisions=frame.client.list_revisions(id=plan_id).revisions,
        diff=frame.client.diff(id=plan_id, from_=start, to=end),
    )


@routes.get("/plans/<plan_id>/revisions/<int:number>")
def revision(plan_id: str, number: int) -> str:
    """Show an earlier text, which can be restored."""
    frame = Frame()
    earlier = frame.client.read_revision(id=plan_id, revision=number).revision
    return frame.render("revision.html", whole=frame.client.read_plan(id=plan_id), earlier=earlier)


@routes.get("/parts/plans/<plan_id>/made/<int:number>")
def made(plan_id: str, number: int) -> str:
    """Show what one revision changed, for the card of the thread that caused it."""
    frame = Frame()
    return frame.render("parts/made.html", diff=frame.client.diff(id=plan_id, to=number))


@routes.get("/parts/plans/<plan_id>/since/<int:start>/<int:end>")
def since(plan_id: str, start: int, end: int) -> str:
    """Show the changes between two revisions, each with its place in the later text."""
    frame = Frame()
    diff = frame.client.diff(id=plan_id, from_=start, to=end)
    texts = [frame.client.read_revision(id=plan_id, revision=n).revision.text for n in (start, end)]
    weight.check(texts)
    old, new = map(visible, texts)
    return frame.render(
        "parts/since.html",
        diff=diff,
        placed=placing.placed(diff.changes, align(old, new)),
        utf16=new.utf16,
        whole=frame.client.read_plan(id=plan_id),
    )


@routes.post("/parts/preview")
def preview() -> str:
    """Render a text that is being written."""
    caller().me()
    return markup.render(limits.plan_text(_field(json_body(), "Text", str)))


@routes.post("/parts/plans/<plan_id>/merge")
def merged(plan_id: str) -> Response:
    """Merge a text that is being written with what was saved since its base."""
    whole, body = caller().read_plan(id=plan_id), json_body()
    base, text = (limits.plan_text(_field(body, key, str), key) for key in ("Base", "Text"))
    weight.check(base, whole.text, text)
    result = to_wire(merge(base, whole.text, text))
    return json_response({**result, "Revision": whole.revision, "Current": whole.text})


@routes.post("/parts/plans/<plan_id>/source")
def source(plan_id: str) -> Response:
    """Give a passage's markdown, and what must stand around it in an edit."""
    text = caller().read_plan(id=plan_id).text
    weight.check(text)
    document = visible(text)
    start, end = source_of(
        text, document, anchors.place(document, _field(json_body(), "Anchor", Anchor))
    )
    before, after = edit_for(text, Splice(start, end, _GAP)).new.split(_GAP)
    return json_response({"before": before, "words": text[start:end], "after": after})


def _field(body: Json, key: str, kind: type[T]) -> T:
    limits.check_json(body)
    try:
        return from_wire(body.get(key), kind, path=key)
    except WireError as error:
        raise Invalid.listing(error.problems) from None


def _place(thread: ThreadView) -> tuple[bool, int]:
    """Put threads with no passage first, to be seen; but those whose work is done, last."""
    return (
        thread.span is None and thread.state == "applied",
        thread.span.start if thread.span else -1,
    )
