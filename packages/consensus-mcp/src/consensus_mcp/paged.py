"""The set `paged`: the tools of `agent`, with every answer small enough for a client to show."""

from typing import Literal, Self

import attrs

from consensus_core import Invalid, NotFound, from_wire, offload, to_wire
from consensus_core.registry import Operation
from consensus_core.rules import briefly, paging
from consensus_core.rules.text import sections
from consensus_core.rules.wire import Json, WireError
from consensus_mcp.listings import Listing

# Clients cut an answer at 40 KB or a little more. The rest is for the sentence in Next.
PAGE_BYTES = 36_000
# A longer text may not fit beside its threads, so it comes with an outline.
_OUTLINE_FROM = 20_000
_REFUSAL_BYTES = 8_000

DESCRIPTIONS = {
    "read_plan": "Read a plan or document: its text, its current Revision and its open threads. "
    "A long one comes in pages, with an Outline."
}
_MORE: Json = {"More": {"type": "string", "description": "from Left, for the next page"}}
_OF_PLAN: Json = {
    "Section": {"type": "string", "description": "only this heading, or number in the Outline"},
    "Threads": {"type": "string", "enum": ["open", "all", "none"], "description": "which ones"},
    "Thread": {"type": "string", "description": "only this thread, with every reply"},
}
_AFTER_A_READ = (
    "This answer is not whole. For each part in Left, call {} again with the same arguments and "
    "that More."
)
_AFTER_A_WRITE = (
    "The call succeeded; do not repeat it. This answer is not whole: call read_plan to see the "
    "plan as it now stands."
)


@attrs.frozen(kw_only=True)
class Wanted:
    """The part of an answer that a call asks for."""

    more: str = ""
    section: str | int = ""
    threads: Literal["open", "all", "none"] | None = None
    thread: str = ""

    @classmethod
    def of(cls, operation: Operation, arguments: Json) -> Self:
        """Read the arguments that this set adds."""
        try:
            return from_wire({key: arguments.get(key) for key in properties(operation)}, cls)
        except WireError as error:
            raise Invalid.listing(error.problems) from None


def properties(operation: Operation | Listing) -> Json:
    """Describe the arguments that this set adds to a tool."""
    if operation.writes or operation.name == "instructions":
        return {}
    return _OF_PLAN | _MORE if operation.name == "read_plan" else _MORE


def page(operation: Operation, wanted: Wanted, answer: Json) -> Json:
    """Give the wanted page of an answer. What it leaves out is said first."""
    if operation.name == "read_plan":
        answer = _part_of_plan(answer, wanted)
    elif operation.writes and "Thread" in answer:
        answer["Thread"] = briefly.last_reply(answer["Thread"])
    for entry in answer.get("Waiting", ()):
        entry["Thread"] = briefly.recent_replies(entry["Thread"])
    if wanted.more:
        rest, cuts = paging.following(answer, wanted.more, PAGE_BYTES)
        answer = {"Continues": wanted.more.partition("@")[0], "Rest": rest}
    else:
        answer, cuts = paging.first(answer, PAGE_BYTES)
    if not cuts:
        return answer
    if operation.writes:
        return {"Left": _without_tokens(cuts), "Next": _AFTER_A_WRITE, **answer}
    return {"Left": to_wire(cuts), "Next": _AFTER_A_READ.format(operation.tool), **answer}


def refusal(sentence: str, extras: Json) -> tuple[str, Json]:
    """Shorten a refusal, which may quote long passages."""
    kept, cuts = paging.first({"Error": sentence, **extras}, _REFUSAL_BYTES)
    return kept.pop("Error"), kept | ({"Left": _without_tokens(cuts)} if cuts else {})


def _without_tokens(cuts: list[paging.Cut]) -> list[Json]:
    return [{"Of": each.of, "Left": each.left} for each in cuts]


def _part_of_plan(answer: Json, wanted: Wanted) -> Json:
    text, threads = answer.pop("Text"), answer.pop("Threads")
    if wanted.thread:
        if not (found := [each for each in threads if each["Id"] == wanted.thread]):
            raise NotFound("no such thread")
        return {**answer, "Thread": found[0]}
    # The outline takes a parse, so a later page of something else goes without.
    shows_outline = paging.size(text) > _OUTLINE_FROM and wanted.more[:7] in ("", "Outline")
    if wanted.section != "" or shows_outline:
        offload.check(text)
        outline = sections.outline(text)
        if wanted.section != "":
            section = sections.find(outline, str(wanted.section))
            answer["Section"], text = section.number, text[section.start : section.end]
        else:
            answer["Outline"] = [
                f"{each.number} {'#' * each.level} {each.title} ({each.end - each.start} chars)"
                for each in outline
            ]
    which = wanted.threads or ("open" if wanted.section == "" else "none")
    return {**answer, "Text": text, **briefly.chosen_threads(threads, which)}
