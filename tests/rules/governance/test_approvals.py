import pytest

from consensus_core import Conflict, Forbidden, Invalid
from consensus_core.rules.governance import approvals, guards
from consensus_core.rules.governance.votes import GuardDecision
from support.values import ACCOUNTS, NOW, caller, later, signed_in
from support.values.guards import approval, policy

PEOPLE = ("owner", "Member", "other", "root", "service", "merge-risk")


def ballot(name, reply="yes", key="1"):
    return approvals.ballot(signed_in(name), None, reply, key, NOW)


def answered(*replies, **fields):
    held = approval(**fields)
    for name, reply in zip(("owner", "other", "root"), replies, strict=False):
        held = approvals.counted(held, ballot(name, reply))
    return held


@pytest.mark.parametrize(
    ("reply", "choice"), [(" Ack ", "YES"), ("DENY", "NO"), ("revise", "REWRITE")]
)
def test_a_reply_is_read_in_any_case(reply, choice):
    assert approvals.choice(reply) == choice


@pytest.mark.parametrize("reply", ["", "yes, but", "ok"])
def test_any_other_reply_is_no_answer(reply):
    with pytest.raises(Invalid, match="YES, NO or REWRITE"):
        approvals.choice(reply)


@pytest.mark.parametrize(
    ("rules", "panel"),
    [
        (None, ((), 1)),
        (policy(participants=("merge-risk",), required_approvals=2), ((), 2)),
        (policy(participants=PEOPLE, quorum=0.5), (("owner", "other", "root"), 2)),
        (policy(participants=PEOPLE, required_approvals=1), (("owner", "other", "root"), 1)),
    ],
)
def test_the_people_in_a_policy_approve_but_for_the_asker(rules, panel):
    assert approvals.panel(rules, ACCOUNTS, "member") == panel


def test_a_policy_that_leaves_too_few_approvers_is_refused():
    with pytest.raises(Conflict, match="leaves only 0"):
        approvals.panel(policy(participants=("member",)), ACCOUNTS, "member")


@pytest.mark.parametrize(
    ("replies", "decision"),
    [
        (["no"], "REQUIRE_HUMAN"),
        (["yes", "yes"], "ALLOW"),
        (["revise", "yes"], "REWRITE"),
        (["no", "revise"], "BLOCK"),
    ],
)
def test_once_enough_have_answered_the_worst_answer_wins(replies, decision):
    assert answered(*replies, required_votes=2).decision == decision


@pytest.mark.parametrize(
    ("held", "name", "error", "cause"),
    [
        (approval(), "member", Forbidden, "you asked for this"),
        (approval(approvers=("other",)), "owner", Forbidden, "for other to decide"),
        (answered("yes", required_votes=2), "owner", Conflict, "counts once"),
        (answered("yes"), "other", Conflict, "no approval is pending"),
    ],
)
def test_only_a_listed_person_who_did_not_ask_votes_and_only_once(held, name, error, cause):
    assert not approvals.waits_on(held, signed_in(name), NOW)
    with pytest.raises(error, match=cause):
        approvals.counted(held, ballot(name, key="fresh"))


def test_an_approval_waits_on_people_and_not_on_their_agents():
    assert approvals.waits_on(approval(), signed_in("owner"), NOW)
    assert not approvals.waits_on(approval(), signed_in("owner", "Claude"), NOW)
    with pytest.raises(Forbidden, match="only a person"):
        approvals.ballot(signed_in("owner", "Claude"), None, "yes", "1", NOW)


@pytest.mark.parametrize(
    ("who", "named", "recorded"),
    [
        (signed_in("owner"), "ada", ("owner", False)),
        (caller("root"), "ada", ("ada", True)),
        (caller("root"), None, ("human", True)),
    ],
)
def test_a_name_that_only_the_client_gives_is_marked_as_asserted(who, named, recorded):
    vote = approvals.ballot(who, named, "yes", "1", NOW)
    assert (vote.approver, vote.asserted) == recorded


