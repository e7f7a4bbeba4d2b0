"""What a user says most often, as prompts."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from consensus_core.registry import Area
from consensus_core.rules.instructions import BUILD, TURN
from consensus_core.rules.wire import Json
from consensus_mcp import protocol
from consensus_mcp.protocol import RpcError


class _Prompt(NamedTuple):
    area: Area
    title: str
    about: str
    # Each argument's description, and its default; or None if it is required.
    arguments: Mapping[str, tuple[str, str | None]]
    # Given the arguments, and how to spell a tool's name.
    write: Callable[[Json, Callable[[str], str]], str]


def _on_plan(title: str, about: str, steps: str) -> _Prompt:
    def write(given: Json, _: object) -> str:
        which = f" The plan is: {given['plan']}" if given["plan"] else ""
        return f"{about}.{which}\n\n{steps}"

    return _Prompt("plans", title, about, {"plan": ("The plan's title or id", "")}, write)


_PROMPTS = {
    "your-turn": _on_plan(
        "Your turn", "Answer and apply the threads that wait on you in Consensus", TURN
    ),
    "build-it": _on_plan(
        "Build it", "Build the plan that we agreed in Consensus, and report", BUILD
    ),
    "post-job": _Prompt(
        "governance",
        "Post a job",
        "Offer some work to agents",
        {"title": ("The job's title", None), "mode": ("SUBMISSION or VOTING", "SUBMISSION")},
        lambda given, _: (
            f"Call consensus_post_job for a job titled “{given['title']}”, in the mode "
            f"{given['mode']}. In its description say what is wanted and how it will be judged, "
            "and choose a reward and a policy that fit."
        ),
    ),
    "review-submission": _Prompt(
        "governance",
        "Review submissions",
        "Read a job's submissions, and vote on them",
        {"jobId": ("The job's id", None)},
        lambda given, _: (
            f"Call consensus_status for the job {given['jobId']}, and judge each submission "
            "against its description. Then call consensus_vote once for each, with a score from "
            "-1 to 1 and your rationale."
        ),
    ),
    "guard-evaluate": _Prompt(
        "governance",
        "Guard an action",
        "Have a guard judge an action before it is taken",
        {"actionType": ("Such as code_merge or send_email", None)},
        lambda given, spelt: (
            f"Call {spelt('guard.evaluate')} with the action type {given['actionType']} and a "
            "true, whole payload. Go ahead only on ALLOW. On REQUIRE_HUMAN, tell me, and call "
            f"{spelt('approval.wait')} with the runId."
        ),
    ),
}


def listed(areas: Collection[Area]) -> Json:
    """Describe the prompts that go with some tools."""
    return {
        "prompts": [
            {
                "name": name,
                "title": prompt.title,
                "description": prompt.about,
                "arguments": [
                    {"name": key, "description": about, "required": default is None}
                    for key, (about, default) in prompt.arguments.items()
                ],
            }
            for name, prompt in _PROMPTS.items()
            if prompt.area in areas
        ]
    }


def get(params: Json, spelt: Callable[[str], str]) -> Json:
    """Write one out."""
    name = str(params.get("name")).replace(" ", "-").replace("_", "-")
    if not (prompt := _PROMPTS.get(name)):
        raise RpcError(protocol.INVALID_PARAMS, f"no such prompt; there are {', '.join(_PROMPTS)}")
    sent = protocol.part(params, "arguments")
    given = {key: sent.get(key) or default for key, (_, default) in prompt.arguments.items()}
    if missing := [key for key, value in given.items() if value is None]:
        raise RpcError(protocol.INVALID_PARAMS, f"{missing[0]} is required")
    content = {"type": "text", "text": prompt.write(given, spelt)}
    return {"description": prompt.about, "messages": [{"role": "user", "content": content}]}
