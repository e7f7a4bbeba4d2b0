import pytest

from consensus_core.rules.exchange.fields import Clash
from consensus_core.rules.exchange.outcomes import FieldUpdate, MergeOutcome
from consensus_core.rules.text.merge import MergeConflict


def outcome(**fields):
    return MergeOutcome(id="pln", kind="plan", title="Paint", **{"shelf": "tree"} | fields)


@pytest.mark.parametrize(
    ("fields", "summary"),
    [
        ({}, ()),
        ({"added": True, "threads": 2}, ("A new plan.", "It has 2 threads.")),
        (
            {"updates": (FieldUpdate(field="title", old="A", new="B"),)},
            ("Its title changes from “A” to “B”.",),
        ),
        (
            {"text_changed": True, "approval_lost": True},
            ("Its text changes.", "Its approval no longer holds."),
        ),
        ({"revisions": 1, "replies": 2}, ("It gains 1 revision, 2 replies.",)),
        ({"threads_moved": 1}, ("1 thread changes state.",)),
        ({"review_asked": True}, ("A review is asked for.",)),
    ],
)
def test_each_change_is_said_in_a_sentence(fields, summary):
    assert (outcome(**fields).summary, outcome(**fields).changes) == (summary, bool(summary))


def test_a_disagreement_is_worth_telling_even_if_nothing_changes():
    found = outcome(
        shelf="archive",
        conflicts=(MergeConflict(line=1, base="a", current="b", yours="c"),),
        clashes=(Clash(field="title", kept="A", dropped="B"),),
    )
    words, title, shelf = found.summary
    assert (found.changes, found.is_notable) == (False, True)
    assert "the same words in 1 place." in words
    assert "its title: “A” stays, and “B” does not" in title
    assert shelf == "It is in the archive."