def test_a_repeat_has_the_same_approver_key_and_answer():
    held = answered("yes")
    assert approvals.replayed(held, ballot("owner")) == held.received_votes[0]
    assert approvals.replayed(held, ballot("other")) is None
    with pytest.raises(Conflict, match="used to answer YES"):
        approvals.replayed(held, ballot("owner", "no"))


@pytest.mark.parametrize(
    ("held", "seconds", "standing"),
    [
        (approval(), 899, ("pending", "REQUIRE_HUMAN")),
        (answered("yes", required_votes=2), 900, ("expired", "BLOCK")),
        (approval(auto_decision_on_expiry="REWRITE"), 900, ("expired", "REWRITE")),
        (answered("no", required_votes=2, auto_decision_on_expiry="REWRITE"), 900, ("expired", "BLOCK")),
        (answered("yes"), 900, ("resolved", "ALLOW")),
    ],
)  # fmt: skip
def test_time_runs_out_after_15_minutes_and_never_allows(held, seconds, standing):
    after = approvals.as_of(held, later(seconds))
    assert (after.status, after.decision) == standing


def test_a_warning_is_due_at_three_quarters_of_the_time():
    assert [each.due for each in (approval(), approval(warning_sent_at=NOW), answered("yes"))] == [
        later(675),
        later(900),
        None,
    ]


@pytest.mark.parametrize(
    ("reply", "digest", "asker", "seconds", "covers"),
    [
        ("yes", "digest", "member", 900, True),
        ("yes", "digest", "member", 901, False),
        ("yes", "another", "member", 0, False),
        ("yes", "digest", "other", 0, False),
        ("no", "digest", "other", 901, True),
    ],
)
def test_a_yes_is_for_one_payload_one_asker_and_a_while(reply, digest, asker, seconds, covers):
    assert approvals.covers(answered(reply), digest, asker, later(seconds)) is covers


def test_a_pending_run_takes_no_other_payload():
    with pytest.raises(Conflict, match="another payload"):
        approvals.covers(approval(), "another", "member", NOW)


def test_a_guards_answer_says_how_to_get_the_peoples_decision_and_then_gives_it():
    result = guards.result("aud", "publish", GuardDecision("REQUIRE_HUMAN", 0.8, "Risky"), (), None)
    held, decided = (approvals.applied(each, result) for each in (approval(), answered("no")))
    assert held.next_step == guards.FollowUp(
        tool="human.approve", input={"reason": "Risky", "runId": "run"}
    )
    assert held.hitl == guards.Escalation(
        approval_id="apr", timeout_sec=900, auto_decision_on_expiry="BLOCK"
    )
    assert (decided.decision, decided.reason, decided.next_step) == (
        "BLOCK",
        "owner said NO. Risky",
        None,
    )


def test_one_objection_stands_until_people_allow_the_same_payload():
    no, yes, unanswered = answered("no", required_votes=2), answered("yes"), approval()
    assert approvals.objection([yes, no, unanswered], "digest") == no
    assert approvals.objection([no, yes], "digest") is None
    assert approvals.objection([no], "another") is None
    allowed = guards.result("aud", "publish", GuardDecision("ALLOW", 0.1, "Fine"), (), "run")
    held = approvals.applied(no, allowed)
    assert (held.decision, held.reason) == (
        "REQUIRE_HUMAN",
        "It waits, with 1 of 2 answers (owner said NO). Risky",
    )


def test_an_overruled_yes_says_why_and_answers_no_later_question():
    ended = approvals.overruled(answered("yes"), GuardDecision("BLOCK", 1, "Too risky."))
    assert (ended.decision, approvals.account_of(ended)) == (
        "BLOCK",
        "owner said YES, but that is not enough. Too risky",
    )
    assert not approvals.covers(ended, "digest", "member", NOW)
