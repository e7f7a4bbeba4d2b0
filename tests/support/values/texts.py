"""Texts, and passages marked in them as «this»."""

from hypothesis import strategies as st

from consensus_core.rules.text.alignment import align
from consensus_core.rules.text.visible import Span, visible

texts = st.lists(st.sampled_from(["a", "bb", " ", "設", "\n", "\n\n", "- ", "."]), max_size=30).map(
    "".join
)


def marked(text, span):
    return span and f"{text[: span.start]}«{text[span.start : span.end]}»{text[span.end :]}"


def unmarked(markdown):
    """Give the visible text without its marks, and the passage that they enclosed."""
    with_marks = visible(markdown).text
    span = Span(with_marks.index("«"), with_marks.index("»") - 1)
    return visible(markdown.replace("«", "").replace("»", "")), span


def aligned(old, new):
    """Align two texts, and give the passage that is marked in the first."""
    before, span = unmarked(old)
    return align(before, visible(new)), span
