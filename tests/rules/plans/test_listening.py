import pytest

from consensus_core.rules.plans import listening
from consensus_core.rules.plans.listening import Lease, Listening
from consensus_core.rules.plans.working_copies import WorkingCopy
from support.values import NOW, later
from support.values.plans import plan, stamp

AGENT = "Claude by root"


def lease(since=0, until=30, agent=AGENT, **fields):
    return Lease(agent=agent, since=later(since), until=later(until), **fields)


@pytest.mark.parametrize(
    ("fields", "covers"),
    [
        ({"plan": "pln"}, True),
        ({"plan": "other"}, False),
        ({"project": "prj", "worktree": "/a"}, True),
        ({"project": "other"}, False),
        ({"worktree": "/b"}, False),
        ({"agent": "Other by root"}, False),
    ],
)
def test_a_lease_covers_the_plan_it_names_or_else_its_agents_own(fields, covers):
    assert (
        lease(**fields).covers(plan(working_copy=WorkingCopy(worktree="/a")), [stamp(AGENT)])
        is covers
    )


@pytest.mark.parametrize(
    ("seconds", "span"), [(59, "under a minute"), (120, "2 min"), (3660, "1 h 1 min")]
)
def test_a_listener_is_described_by_how_long_it_has_waited(seconds, span):
    assert (
        Listening(agent=AGENT, active=True, since=NOW).describe(later(seconds))
        == f"Claude has been listening for {span}"
    )


def test_an_absent_agent_is_said_not_to_listen():
    assert Listening(agent=AGENT, active=False).describe(NOW) == "Claude is not listening"


def test_a_lease_is_renewed_only_near_its_end_and_keeps_its_start():
    assert listening.renewal(lease(), lease(19, 600), later(19)) is None
    assert listening.renewal(lease(), lease(20, 600), later(20)) == lease(0, 50)
    assert listening.renewal(None, lease(0, 5), NOW) == lease(0, 20)


def test_the_longest_listener_is_the_one_shown():
    leases = [lease(5, plan="pln"), lease(2, plan="pln"), lease(0, plan="other")]
    assert listening.of(plan(), [], leases) == Listening(
        agent=AGENT, active=True, since=later(2), until=later(30)
    )
    assert listening.of(plan(), [], leases[2:]) is None
