import pytest

from consensus_core.rules.governance import approvals, explaining, guards, votes
from consensus_core.rules.governance.audit import AuditEvent
from consensus_core.rules.wire import to_wire
from support.values import NOW, later
from support.values.guards import approval, guard_vote, vote


def decided(*cast):
    details = to_wire(guards.result("aud", "code_merge", votes.decide(cast, None), cast, None))
    return AuditEvent(
        id="evt", at=NOW, type="FINAL_DECISION", by="root", details=details | {"boardId": "shop"}
    )


HELD = decided(guard_vote("code_merge", {"files": "auth.py"}), vote("YES"))


def test_a_decision_is_told_from_the_record_alone():
    assert explaining.narrative(HELD, None).splitlines() == [
        (
            "root proposed code_merge on the board shop, on 2026-01-01 at 00:00 UTC. The guard held "
            "it for a person, at a risk of 0.82. Found the sensitive file auth.py, in files."
        ),
        "merge-risk voted REWRITE, at a risk of 0.82. It found the sensitive file auth.py, in files.",
        "a voted YES, at a risk of 0.1. a said YES.",
    ]


@pytest.mark.parametrize(
    ("seconds", "ending"),
    [
        (0, "It waits, with 0 of 1 answers."),
        (900, "Time ran out with 0 of 1 answers, so the outcome is BLOCK."),
    ],
)
def test_the_telling_ends_with_what_people_did(seconds, ending):
    assert explaining.narrative(HELD, approvals.as_of(approval(), later(seconds))).endswith(ending)


def test_decisions_are_summed_up():
    rows = [explaining.row(each) for each in (HELD, decided(vote("YES")))]
    assert rows[0].vote_summary == explaining.VoteCounts(yes=1, no=0, rewrite=1)
    assert to_wire(explaining.stats(rows)) == {
        "total": 2,
        "byDecision": {"REQUIRE_HUMAN": 1, "ALLOW": 1},
        "avgRisk": 0.46,
    }
    assert explaining.stats([]).avg_risk == 0


def test_a_later_answer_that_only_passes_on_an_approval_is_a_repeat():
    result = explaining.result_of(HELD)
    own, pending = approval(audit_id="aud"), approval(audit_id="earlier")
    expired = approvals.as_of(pending, pending.deadline)
    assert not explaining.repeats(approvals.applied(own, result), own)
    assert explaining.repeats(approvals.applied(pending, result), pending)
    assert explaining.repeats(approvals.applied(expired, result), expired)
    assert not explaining.repeats(result, expired)
