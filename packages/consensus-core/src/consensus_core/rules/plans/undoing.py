"""Whether the change that was made for a thread is still in the text, as that reads."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.text.readable import sides
from consensus_core.rules.text.word_diff import Words
from consensus_core.rules.text.words import WORD


def is_undone(words: tuple[Words, ...], before: str, after: str) -> bool | None:
    """Tell whether a revision took a change back, or made it again. None is for neither.

    A rewording around the changed words themselves is neither.
    """
    old, new = _lines(words)
    came = [after.count(line) - before.count(line) for line in new if line and line not in old]
    went = [before.count(line) - after.count(line) for line in old if line and line not in new]
    is_whole = all(line in after for line in new)
    if is_whole and all(count >= 0 for count in (*came, *went)):
        return False if any(came or went) else None
    # If only marks changed, there are no words to look for.
    losses = [*_losses(words, before, after)] or [
        any(count < 0 for count in (*came, *went)) or None
    ]
    return True if any(losses) else None if None in losses else False


def is_taken_back(thread: Thread, writer: str, before: str, after: str) -> bool:
    """Tell whether a writer goes back on its own changes for a thread, with nobody asking."""
    own = takewhile(lambda post: post.speaker == writer, reversed(thread.replies))
    latest_first = [post.change.words for post in own if post.change]
    if not latest_first or thread.undone or not is_undone(latest_first[0], before, after):
        return False
    old, new = _lines(latest_first[-1])

    def alone(line: str, text: str) -> int:
        return text.count(line) - sum(text.count(each) * each.count(line) for each in new if each)

    # What only added words is taken back once they are gone.
    return all(alone(line, after) > alone(line, before) for line in old if line and line not in new)


def _losses(words: tuple[Words, ...], before: str, after: str) -> Iterator[bool | None]:
    """Tell of each changed stretch whether it went or came back, going by the words around it."""
    runs = [list(run) for _, run in groupby(words, lambda each: each.op == "same")]
    for index, run in enumerate(runs):
        left, right = (
            _words(each, "same") for each in (runs[index - 1 : index], runs[index + 1 : index + 2])
        )
        added, removed = _words([run], "added"), _words([run], "removed")
        if changed := added or removed:
            phrases = (left[-1:] + changed, changed + right[:1])
            gains = [_count(each, after) - _count(each, before) for each in phrases]
            is_gone = max(gains) < 0
            yield is_gone == bool(added) if is_gone or min(gains) > 0 else None


def _words(runs: list[list[Words]], op: str) -> list[str]:
    return [w for run in runs for each in run if each.op == op for w in WORD.findall(each.text)]


def _count(phrase: list[str], text: str) -> int:
    """Count some words in a text, but not as part of longer ones: 60 is not in 600."""
    pattern = r"\W*".join(map(re.escape, phrase))
    return len(re.findall(rf"(?<![0-9A-Za-z]){pattern}(?![0-9A-Za-z])", text))


def _lines(words: tuple[Words, ...]) -> tuple[list[str], list[str]]:
    edit = sides(words)
    old, new = ([" ".join(line.split()) for line in t.split("\n")] for t in (edit.old, edit.new))
    return old, new
