import attrs
import pytest

from consensus_core import Conflict, Invalid
from consensus_core.rules.plans import revising, rounds
from consensus_core.rules.plans.plans import GoAhead, Review
from consensus_core.rules.plans.reviewers import Team
from consensus_core.rules.text.merge import merge
from consensus_core.rules.text.visible import visible
from consensus_core.rules.values import recast
from support import PLAN
from support.values import ACCOUNTS, ROLES
from support.values.plans import plan, sign_off, stamp, thread

WAITING = plan(review=recast(stamp(), Review, revision=1))


def test_only_an_approved_plan_holds_a_submission_to_its_subject():
    assert rounds.must_resemble(plan(sign_off=sign_off("revise"))) == []
    assert rounds.must_resemble(plan(sign_off=sign_off(), revision=3)) == [1]
    assert rounds.must_resemble(attrs.evolve(WAITING, sign_off=sign_off(), revision=3)) == [1, 3]


@pytest.mark.parametrize(
    ("verdict", "error", "reason"),
    [("revise", Invalid, "only with an approval"), ("approve", Conflict, "no waiting agent")],
)
def test_a_mode_needs_an_approval_and_an_agent_that_offers_it(verdict, error, reason):
    with pytest.raises(error, match=reason):
        rounds.sign_off(
            WAITING, sign_off(verdict, mode="ask"), [], Team(ACCOUNTS, ROLES), anyway=False
        )


def test_a_round_keeps_what_a_reviewer_edited_meanwhile():
    text = PLAN.replace("Friday", "Monday")
    for current in (PLAN, PLAN.replace("five", "ten")):
        new, conflicts = rounds.next_round(PLAN, current, visible(current), text, visible(text))
        assert new.text == current.replace("Friday", "Monday")
        assert new.differs
        assert not conflicts


@pytest.mark.parametrize(
    ("kept", "passage"), [("Ship on Monday.\n", "Ship on Monday."), ("", None)]
)
def test_a_conflict_is_suggested_on_the_words_that_were_kept_if_any(kept, passage):
    current, yours = PLAN.replace("Ship on Friday.\n", kept), PLAN.replace("Friday", "Sunday")
    merged = merge(PLAN, current, yours)
    (conflict,) = merged.conflicts
    made = rounds.suggest_instead(conflict, merged.text, visible(merged.text), thread(), 2)
    assert (made.anchor and made.anchor.text) == passage
    assert made.replies[0].made_from == 2
    assert (
        "Sunday" in revising.redraft(current, visible(current), current, made.replies[0].edits).text
    )


def test_going_ahead_is_no_agreement():
    with pytest.raises(Conflict, match="went ahead without an approval"):
        rounds.check_agreed(plan(went_ahead=recast(stamp(), GoAhead, revision=1)), [])
