import pytest

from consensus_core.rules.exchange.merging import unite
from support.values import later
from support.values.exports import TEXT, history, reply, revision, stamp, thread

RED, GREEN, MONDAY = (
    TEXT.replace("blue", "red"),
    TEXT.replace("blue", "green"),
    TEXT.replace("Friday", "Monday"),
)
RESOLVED = {"Status": "resolved", "Resolved": stamp(1)}


def edited(revision_id, text, minute=1, **fields):
    return history(revisions=[revision(), revision(revision_id, 2, text, "r1", minute)], **fields)


def united(ours, theirs):
    return unite(ours, theirs, later(3600))


def test_a_file_that_is_behind_changes_nothing():
    ours = edited("r2", MONDAY, threads=[thread()])
    assert united(ours, history(threads=[thread()], Title="Old")).after == ours


def test_a_file_that_is_ahead_brings_its_text_title_and_state():
    theirs = edited("r2", f"First.\n\n{TEXT}", Title="New", State="Working")
    union = united(history(threads=[thread()]), theirs)
    assert (union.after.plan, union.after.text, union.diverged) == (theirs.plan, theirs.text, None)
    assert union.after.threads[0].span == (16, 20)


def test_changes_on_both_sides_are_merged_in_a_revision_of_their_own_and_only_once():
    theirs = edited("theirs", MONDAY)
    union = united(edited("ours", RED), theirs)
    *kept, merge = union.after.revisions
    assert [(each.id, each.revision) for each in kept] == [("r1", 1), ("ours", 2), ("theirs", 3)]
    assert (merge.revision, merge.parent, merge.merged, merge.by, merge.reason) == (
        4,
        "ours",
        "theirs",
        "consensus",
        "merge",
    )
    assert (merge.text, union.diverged.at, union.diverged.conflicts) == (
        "Paint it red.\n\nShip on Monday.\n",
        1,
        (),
    )
    assert united(union.after, theirs).after == union.after


@pytest.mark.parametrize(("minute", "text"), [(1, RED), (2, RED), (3, GREEN)])
def test_at_a_conflict_the_later_words_stay_and_at_a_tie_ours(minute, text):
    union = united(edited("ours", RED, 2), edited("theirs", GREEN, minute))
    assert (union.after.text, len(union.diverged.conflicts)) == (text, 1)


def test_their_applies_and_verdicts_take_our_numbers_and_no_verdict_covers_the_merged_text():
    done = thread(**RESOLVED, Applied={**stamp(2), "Revision": 2})
    theirs = edited(
        "theirs",
        MONDAY,
        threads=[done],
        SignOffs=[{**stamp(3), "Verdict": "approve", "Revision": 2}],
    )
    after = united(edited("ours", RED), theirs).after
    assert (
        after.threads[0].applied.revision,
        after.plan.sign_off.revision,
        after.plan.sign_off.current,
    ) == (3, 3, False)


@pytest.mark.parametrize(
    ("one", "other", "state", "replies"),
    [
        (thread(), thread(**RESOLVED), "resolved", ["rep0"]),
        (thread(Replies=[reply(), reply(5)]), thread(**RESOLVED), "reopened", ["rep0", "rep5"]),
        (thread(Replies=[reply(), reply(5)]), thread(Replies=[reply(), reply(3)]), "contested", ["rep0", "rep3", "rep5"]),
    ],
)  # fmt: skip
def test_replies_are_united_and_a_resolve_holds_only_if_no_later_reply_arrived(
    one, other, state, replies
):
    for ours, theirs in ((one, other), (other, one)):
        (merged,) = united(history(threads=[ours]), history(threads=[theirs])).after.threads
        assert (merged.state, [each.id for each in merged.replies]) == (state, replies)


def test_a_document_takes_a_new_title_and_gains_no_state():
    document = {"Kind": "document", "State": None}
    after = united(history(**document), edited("r2", MONDAY, Title="New", **document)).after
    assert (after.plan.title, after.plan.state) == ("New", None)
