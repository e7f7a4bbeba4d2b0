"""The screens of one plan, and the parts that their scripts ask for."""

from collections import defaultdict
from typing import TypeVar

from flask import Blueprint, Response, request

from consensus_core import (
    Anchor,
    Forbidden,
    Invalid,
    NotFound,
    ThreadView,
    answers,
    from_wire,
    offload,
    to_wire,
)
from consensus_core.rules import limits
from consensus_core.rules.plans import anchors, rounds, sets, stages
from consensus_core.rules.plans.remaining import Remaining
from consensus_core.rules.plans.reviewers import Team
from consensus_core.rules.text.edits import Splice, edit_for, source_of
from consensus_core.rules.text.merge import merge
from consensus_core.rules.text.visible import visible
from consensus_core.rules.text.word_diff import word_diff
from consensus_core.rules.wire import Json, WireError
from consensus_web.answers import json_response
from consensus_web.page import helpers, markup, review
from consensus_web.page.frame import Frame
from consensus_web.page.links import Links
from consensus_web.page.sets import ShownSet
from consensus_web.request_checks import caller
from consensus_web.rest import json_body

T = TypeVar("T")

# Stands for the suggested words in an edit. No plan can hold it.
_GAP = "\0"
# How many characters a conflict shows on each side of the words that clash.
_AROUND_CLASH = 16

routes = Blueprint("plans", __name__)


@routes.get("/plans/<plan_id>")
def plan(plan_id: str) -> str:
    """Show a plan with its threads."""
    frame = Frame()
    whole = frame.client.read_plan(id=plan_id)
    caused = defaultdict(list)
    revisions = frame.client.list_revisions(id=plan_id).revisions
    for revision in revisions:
        caused[revision.thread].append(revision.revision)
    # A page that is being brought up to date says which text it has. A file's text is sent
    # anyway, because where its links lead depends on the other files of its set.
    has_text = request.headers.get("X-Have-Revision") == str(whole.revision) and not whole.set
    shown_set, unreviewed = ShownSet.of(frame, whole), review.unreviewed(frame.client, whole)
    since = shown_set if shown_set and whole.plan.files else unreviewed
    # The review and the verdict of a file are those of its set.
    judged = shown_set.listing.plan if shown_set and whole.set else whole.plan
    project = frame.project(whole.project.id)
    return frame.render(
        "plan.html",
        judged=judged,
        awaited=Team(frame.users, project.roles).awaited(review.with_reviewers(judged)),
        shown_set=shown_set,
        since=since,
        remaining=Remaining.of(frame.all_threads(whole), since.changes, whole.me.speaker),
        latest_log=_latest_log(frame, whole) if judged.stage in stages.WITH_BUILD else None,
        links=None
        if has_text
        else Links(frame.client.link_targets(id=plan_id, revision=whole.revision)),
        whole=whole,
        project=project,
        threads=sorted(whole.threads, key=_place),
        changed=[
            thread
            for thread in frame.all_threads(whole)
            if rounds.shows_change(thread) and frame.can_resolve(whole.project.id, thread)
        ],
        caused=caused,
        unreviewed=unreviewed,
        revised=revisions[-1].at,
        last_runs=frame.client.list_runs(plan=plan_id, limit=1).runs if frame.llms else (),
        councils=frame.client.list_consensus_runs(plan=plan_id).runs if frame.llms else (),
        has_text=has_text,
    )


@routes.get("/plans/<plan_id>/edit")
def editor(plan_id: str) -> str:
    """Show the editor."""
    frame = Frame()
    whole = frame.client.read_plan(id=plan_id)
    if not frame.can("write_text", whole.project.id):
        raise Forbidden("a Watcher reads only")
    sets.check_not_lead(whole.plan)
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
    whole, links = frame.client.read_plan(id=plan_id), Links.of(frame.client, plan_id, earlier)
    return frame.render("revision.html", whole=whole, earlier=earlier, links=links)


@routes.get("/parts/plans/<plan_id>/made/<int:number>")
def made(plan_id: str, number: int) -> str:
    """Show what one revision changed, for an apply that did not keep its own wording."""
    frame = Frame()
    diff = frame.client.diff(id=plan_id, to=number)
    return frame.render("parts/made.html", diff=diff, plan_id=plan_id)


@routes.get("/parts/plans/<plan_id>/related/<thread_id>")
def related(plan_id: str, thread_id: str) -> str:
    """Show the changes that bear on a thread, for its card in the inbox."""
    frame = Frame()
    whole = frame.client.read_plan(id=plan_id)
    thread = next((each for each in whole.threads if each.id == thread_id), None)
    if thread is None:
        raise NotFound("no such thread")
    changes = review.unreviewed(frame.client, whole).changes
    return frame.render("parts/related.html", thread=thread, changes=changes, plan_id=plan_id)


@routes.post("/parts/preview")
def preview() -> str:
    """Render a text that is being written."""
    caller().me()
    plan_id = request.args.get("plan")
    links = Links(caller().link_targets(id=plan_id)) if plan_id else Links()
    return markup.render(limits.plan_text(_field(json_body(), "Text", str)), links)


@routes.post("/parts/plans/<plan_id>/merge")
def merged(plan_id: str) -> Response:
    """Merge a text that is being written with what was saved since its base."""
    whole, body = caller().read_plan(id=plan_id), json_body()
    base, text = (limits.plan_text(_field(body, key, str), key) for key in ("Base", "Text"))
    offload.check(base, whole.text, text)
    result = merge(base, whole.text, text)
    diffs = (word_diff(each.current.rstrip(), each.yours.rstrip()) for each in result.conflicts)
    clashes = [[*map(to_wire, helpers.shortened(diff, _AROUND_CLASH))] for diff in diffs]
    return json_response(
        {**to_wire(result), "Clashes": clashes, "Revision": whole.revision, "Current": whole.text}
    )


@routes.post("/parts/plans/<plan_id>/source")
def source(plan_id: str) -> Response:
    """Give a passage's markdown, and what must stand around it in an edit."""
    text = caller().read_plan(id=plan_id).text
    offload.check(text)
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


def _latest_log(frame: Frame, whole: answers.WholePlan) -> tuple[str, ThreadView] | None:
    """Find the latest build of a plan or its set, and the id of the plan that it is on."""
    lead = frame.client.read_plan(id=whole.set.id) if whole.set else whole
    parts = (lead, *frame.files(lead).values())
    logs = [(each.id, thread) for each in parts for thread in each.threads if thread.build]
    return max(logs, key=lambda found: found[1].created, default=None)


def _place(thread: ThreadView) -> tuple[bool, int]:
    """Put threads with no passage first, to be seen; but those whose work is done, last."""
    return (
        thread.span is None and thread.state == "applied",
        thread.span.start if thread.span else -1,
    )
