"""What a heading, a column or a label such as "Files:" says about the blocks under it."""

import re
from enum import Enum, auto
from functools import lru_cache

from consensus_core.rules.builds.cues import cues, puts_verb_last


class Topic(Enum):
    """What a part of a plan is about."""

    BANS = auto()
    OPTIONS = auto()
    EXAMPLES = auto()
    CHECKS = auto()
    NOT_PLANNED = auto()  # Alternatives and later work.
    BACKGROUND = auto()
    FILES = auto()
    STEPS = auto()


_LONGEST_LABEL = 60
_NUMBERING = re.compile(r"^\W*\d+(?:\.\d+)*[.)]?\s")
_MARKS = str.maketrans("W", "w", ",:()&|LAG")
# A label is nearly all cues. "Add a context menu" is a title, whatever "context" means.
_TOPICS = tuple(
    (re.compile(pattern), topic)
    for pattern, topic in (
        (r"[^V]*X.*|[wFBC]{0,2}(?:K|N+TN?)[wF]?", Topic.BANS),
        (r"[FVTs]*[Oo][FVTSsw]{0,2}", Topic.OPTIONS),
        (r"[wCFMZ]{0,2}[MRr][wCFMRQZ]{0,2}|FQ|QF", Topic.EXAMPLES),
        (r"w?Z+[wCSps]{0,2}(?:N.*)?|[wC]{2}Z", Topic.NOT_PLANNED),
        (r"w?Q[wSs]?", Topic.CHECKS),
        (r"[wF]?C[wCFS]{0,2}(?:[wC]{2})?", Topic.BACKGROUND),
        (r"[wvVTD]{0,2}F[vVTD]{0,3}w?|F?f|[vVD]", Topic.FILES),
        (r"w?[Ss][SsT]?w?|w?Tn?", Topic.STEPS),
    )
)


def topic_of(label: str) -> Topic | None:
    """Tell what a label introduces, if it is one that we know."""
    return _topic(label) if len(label) <= _LONGEST_LABEL and "`" not in label else None


@lru_cache(maxsize=1024)
def _topic(label: str) -> Topic | None:
    letters = cues(_NUMBERING.sub("", label)).translate(_MARKS)
    if puts_verb_last(label):
        letters = letters.replace("TN", "NT")
    return next((topic for pattern, topic in _TOPICS if pattern.fullmatch(letters)), None)
