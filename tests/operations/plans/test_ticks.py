import pytest

from consensus_core import Edit

TASKS = (
    "# Tasks\n\n- [ ] Add the table. Index it.\n  - [ ]* Test it\n1. [x] Agree the name\n\n"
    "```\n- [ ] an example\n```\n\nSee a[ ] too.\n\n    - [ ] indented code\n"
)


@pytest.fixture
def submit(agent):
    return lambda text: agent.submit(project="Default", key="k", text=text)


@pytest.fixture
def plan(me, submit):
    return me.sign_off(id=submit(TASKS).id, verdict="approve", revision=1).id


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_ticks_show_progress_and_keep_the_approval(me, submit, plan, saved):
    assert str(me.read_plan(id=plan).plan.progress) == "1 of 3"
    after = submit(saved(TASKS.replace("[ ] Add", "[x] Add").replace("[ ]*", "[-]*"))).plan
    assert (after.id, after.revision, str(after.progress)) == (plan, 2, "2 of 3")
    assert (after.sign_off.current, after.review, me.waiting().reviews) == (True, None, ())
    assert {(c.standing, c.unasked) for c in me.unreviewed(id=plan).changes} == {
        ("progress", False)
    }
    copy = me.import_project(export=me.export_project(project="Default"), mode="copy").report
    assert me.read_plan(id=copy.written[-1]).plan.sign_off.current


@pytest.mark.parametrize(
    ("old", "new"),
    [("[ ] an", "[x] an"), ("[ ] indented", "[x] indented"), ("a[ ]", "a[x]"), ("Index", "Drop")],
)
def test_any_other_change_voids_it_and_only_that_change_is_flagged(me, submit, plan, old, new):
    after = submit(TASKS.replace("[ ] Add", "[x] Add").replace(old, new)).plan
    assert (after.sign_off.current, after.review.revision) == (False, 2)
    (flagged,) = [each for each in me.unreviewed(id=plan).changes if each.unasked]
    assert (new in flagged.new, "Add" in flagged.new) == (True, False)


def test_a_tick_does_not_bring_back_an_approval(me, agent, plan):
    agent.write_text(id=plan, edits=[Edit("Index", "Drop")], revision=1)
    ticked = agent.write_text(id=plan, edits=[Edit("[ ] Add", "[x] Add")], revision=2)
    assert not ticked.plan.sign_off.current


def test_a_tick_before_any_approval_is_an_ordinary_change(me, submit):
    submit(TASKS)
    plan = submit(TASKS.replace("[ ] Add", "[x] Add")).id
    assert [each.unasked for each in me.unreviewed(id=plan).changes] == [True]


def test_ticks_do_not_ask_several_reviewers_again(me, team, submit):
    plan = me.request_review(id=submit(TASKS).id, reviewers=["member"]).id
    for reviewer in (team.member, me):
        reviewer.sign_off(id=plan, verdict="approve", revision=1)
    after = submit(TASKS.replace("[ ] Add", "[x] Add")).plan
    assert (after.review, after.reviewers[0].sign_off.verdict) == (None, "approve")
