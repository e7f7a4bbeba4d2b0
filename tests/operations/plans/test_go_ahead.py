"""A build that starts without an approval, and an approval's choice of how the build runs."""

import pytest

import consensus_core
from consensus_core import Conflict, Forbidden, Invalid
from consensus_core.rules.plans import rounds


@pytest.fixture
def submit(agent):
    def submit(text="# Queue\n\nUse a list.\n", **options):
        return agent.submit(project="Default", key="k", text=text, **options).id

    return submit


@pytest.mark.parametrize("earlier", [None, "revise", "approve"])
def test_going_ahead_leaves_every_inbox_and_is_no_verdict(me, agent, submit, earlier):
    plan = submit()
    if earlier:
        me.sign_off(id=plan, verdict=earlier, revision=1)
    submit("# Queue\n\nUse a long list.\n")
    before, cursor = me.read_plan(id=plan).plan, me.waiting().cursor

    after = agent.record_go_ahead(id=plan).plan

    assert (after.went_ahead.revision, after.went_ahead.service) == (2, "Claude")
    assert (after.sign_off, rounds.verdict_on(after)) == (before.sign_off, None)
    assert (me.waiting().count, agent.waiting().count) == (0, 0)
    news = agent.wait(after=cursor, plan=plan, timeout=0)
    assert (news.timed_out, news.sign_offs) == (False, ())
    with pytest.raises(Conflict, match="without an approval"):
        rounds.check_agreed(after, ())


def test_it_names_the_revision_that_the_agent_has_and_outlasts_later_rounds(me, agent, submit):
    me.write_text(id=(plan := submit()), text="# Queue\n\nUse a heap.\n", revision=1)
    recorded = agent.record_go_ahead(id=plan).plan.went_ahead
    assert (recorded.revision, agent.record_go_ahead(id=plan).plan.went_ahead) == (1, recorded)
    for act in (submit, lambda: me.sign_off(id=plan, verdict="revise", revision=2)):
        act()
        assert me.read_plan(id=plan).plan.went_ahead.current is False
        assert agent.record_go_ahead(id=plan).plan.is_built_unapproved


def test_an_approved_plan_stays_approved(me, agent, submit):
    me.sign_off(id=(plan := submit()), verdict="approve", revision=1)
    assert agent.record_go_ahead(id=plan).plan.went_ahead is None


def test_only_the_submitter_may_record_it(me, submit):
    with pytest.raises(Forbidden, match="last submitted"):
        me.as_service("Other").record_go_ahead(id=submit())


def test_an_export_carries_it_and_an_older_one_does_not_undo_it(me, agent, submit):
    plan, project = submit(), me.list_projects().projects[0].id
    older = me.call("export_project", {"Project": project})
    agent.record_go_ahead(id=plan)
    newer = me.call("export_project", {"Project": project})
    me.import_project(export=older, mode="merge")
    with consensus_core.open() as elsewhere:
        elsewhere.import_project(export=older)
        elsewhere.import_project(export=newer, mode="merge")
        for client in (me, elsewhere):
            after = client.read_plan(id=plan).plan
            assert (after.is_built_unapproved, after.review) == (True, None)


def test_an_approval_chooses_only_a_mode_that_the_waiting_agent_offers(me, submit):
    plan = submit()
    with pytest.raises(Conflict, match="no waiting agent offers"):
        me.sign_off(id=plan, verdict="approve", revision=1, mode="accept-edits")
    submit(modes=["ask", "accept-edits"])
    with pytest.raises(Invalid, match="only with an approval"):
        me.sign_off(id=plan, verdict="revise", revision=1, mode="ask")
    judged = me.sign_off(id=plan, verdict="approve", revision=1, mode="accept-edits").plan
    assert judged.sign_off.mode == "accept-edits"
