"""Verdicts across a merge."""

import pytest
from attrs import evolve

from consensus_core.rules.exchange.merging import unite, unite_all
from consensus_core.rules.plans import stages
from support.values import later
from support.values.exports import entry, export, history, imported, revision, stamp

TASKS = "- [ ] one\n- [ ] two\n"


def verdict(minute, kind="approve", **fields):
    return {**stamp(minute), "Verdict": kind, "Revision": 1, **fields}


def asking(**fields):
    made = history(**fields)
    return evolve(made, plan=evolve(made.plan, asked=("bob",)))


def stage(ours, theirs):
    return stages.of(unite(ours, theirs, later(3600)).after.plan)


@pytest.mark.parametrize(
    ("known", "expected"),
    [([], "in-review"), ([verdict(1, "revise")], "sent-back"), ([verdict(1)], "approved")],
)
def test_an_approval_that_arrives_settles_nothing_for_named_reviewers(known, expected):
    ours, theirs = asking(SignOffs=known), history(SignOffs=[*known, verdict(2)])
    after = unite(ours, theirs, later(3600)).after
    assert (stages.of(after.plan), stage(theirs, after)) == (expected, expected)
    assert unite(after, theirs, later(3600)).after == after


def test_a_plan_waits_again_if_the_other_side_sent_it_back_and_then_approved_it():
    ours = asking(Review={**stamp(), "Revision": 1})
    assert stage(ours, history(SignOffs=[verdict(1, "revise")])) == "sent-back"
    assert stage(ours, history(SignOffs=[verdict(1, "revise"), verdict(2)])) == "in-review"


def test_a_later_verdict_ends_a_go_ahead():
    ours = history(WentAhead={**stamp(1), "Revision": 1})
    assert stage(ours, history()) == "went-ahead"
    assert stage(ours, history(SignOffs=[verdict(2)])) == "approved"


def changed_set(side, old, new):
    """An approved set whose one file has then changed."""
    texts = [revision(text=TASKS), revision(side, 2, TASKS.replace(old, new), "r1", 2)]
    listed = "- [tasks.md](tasks.md)\n"
    pins = [
        {**each, "Text": listed, "Files": [{"Id": "file", "Path": "tasks.md", "Revision": n}]}
        for n, each in enumerate(texts, 1)
    ]
    lead = entry("lead", revisions=pins, SignOffs=[verdict(1, Current="[x]" in new)])
    return imported(export(lead, entry("file", revisions=texts)))[1][1:]


@pytest.mark.parametrize(("new", "expected"), [("[x] two", "approved"), ("[ ] six", "changed")])
def test_a_sets_approval_holds_if_its_pinned_files_differ_only_in_ticks(new, expected):
    ours, theirs = changed_set("ours", "[ ] one", "[x] one"), changed_set("theirs", "[ ] two", new)
    theirs = [evolve(h, revisions=(h.revisions[0], evolve(h.revisions[1], at=later(600)))) for h in theirs]  # fmt: skip
    lead, _ = unite_all(ours, theirs, later(3600))
    assert (lead.after.plan.files[0].revision, stages.of(lead.after.plan)) == (3, expected)
