"""An answer as a model is shown it."""

from typing import Any, Literal

from consensus_core.rules import paging
from consensus_core.rules.wire import Json

_FOR_SCREENS = frozenset({
    "Applies", "Baseline", "Created", "Credit", "Found", "Head", "Links", "MayResolve", "Me",
    "Participants", "Prefix", "RevisionId", "Shown", "Status", "Suffix", "Tally", "Turn", "Updated",
    "Listening", "WorkingCopy",
})  # fmt: skip
_FLAGS = frozenset({"Context", "Detached", "Elsewhere", "Question", "Reopened"})
_THREAD_BYTES = 8_000
_RECENT_REPLIES = 3


def lean(data: Any) -> Any:
    """Leave out what only a screen has a use for, and flags that are off."""
    if isinstance(data, list):
        return [lean(each) for each in data]
    if not isinstance(data, dict):
        return data
    # A build's step has a Status too, and only a thread's is said again by its State.
    unwanted = _FOR_SCREENS if "State" in data else _FOR_SCREENS - {"Status"}
    return {
        key: lean(value)
        for key, value in data.items()
        if not (key in unwanted or value is None or (key in _FLAGS and value is False))
    }


def last_reply(thread: Json) -> Json:
    """Show a thread to one who has just written on it, and so has read what came before."""
    return _with_replies(thread, thread["Replies"][-1:], "earlier")


def recent_replies(thread: Json) -> Json:
    """Show a long thread by its first post and its latest replies. A short one stays whole."""
    first, *others = thread["Replies"]
    if paging.size(thread) <= _THREAD_BYTES:
        return thread
    return _with_replies(thread, [first, *others[-_RECENT_REPLIES:]], "after the first")


def chosen_threads(threads: list[Json], which: Literal["open", "all", "none"]) -> Json:
    """Show some of a plan's threads, and count the others. A thread is open until it is applied."""
    still_open = [each for each in threads if each["State"] != "applied"]
    kept = {"open": still_open, "all": threads, "none": []}[which]
    shown: Json = {"Threads": [recent_replies(each) for each in kept]}
    if hidden := len(threads) - len(kept):
        hidden_open = len(still_open) if which == "none" else 0
        shown["ThreadsLeftOut"] = (
            f"{hidden_open} open and {hidden - hidden_open} applied; "
            'call read_plan with Threads "all"'
        )
    return shown


def _with_replies(thread: Json, kept: list[Json], where: str) -> Json:
    if not (hidden := len(thread["Replies"]) - len(kept)):
        return thread
    how = f'{hidden} {where}; call read_plan with Thread "{thread["Id"]}"'
    return {**thread, "Replies": kept, "RepliesLeftOut": how}
