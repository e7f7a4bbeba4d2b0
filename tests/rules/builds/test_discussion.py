"""Which threads shaped a step or some code."""

from consensus_core.rules.builds.discussion import shaping, wordings
from consensus_core.rules.builds.results import CheckedStep
from consensus_core.rules.plans.anchors import Anchor
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.word_diff import Words
from support.values.plans import applied, thread

TEXT = "1. Add a bucket.\n2. Allow 60 requests.\n# Risks\nSlow clients."
STEPS = [CheckedStep(number=n, title="Step", line=n, evidence="all") for n in (1, 2)]
SIXTY = applied(
    thread(), revision=2, shown=(Words(op="removed", text="30"), Words(op="added", text="60"))
)


def test_a_thread_shapes_only_the_step_that_it_is_on():
    first, second, risk = (
        applied(thread(anchor=Anchor(text))) for text in ("a bucket", "requests", "Slow")
    )
    assert list(shaping([first, second, risk], 1, TEXT, STEPS, STEPS[:1], "")) == [first]
    assert list(shaping([first, second, risk], 1, TEXT, STEPS, STEPS[1:], "")) == [second]


def test_a_thread_shapes_code_that_has_the_value_it_agreed():
    assert list(shaping([SIXTY], 2, TEXT, STEPS, [], "limit = 60")) == [SIXTY]
    assert list(shaping([SIXTY], 2, TEXT, STEPS, STEPS[:1], "limit = 30")) == []


def test_wording_counts_from_the_revision_that_applied_it():
    assert wordings([SIXTY], 1) == ()
    assert wordings([SIXTY], 2) == (("thr", Edit("30", "60")),)
