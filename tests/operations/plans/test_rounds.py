import pytest

from consensus_core import Check, Conflict, Edit, Forbidden, Invalid, NotFound, Step
from support import PLAN


@pytest.fixture
def submit(agent):
    return lambda text, key="session-1": agent.submit(project="Default", key=key, text=text)


@pytest.fixture
def plan(submit):
    return submit(PLAN).id


def test_a_submission_waits_on_the_owner_with_no_threads(me, agent, submit):
    sent = submit(PLAN)
    assert (sent.created, sent.title, sent.merged) == (True, "Cache", False)
    assert [r.why for r in me.waiting().reviews] == [
        "Claude by User submitted revision 1 for review"
    ]
    assert agent.waiting().reviews == ()
    assert submit(PLAN, key="session-2").id != sent.id


def test_the_same_text_again_makes_no_revision(submit, plan, thread):
    again = submit(PLAN)
    assert (again.id, again.created, again.revision, again.untouched) == (plan, False, 1, (thread,))


def test_a_stale_rewrite_never_erases_the_reviewers_edit(me, submit, plan):
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    second = submit(PLAN.replace("five", "ten"))
    third = submit(PLAN.replace("five", "nine"))
    assert second.text == PLAN.replace("five", "ten").replace("Friday", "Monday")
    assert (third.merged, third.text) == (
        True,
        PLAN.replace("five", "nine").replace("Friday", "Monday"),
    )


def test_a_conflict_keeps_the_reviewers_words_and_suggests_the_agents(me, submit, plan):
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    sent = submit(PLAN.replace("Friday", "Sunday"))
    assert "Ship on Monday." in sent.text
    (entry,) = me.waiting().waiting
    assert (entry.thread.id, entry.thread.anchor.text) == (*sent.conflicts, "Ship on Monday.")
    assert submit(PLAN.replace("Friday", "Sunday")).conflicts == ()
    me.accept(id=plan, thread=entry.thread.id)
    assert me.read_plan(id=plan).text == PLAN.replace("Friday", "Sunday")


def test_each_thread_shows_what_the_round_did_for_it(me, submit, plan, thread):
    ignored = me.thread(id=plan, text="Which order?", anchor="oldest entry").id
    sent = submit(PLAN.replace("five minutes", "an hour").replace("Friday", "Monday"))
    assert (sent.changed, sent.untouched) == ((thread,), (ignored,))

    changed, left = me.list_threads(id=plan).threads
    assert (changed.anchor.text, changed.waiting_on_me, left.untouched) == ("an hour", True, 2)
    words = [(each.op, each.text) for each in changed.replies[-1].change.words]
    assert words == [("removed", "five minutes"), ("added", "an hour")]
    assert [(c.thread, c.unasked) for c in me.diff(id=plan).changes] == [
        (thread, False),
        (None, True),
    ]

    with pytest.raises(Conflict, match="since revision 1"):
        me.accept_changed(id=plan, revision=1)
    (accepted,) = me.accept_changed(id=plan, revision=2).threads
    assert (accepted.id, accepted.state, accepted.applied.revision) == (thread, "applied", 2)


def test_a_change_that_the_agent_promised_in_a_reply_counts_as_asked_for(
    agent, submit, plan, thread
):
    agent.reply(id=plan, thread=thread, text="I will make it an hour.")
    assert submit(PLAN.replace("five minutes", "an hour")).changed == (thread,)


def test_an_approval_is_of_one_revision(me, plan):
    with pytest.raises(Conflict, match="reload and review again"):
        me.sign_off(id=plan, verdict="approve", revision=2)
    signed = me.sign_off(id=plan, verdict="approve", revision=1, note="Go.").plan.sign_off
    assert (signed.current, signed.note, me.waiting().reviews) == (True, "Go.", ())
    assert not me.write_text(id=plan, text="Other.", revision=1).plan.sign_off.current


