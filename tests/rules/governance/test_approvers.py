import pytest

from consensus_core.rules.errors import Conflict, Invalid
from consensus_core.rules.governance import approvals
from consensus_core.rules.governance.approvers import Roster
from consensus_core.rules.governance.boards import Voter
from support.values import ACCOUNTS, NOW, ROLES, account, caller, signed_in
from support.values.guards import approval, policy

ROSTER = Roster(ACCOUNTS, ROLES, programs=("merge-risk", "members"))


def applied(*participants, signs_in=True, **fields):
    return ROSTER.applied(approval(**fields), policy(participants=participants), signs_in=signs_in)


def test_approvers_are_added_once_each_and_only_people_are_tied_to_accounts():
    given = policy(participants=("members", "owner", "zebra"))
    assigned = ROSTER.assigned(given, ["@Member; other owner"])
    assert assigned.participants == ("members", "owner", "zebra", "member", "other")
    assert assigned.account_ids == {"owner": "owner", "member": "member", "other": "other"}


def test_a_participant_who_looks_like_a_mistyped_login_is_refused():
    with pytest.raises(Invalid, match="nobody has the login membr; the nearest is member"):
        ROSTER.assigned(policy(participants=("membr",)), [])


@pytest.mark.parametrize(
    ("login", "cause"),
    [
        ("zebra", "nobody has the login zebra$"),
        ("service", "Service is a Service account"),
        ("outsider", "Outsider has no role in this project"),
        ("watcher", "Watcher is a Watcher, who only reads"),
    ],
)
def test_an_approver_must_be_a_person_who_is_an_owner_or_a_member(login, cause):
    with pytest.raises(Invalid, match=cause):
        ROSTER.assigned(policy(), [login])


def test_programs_weighed_voters_and_service_accounts_are_not_meant_as_people():
    mixed = policy(
        participants=("merge-risk", "linter", "service", "owner, zebra"),
        weights=(Voter(id="linter"),),
    )
    assert ROSTER.named(mixed) == {"owner": account("owner"), "zebra": None}
    assert ROSTER.named(None) == {}


def test_a_renamed_approver_is_shown_under_their_present_login():
    shown = ROSTER.shown(
        policy(participants=("old",), weights=(Voter(id="old"),), account_ids={"old": "member"})
    )
    assert (shown.participants, shown.weights[0].id, shown.notice) == (("member",), "member", None)


def test_a_policy_is_shown_with_why_each_approver_cannot_answer():
    stale = policy(
        participants=("owner", "gone", "zebra", "watcher"), account_ids={"gone": "usr-1"}
    )
    assert ROSTER.shown(stale).notice == (
        "Not every approver of this board can answer: gone's account was deleted; "
        "zebra has no account; Watcher is a Watcher, who only reads."
    )


def test_an_approver_who_can_no_longer_answer_still_counts_towards_the_answers_needed():
    people = ("owner", "member", "other", "watcher", "gone", "zebra")
    named = policy(participants=people, quorum=1, account_ids={"gone": "usr-1"})
    assert ROSTER.required(named, "member") == 4
    assert ROSTER.required(policy(participants=people, required_approvals=1), "member") == 1
    assert ROSTER.required(policy(participants=("watcher", "gone"), quorum=1), "member") == 1
    with pytest.raises(Conflict, match="3 must approve, and the policy leaves only 2"):
        ROSTER.required(policy(participants=people, required_approvals=3), "member")


def test_an_approval_that_has_ended_is_left_as_it_was():
    assert applied("owner", status="resolved") == approval(status="resolved")


def test_an_approval_is_for_the_named_people_other_than_its_asker():
    assert applied("member", "other") == approval(approvers=("other",))
    assert applied() == approval()


def test_the_owners_stand_in_when_no_named_approver_can_answer():
    held = applied("watcher")
    assert (held.approvers, held.for_owners) == (("root", "owner"), True)
    assert held.notice.startswith("No approver of this board can answer: Watcher is a Watcher")


def test_an_approval_that_only_its_asker_could_answer_says_what_to_do():
    assert applied("member").notice == (
        "Nobody can answer this. Member asked for it, and nobody approves their own request. "
        "Name another approver in the board's policy, or have a Service account ask instead."
    )


def test_an_approval_that_needs_more_answers_than_there_are_people_says_so():
    assert applied("other", required_votes=2).notice == (
        "This needs 2 answers, and only 1 can be given. "
        "Name another approver in the board's policy."
    )


def test_an_open_board_lacks_people_only_where_people_sign_in():
    assert "Make another person an Owner or Member" in applied(required_votes=9).notice
    assert applied(required_votes=9, signs_in=False).notice is None


@pytest.mark.parametrize("voter", [signed_in("owner"), caller("root")])
@pytest.mark.parametrize(
    ("reply", "named", "stands"),
    [
        ("yes", ["owner", "other"], True),
        ("yes", [], True),
        ("yes", ["other"], False),
        ("no", ["other"], True),
        ("rewrite", ["other"], True),
    ],
)
def test_a_removed_approvers_yes_lapses_and_their_objection_stands(voter, reply, named, stands):
    cast = (approvals.ballot(voter, "owner", reply, "1", NOW),)
    assert applied(*named, required_votes=2, received_votes=cast).received_votes == cast * stands
