"""The screen of a build, the lines that it loads later, and the dialog that accepts it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, render_template, request

from consensus_core import Conflict, NotFound, answers
from consensus_core.rules.builds.descriptions import EVIDENCE, meaning
from consensus_web.page import build_layout, code_lines
from consensus_web.page.build_layout import Preview
from consensus_web.page.code_lines import Row
from consensus_web.page.frame import Frame
from consensus_web.request_checks import caller

_LINE_KINDS = {"+": "added", "-": "removed", "@": "place"}

routes = Blueprint("builds", __name__)


class Shown(NamedTuple):
    """Some changed files, or the reason why they cannot be shown."""

    files: list[Preview]
    trouble: str | None = None


@routes.get("/plans/<plan_id>/builds/<thread_id>")
def build(plan_id: str, thread_id: str) -> str:
    """Show a round of a build: its flags, its diff by step, and its threads."""
    frame = Frame()
    whole, review = frame.client.read_plan(id=plan_id), _asked_for(plan_id, thread_id)
    logs = [each.id for each in whole.threads if each.build]
    has_leftovers = any(each.kind == "leftovers" for each in review.warnings)
    old_diff, old_files = (None, None) if review.round else _from_folder(plan_id, review.thread.id)
    return frame.render(
        "build.html",
        whole=whole,
        review=review,
        layout=build_layout.Layout(review),
        newest_log=logs[-1],
        left=leftovers(plan_id) if has_leftovers else None,
        old_diff=old_diff,
        old_files=old_files,
        meaning=meaning,
        evidence=EVIDENCE,
    )


@routes.get("/parts/plans/<plan_id>/builds/<thread_id>/<file_id>/<int:index>")
def piece(plan_id: str, thread_id: str, file_id: str, index: int) -> str:
    """Show some lines of a file that came folded."""
    review = _asked_for(plan_id, thread_id)
    file = next((f for f in review.files if build_layout.element_id(f.path) == file_id), None)
    if file is None or index >= len(pieces := code_lines.pieces(file)):
        raise NotFound("the build has no such lines")
    changed = build_layout.changed_lines(review) if "since" in request.args else {}
    return render_template(
        "builds/piece.html",
        rows=pieces[index],
        path=file.path,
        changed=changed.get(file.path, ()),
        writable="writable" in request.args,
    )


@routes.get("/dialogs/plans/<plan_id>/builds/<thread_id>/accept")
def accept(plan_id: str, thread_id: str) -> str:
    """Ask whether to accept a build, and show what is still open in it."""
    frame = Frame()
    return frame.render(
        "builds/accept.html",
        review=frame.client.read_build(id=plan_id, thread=thread_id),
        project=frame.project(frame.client.read_plan(id=plan_id).project.id),
        meaning=meaning,
    )


def leftovers(plan_id: str) -> Shown:
    """Read what the runs on a plan left in its folder when they stopped."""
    try:
        return Shown(build_layout.previews(caller().list_leftovers(id=plan_id).files))
    except Conflict as refusal:
        return Shown([], refusal.message)


def _asked_for(plan_id: str, thread_id: str) -> answers.BuildReview:
    number, since = (request.args.get(name, type=int) for name in ("round", "since"))
    return caller().read_build(id=plan_id, thread=thread_id, round=number, since=since)


def _from_folder(plan_id: str, log_id: str) -> tuple[answers.BuildDiff | None, Shown]:
    """Read the diff of a log from 0.1.0, which stored none."""
    try:
        diff = caller().build_diff(id=plan_id, thread=log_id)
    except Conflict as refusal:
        return None, Shown([], refusal.message)
    return diff, Shown(list(_files(diff.text)))


def _files(patch: str) -> Iterator[Preview]:
    for part in re.split(r"^diff --git ", patch, flags=re.MULTILINE)[1:]:
        head, mark, hunks = part.partition("\n@@")
        names, *remarks = head.splitlines()
        rows = [Row("place", x) for x in remarks if not x.startswith(("index ", "--- ", "+++ "))]
        for line in (mark + hunks).strip("\n").split("\n") if mark else ():
            kind = _LINE_KINDS.get(line[:1], "same")
            rows.append(Row(kind, line if kind == "place" else line[1:]))
        # With no renames, the line is the same name twice.
        yield Preview(names[len(names) // 2 + 1 :].strip('"').removeprefix("b/"), "", rows, 0)
