"""A guard as a command, for CI and git hooks."""

import json
import subprocess
import sys
from collections.abc import Sequence
from typing import BinaryIO

import click

from consensus_core import Action, Invalid, answers, to_wire
from consensus_core.rules import limits
from consensus_core.rules.governance import payloads
from consensus_core.rules.governance.domains import DOMAINS
from consensus_core.rules.wire import Json
from consensus_tui.shared import hints, output
from consensus_tui.shared.session import Session, governance_options, json_option, with_session

# 2 is for a command that could not do its work.
STATUSES = {"ALLOW": 0, "BLOCK": 1, "REWRITE": 3, "REQUIRE_HUMAN": 4}
# Where a text that is not JSON goes in the payload.
_TEXT_KEYS = {
    "code_merge": "diff",
    "publish": "content",
    "send_email": "body",
    "support_reply": "replyText",
}
# Whatever the user's git is set to show, every added line must come out as it is.
_GIT_DIFF = (
    "git", "-c", "core.quotePath=false", "diff", "--no-color", "--no-ext-diff", "--no-textconv",
    "--no-relative", "--src-prefix=a/", "--dst-prefix=b/",
)  # fmt: skip


@click.command()
@click.argument("action_type", metavar="TYPE")
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--staged", is_flag=True, help="Judge what git has staged.")
@click.option(
    "--diff", "revisions", metavar="REVISIONS", help="Judge a git diff, such as main...HEAD."
)
@click.option(
    "--set", "fields", metavar="KEY=VALUE", multiple=True, help="Add a field to the payload."
)
@click.option("--board", help="The board whose policy applies. Default: the project's.")
@click.option("--run", "run_id", help="An id for the approval. Use it again to get the answer.")
@click.option("--wait", is_flag=True, help="If the action is held, wait for people's answer.")
@json_option
@governance_options
@with_session
def guard(
    session: Session,
    *,
    action_type: str,
    file: BinaryIO | None,
    staged: bool,
    revisions: str | None,
    fields: Sequence[str],
    board: str | None,
    run_id: str | None,
    wait: bool,
    as_json: bool,
) -> None:
    """Ask a guard whether an action may go ahead.

    TYPE is the type of action, such as code_merge or deployment. The action is a JSON payload, a
    diff or a text, in FILE or on stdin.

    Exits with 0 for ALLOW, 1 for BLOCK, 3 for REWRITE, 4 while it is held for people, and 2 for an
    error.
    """
    if staged or revisions:
        if action_type in DOMAINS.keys() - {"code_merge"}:
            raise Invalid(f"{action_type} reads no diff; use code_merge")
        payload: Json = {"diff": _git_diff(revisions, staged=staged)}
    else:
        is_given = file or not (fields or sys.stdin.isatty())
        payload = _read(file or sys.stdin.buffer, action_type) if is_given else {}
    if not all("=" in each for each in fields) or not (payload or fields):
        raise Invalid(
            "give a payload: in FILE or on stdin, by --staged or --diff, or --set KEY=VALUE"
        )
    action = Action(type=action_type, payload=payload | dict(each.split("=", 1) for each in fields))
    client, project = session.client, session.project()
    board = board or project or "default"
    # The same change finds its earlier approval, so that a commit can be tried again.
    run_id = run_id or f"guard-{payloads.digest(Action(type=board, payload=to_wire(action)))[:12]}"
    result = client.guard_evaluate(board_id=board, action=action, run_id=run_id, project=project)
    if result.hitl and result.hitl.notice:
        output.mention(result.hitl.notice)
    if wait and result.hitl:
        output.mention(f"Waiting for people. {hints.to_approve(run_id)}")
        while client.approval_wait(run_id=run_id).decision == "REQUIRE_HUMAN":
            pass
        result = client.guard_evaluate(board_id=board, action=action, run_id=run_id)
    output.say_json(result) if as_json else _say(result)
    sys.exit(STATUSES[result.decision])


def _say(result: answers.GuardResult) -> None:
    output.say(f"{result.decision}: {result.reason}", bold=True)
    found = [finding for vote in result.votes for finding in vote.findings]
    for finding in found if found[1:] else ():
        output.say(f"  {finding.where}: {finding.what}")
    if result.hitl:
        output.mention(hints.to_approve(result.run_id or "ID"))
    elif result.reason.startswith("Time ran out"):
        output.mention("To ask again, give a new --run.")


def _read(file: BinaryIO, action_type: str) -> Json:
    data = file.read(limits.BODY_BYTES + 1)
    limits.check_length(len(data), limits.BODY_BYTES, "the payload")
    # Mis-read text would hide a secret, so the encodings that JSON may have are all understood.
    text = limits.storable(data.decode(json.detect_encoding(data), errors="replace"))
    if action_type in _TEXT_KEYS and not text.lstrip().startswith("{"):
        return {_TEXT_KEYS[action_type]: text}
    if not isinstance(payload := limits.parse_json(data, "the payload"), dict):
        raise Invalid("the payload must be a JSON object")
    limits.check_json(payload)
    return payload


def _git_diff(revisions: str | None, *, staged: bool) -> str:
    chosen = ["--cached"] * staged + ["--end-of-options", *(revisions or "").split(), "--"]
    ended = subprocess.run([*_GIT_DIFF, *chosen], capture_output=True, check=False)  # noqa: S603
    if ended.returncode:
        raise Invalid(f"git diff failed: {ended.stderr.decode(errors='replace').splitlines()[0]}")
    return limits.storable(ended.stdout.decode(errors="replace"))
