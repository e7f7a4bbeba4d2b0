import pytest

from consensus_core.rules.errors import Forbidden
from consensus_core.rules.plans import go_ahead
from consensus_core.rules.plans.plans import Review
from consensus_core.rules.values import recast
from support.values.plans import plan, sign_off, stamp

AGENT = stamp("Claude by root")


def test_only_the_submitter_may_go_ahead():
    with pytest.raises(Forbidden, match="whoever last submitted"):
        go_ahead.record(plan(submitted=AGENT), stamp("member"))


def test_an_approved_plan_is_left_as_it_is():
    approved = plan(submitted=AGENT, sign_off=sign_off())
    assert go_ahead.record(approved, AGENT) == approved


def test_going_ahead_ends_the_wait_at_the_submitted_revision_with_no_verdict():
    made = go_ahead.record(
        plan(submitted=AGENT, revision=3, review=recast(AGENT, Review, revision=2)), AGENT
    )
    assert (made.review, made.sign_off, made.went_ahead.revision) == (None, None, 2)
