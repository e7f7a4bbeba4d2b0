"""What a model is shown: no more than it needs, and after a refusal, what to do next."""

from collections.abc import Mapping
from typing import Any

from consensus_core import ConsensusError, Invalid, to_wire
from consensus_core.rules import briefly, commands
from consensus_core.rules.plans.addresses import normalized
from consensus_core.rules.text.block_diff import block_edits
from consensus_core.rules.wire import Json

_BY_EXTRA = {
    "Conflicts": "Someone changed the same words. Call read_plan, and make your change again.",
    "Revision": "Send the Revision that you read with Merge true, or call read_plan and redo it.",
    "Version": "Call list_projects, and send the Version that it gives.",
    "Candidates": "Send one of Candidates in its place.",
    "Nearest": "Quote the text exactly, as in Nearest, or call read_plan to see it.",
    "LastReply": "Call list_threads, and read the newer reply.",
}
_BY_STATUS = {
    400: "Correct the arguments, and call again.",
    401: "Ask your user to run `consensus login` with the server's URL, then call again.",
    403: "Ask your user to do this. Do not look for a way around it.",
    404: "Check the id with list_plans or waiting, and call again.",
    409: "Do as the sentence says if you can; else leave this for your user.",
    413: "Send less: use Edits, or split the text into Subplans.",
}


def advice(refusal: ConsensusError, options: Mapping[str, str]) -> str:
    """Say what to do about a refusal."""
    particular = (step for key, step in _BY_EXTRA.items() if key in refusal.extra)
    step = next(particular, _BY_STATUS.get(refusal.status, "Tell your user."))
    return commands.completed_in(step, options)


def trimmed(tool: str, arguments: Json, answer: Json, *, lean: bool) -> Any:
    """Cut an answer down. A submission's text becomes just how it differs from what was sent."""
    if tool == "submit":
        answer["ReviewerEdits"] = to_wire(block_edits(arguments["Text"], answer.pop("Text")))
    if tool == "submit_set":
        sent = {normalized(each["Path"]): each["Text"] for each in arguments["Files"]}
        for file in answer["Files"]:
            if "Text" in file:
                file["ReviewerEdits"] = to_wire(block_edits(sent[file["Path"]], file.pop("Text")))
    return briefly.lean(answer) if lean else answer


def governance_failure(refusal: ConsensusError, options: Mapping[str, str]) -> Json:
    """Word a refusal as the contract of governance does."""
    if isinstance(refusal, Invalid):
        details = refusal.extra.get("Problems") or [refusal.message]
        return {"error": "Validation failed", "details": details}
    return {"error": refusal.message} | (
        {"next": advice(refusal, options)} if refusal.status in (401, 403) else {}
    )