def test_approving_over_open_threads_needs_anyway(me, plan, thread):
    with pytest.raises(Conflict, match="Anyway") as refusal:
        me.sign_off(id=plan, verdict="approve", revision=1)
    assert refusal.value.extra == {"Threads": [thread]}
    assert me.sign_off(id=plan, verdict="revise", revision=1).plan.sign_off.verdict == "revise"
    assert me.sign_off(
        id=plan, verdict="approve", revision=1, anyway=True
    ).plan.sign_off.anyway == (thread,)


def test_an_agent_cannot_sign_off(me, agent, plan):
    with pytest.raises(Forbidden, match="for people only"):
        agent.sign_off(id=plan, verdict="approve", revision=1)
    assert me.read_plan(id=plan).plan.sign_off is None


def test_an_approved_plan_is_not_reviewed_again_until_it_changes(me, submit, plan):
    me.sign_off(id=plan, verdict="approve", revision=1)
    assert submit(PLAN).plan.review is None
    assert submit(f"{PLAN}\nMore.\n").plan.review.revision == 2


def test_a_new_title_is_a_new_plan_only_after_approval(me, submit, plan):
    renamed = submit(PLAN.replace("# Cache", "# Caching"))
    assert (renamed.id, renamed.title) == (plan, "Caching")
    me.sign_off(id=plan, verdict="approve", revision=2)
    assert submit("# Logging\n\nTo stderr.").id != plan


def test_a_submission_whose_plan_is_in_the_trash_starts_another(me, submit, plan):
    me.delete_plan(id=plan)
    assert submit(PLAN).id != plan


def test_a_build_log_is_a_thread_that_blocks_nothing(me, agent, plan):
    steps = [Step("Add the cache", "done"), Step("Roll out", "skipped", "needs a key")]
    log = agent.report_build(
        id=plan, revision=1, commits="1a2b..3c4d", steps=steps, checks=[Check("pytest", True)]
    ).thread
    assert (log.build.steps, log.turn) == (tuple(steps), ("user",))
    assert "**skipped**: Roll out (needs a key)" in log.replies[0].text
    assert me.sign_off(id=plan, verdict="approve", revision=1).plan.sign_off.anyway == ()
    assert me.resolve(id=plan, thread=log.id).state == "resolved"
    assert me.decisions(project="Default").decisions == ()


def test_a_build_names_a_real_revision_and_plain_commits(agent, plan):
    with pytest.raises(NotFound, match="no such revision"):
        agent.report_build(id=plan, revision=2)
    with pytest.raises(Invalid, match="Commits"):
        agent.report_build(id=plan, revision=1, commits="--output=x")


def test_a_round_that_took_up_an_edit_does_not_bring_it_back_or_clash_with_it(me, agent):
    def submit(text, **more):
        return agent.submit(project="Default", key="k", text=text, **more)

    plan = submit(PLAN).id
    edits = [
        Edit("five", "ten"),
        Edit("Friday", "Monday"),
        Edit("# Cache\n", "# Cache\n\nA note.\n"),
    ]
    me.write_text(id=plan, edits=edits, revision=1)
    me.thread(id=plan, anchor="ten minutes", text="Say it in seconds.")
    seen = me.read_plan(id=plan).text
    me.write_text(id=plan, edits=[Edit("A note.\n\n", "")], revision=2)
    sent = submit(seen.replace("ten minutes", "600 seconds").replace("Monday", "Friday"), seen=2)
    expected = PLAN.replace("five minutes", "600 seconds").replace("Friday", "Monday")
    assert (sent.text, sent.conflicts, len(sent.changed)) == (expected, (), 1)


def test_after_an_approval_the_words_tell_a_new_plan_whatever_the_heading(me, submit, plan):
    me.sign_off(id=plan, verdict="approve", revision=1)
    assert submit(PLAN.replace("# Cache", "# Caching")).id == plan
    other = submit("# Cache\n\nThe sign-in page needs a dark theme.\n")
    assert (other.created, other.id != plan) == (True, True)
    assert submit("## Context\n\nAll of it is rewritten while under review.\n").id == other.id
