"""Nobody approves a change that they were not shown."""

import pytest

from consensus_core import Conflict, Edit, Forbidden, Invalid, NotFound

JOBS = """# Jobs

A job times out after five minutes. It is then marked failed.

Times are shown in local time.

The API will answer 429 when it is busy.

Workers log to stderr, one line for each job.
"""
COSTS = "\n## Costs\n\nAbout 1,800 a month.\n"


@pytest.fixture
def submit(agent):
    def submit(*changes, text=JOBS):
        for old, new in changes:
            text = text.replace(old, new)
        return agent.submit(project="Default", key="k", text=text)

    return submit


@pytest.fixture
def plan(submit):
    return submit().id


def standings(diff):
    return [(change.standing, change.new or change.old) for change in diff.changes]


def changed(words):
    return [(each.op, each.text) for each in words if each.op != "same"]


def only(client, plan):
    (thread,) = client.read_plan(id=plan).threads
    return thread


def test_a_change_in_the_next_sentence_is_flagged_and_shown_beside(me, submit, plan, thread):
    submit(("five minutes", "an hour"), ("marked failed", "silently deleted"))
    asked, unasked = me.diff(id=plan).changes
    assert (asked.new, asked.thread, asked.unasked) == (
        "A job times out after an hour.",
        thread,
        False,
    )
    assert (unasked.new, unasked.thread, unasked.unasked) == (
        "It is then silently deleted.",
        None,
        True,
    )
    assert (unasked.beside, unasked.by) == ((thread,), ("Claude by user",))
    assert changed(only(me, plan).replies[-1].change.words) == [
        ("removed", "five minutes"),
        ("added", "an hour"),
    ]


def test_a_paragraph_added_after_the_passage_is_flagged(me, submit, plan):
    thread = me.thread(id=plan, text="Harsh.", anchor="marked failed").id
    submit(("marked failed.", "retried.\n\nAfter that it is deleted."))
    assert [(c.standing, c.beside) for c in me.diff(id=plan).changes] == [
        ("asked", ()),
        ("unasked", (thread,)),
    ]
    assert only(me, plan).anchor.text == "retried"


def test_an_apply_and_a_plain_write_are_judged_by_the_sentence_too(me, agent, plan, thread):
    agent.write_text(id=plan, revision=1, edits=[Edit("five", "ten"), Edit("marked", "left")])
    me.resolve(id=plan, thread=thread)
    edits = [Edit("ten", "nine"), Edit("failed", "alone"), Edit("stderr", "syslog")]
    done = agent.apply(id=plan, thread=thread, outcome="Nine.", revision=2, edits=edits)
    assert [c.standing for c in me.diff(id=plan, to=2).changes] == ["asked", "unasked"]
    assert [(c.standing, c.elsewhere) for c in me.diff(id=plan).changes] == [
        ("asked", False),
        ("unasked", False),
        ("unasked", True),
    ]
    assert (done.thread.applied.elsewhere, changed(done.thread.applied.shown)) == (
        True,
        [("removed", "ten"), ("added", "nine")],
    )


def test_a_question_asks_for_no_change(me, submit, plan):
    thread = me.thread(id=plan, text="Why five?", anchor="five minutes", question=True).id
    sent = submit(("five", "ten"))
    (change,) = me.diff(id=plan).changes
    assert (change.unasked, change.beside, sent.changed, sent.untouched) == (
        True,
        (thread,),
        (),
        (),
    )


def test_an_agent_cannot_ask_itself_for_a_change(me, agent, plan):
    own = agent.thread(id=plan, text="Shorter.", anchor="five minutes", resolve=True).id
    agent.apply(id=plan, thread=own, outcome="Done.", revision=1, edits=[Edit("five", "two")])
    other = agent.thread(id=plan, edits=[Edit("stderr", "nowhere")]).id
    agent.accept(id=plan, thread=other)
    assert [change.unasked for change in me.unreviewed(id=plan).changes] == [True, True]


@pytest.mark.parametrize("ahead", [True, False])
def test_a_claim_is_offered_on_its_card_and_counts_as_unread_until_accepted(
    me, agent, submit, plan, ahead
):
    thread = me.thread(id=plan, text="Add a section on costs.").id
    if not ahead:
        submit(("stderr", "syslog"), text=JOBS + COSTS)
    assert agent.claim_change(id=plan, thread=thread, quote="## Costs").pending == ahead
    submit(("stderr", "syslog"), text=JOBS + COSTS)
    assert changed(only(me, plan).replies[-1].change.words) == [
        ("added", "Costs"),
        ("added", "About 1,800 a month."),
    ]
    stray, section = me.unreviewed(id=plan).changes
    assert (stray.standing, section.standing, section.unasked, section.thread) == (
        "unasked",
        "claimed",
        True,
        thread,
    )
    assert (section.new, me.accept_changed(id=plan, revision=2).threads) == (COSTS.strip(), ())
    assert me.accept(id=plan, thread=thread).thread.applied.revision == 2
    assert [c.standing for c in me.unreviewed(id=plan).changes] == ["unasked", "asked"]


def test_a_claim_that_the_next_revision_does_not_bear_out_lapses(me, agent, submit, plan):
    thread = me.thread(id=plan, text="Add costs.").id
    agent.claim_change(id=plan, thread=thread, quote="Costs")
    submit(("five", "ten"))
    submit(("five", "ten"), text=JOBS + COSTS)
    assert [c.standing for c in me.unreviewed(id=plan).changes] == ["unasked", "unasked"]


def test_a_reviewer_links_and_unlinks_a_change(me, agent, submit, plan, thread):
    costs = me.thread(id=plan, text="Add costs.").id
    submit(("five", "ten"), text=JOBS + COSTS)
    asked, section = me.unreviewed(id=plan).changes
    with pytest.raises(Forbidden, match="for people only"):
        agent.link_change(id=plan, thread=costs, change=section.id)
    me.link_change(id=plan, thread=costs, change=section.id)
    me.link_change(id=plan, thread=thread, change=asked.id, linked=False)
    assert [(c.standing, c.threads, c.linked) for c in me.unreviewed(id=plan).changes] == [
        ("unasked", (), False),
        ("asked", (costs,), True),
    ]
    assert me.accept_changed(id=plan, revision=2).threads == ()
    assert me.accept(id=plan, thread=costs).thread.applied.outcome.endswith("made in revision 2.")

    submit(("five", "ten"), text=JOBS + COSTS.replace("1,800", "3,600"))
    assert [c.standing for c in me.unreviewed(id=plan).changes] == ["unasked", "asked", "unasked"]


@pytest.mark.parametrize(
    ("change", "refusal"), [("x", Invalid), ("1-9-0-1-0-1", NotFound), ("1-1-0-1-0-1", NotFound)]
)
def test_a_link_names_a_real_change(me, plan, thread, change, refusal):
    with pytest.raises(refusal):
        me.link_change(id=plan, thread=thread, change=change)


def test_links_survive_a_copy_and_an_export(me, submit, plan):
    costs = me.thread(id=plan, text="Add costs.").id
    submit(text=JOBS + COSTS)
    me.link_change(id=plan, thread=costs, change=me.unreviewed(id=plan).changes[0].id)
    project = me.read_plan(id=plan).project.id
    me.copy_item(id=plan, project=project)
    me.call(
        "import_project",
        {"Export": me.call("export_item", {"Id": plan}), "Into": {"Project": project}},
    )
    plans = [each.id for each in me.list_plans().plans if each.kind == "plan"]
    assert [standings(me.unreviewed(id=each)) for each in plans] == [[("asked", COSTS.strip())]] * 3


def test_only_a_verdict_or_a_mark_moves_a_persons_own_baseline(me, team, submit, plan):
    submit(("five", "ten"))
    me.read_plan(id=plan), me.diff(id=plan), me.unreviewed(id=plan)
    assert (me.read_plan(id=plan).baseline, me.unreviewed(id=plan).from_) == (None, 1)
    sent_back = me.sign_off(id=plan, verdict="revise", revision=2)
    assert [change.new for change in sent_back.unasked] == [
        "A job times out after ten minutes. It is then marked failed."
    ]
    submit(("five", "ten"), ("stderr", "syslog"))
    assert [len(each.unreviewed(id=plan).changes) for each in (me, team.lead)] == [1, 2]
    me.mark_reviewed(id=plan, revision=3)
    assert [len(each.unreviewed(id=plan).changes) for each in (me, team.lead)] == [0, 2]
    me.mark_reviewed(id=plan, revision=1)
    assert len(me.sign_off(id=plan, verdict="approve", revision=3).unasked) == 2
    assert me.read_plan(id=plan).baseline == 3


def test_a_persons_own_edit_is_flagged_to_others_only(me, team, agent, plan):
    me.write_text(id=plan, edits=[Edit("stderr", "syslog")], revision=1)
    assert [each.diff(id=plan).changes[0].standing for each in (me, team.lead, agent)] == [
        "own",
        "unasked",
        "unasked",
    ]


def test_a_person_editing_a_sentence_does_not_hide_what_the_agent_did_to_it(me, submit, plan):
    submit(("marked failed", "silently deleted"))
    me.write_text(id=plan, edits=[Edit("then", "next")], revision=2)
    assert [c.standing for c in me.unreviewed(id=plan).changes] == ["unasked"]


def test_a_restore_brings_a_thread_back_and_takes_its_change_off_offer(me, submit, plan, thread):
    submit(("five minutes", "one hour"))
    second = me.read_plan(id=plan).text
    me.write_text(id=plan, text=JOBS, revision=2)
    assert (only(me, plan).anchor.text, only(me, plan).detached, only(me, plan).undone) == (
        "five minutes",
        False,
        True,
    )
    assert (standings(me.diff(id=plan))[0][0], me.list_revisions(id=plan).revisions[-1].note) == (
        "own",
        "Restored revision 1",
    )
    assert me.accept_changed(id=plan, revision=3).threads == ()
    me.write_text(id=plan, text=second, revision=3)
    assert [each.anchor.text for each in me.accept_changed(id=plan, revision=4).threads] == [
        "one hour"
    ]


def test_a_section_that_was_added_and_then_removed_is_no_change(me, submit, plan):
    submit(text=JOBS + COSTS)
    submit(("five", "ten"))
    assert [c.old_lines.first for c in me.unreviewed(id=plan).changes] == [3]


def test_a_restore_to_before_the_baseline_is_not_flagged(me, submit, plan):
    submit(("five", "ten"))
    me.sign_off(id=plan, verdict="revise", revision=2)
    submit(("five", "nine"))
    me.write_text(id=plan, text=JOBS, revision=3)
    assert [c.standing for c in me.unreviewed(id=plan).changes] == ["own"]


TIMES, WORKERS = "Times are shown in local time.", "Workers log to stderr, one line for each job."


@pytest.mark.parametrize("moved", [WORKERS, WORKERS.replace("each", "every")])
def test_a_thread_never_lands_on_a_paragraph_that_was_moved_into_its_place(me, submit, plan, moved):
    me.thread(id=plan, text="Drop this.", anchor=TIMES)
    submit((f"\n{WORKERS}\n", ""), (TIMES, moved))
    assert only(me, plan).detached
    assert [c.new or c.old for c in me.diff(id=plan).changes if not c.unasked] == [TIMES]


def test_a_thread_follows_its_own_paragraph_through_a_swap(me, submit, plan):
    me.thread(id=plan, text="Which zone?", anchor="local time")
    submit((WORKERS, "@"), (TIMES, WORKERS), ("@", "Times are shown in UTC."))
    assert only(me, plan).anchor.text == "UTC"


def test_words_added_to_a_passage_show_on_its_card(me, submit, plan):
    me.thread(id=plan, text="Which zone?", anchor="local time.")
    submit(("local time.", "local time with its offset."))
    assert changed(only(me, plan).replies[-1].change.words) == [("added", " with its offset")]


RETRY = Edit("answer 429", "answer 429 with Retry-After")


@pytest.mark.parametrize("how", ["submits", "writes", "writes it in code marks", "accepts a twin"])
def test_a_suggestion_is_anchored_on_its_old_words_and_applied_once(me, agent, submit, plan, how):
    thread = me.thread(id=plan, edits=[RETRY]).thread
    if how == "submits":
        submit((RETRY.old, RETRY.new))
    elif how == "accepts a twin":
        me.accept(id=plan, thread=agent.thread(id=plan, edits=[RETRY]).id)
    else:
        new = RETRY.new if how == "writes" else "answer 429 with `Retry-After`"
        agent.write_text(id=plan, edits=[Edit(RETRY.old, new)], revision=1)
    done = me.accept(id=plan, thread=thread.id)
    assert (thread.anchor.text, done.state) == ("answer 429", "applied")
    assert me.read_plan(id=plan).text.count("Retry-After") == 1


def test_a_suggestion_that_reaches_past_its_passage_is_asked_for(me, submit, plan):
    me.thread(id=plan, anchor="five minutes", edits=[Edit("each job.", "each job. Logs are kept.")])
    submit(("each job.", "each job. Logs are kept. Or sold."))
    assert standings(me.diff(id=plan)) == [("asked", "Logs are kept."), ("unasked", "Or sold.")]


@pytest.mark.parametrize(("unchanged", "times"), [(False, 1), (True, 0)])
def test_a_suggestion_outlasts_a_plain_reply(me, agent, plan, unchanged, times):
    thread = me.thread(id=plan, edits=[RETRY]).id
    agent.reply(id=plan, thread=thread, text="fine")
    me.accept(id=plan, thread=thread, unchanged=unchanged)
    me.reply(id=plan, thread=thread, text="One more thing.")
    me.accept(id=plan, thread=thread)
    assert me.read_plan(id=plan).text.count("Retry-After") == times


def test_a_suggestion_whose_words_were_reworded_is_not_taken_for_made(me, plan):
    thread = me.thread(id=plan, edits=[Edit("then marked failed", "failed")]).id
    me.write_text(id=plan, edits=[Edit("then marked", "later called")], revision=1)
    with pytest.raises(Conflict, match="no longer fits"):
        me.accept(id=plan, thread=thread)


def test_decisions_have_the_wording_that_was_agreed(me, agent, submit, plan, thread):
    submit(("five minutes", "**one** hour"))
    me.accept(id=plan, thread=thread)
    me.accept(id=plan, thread=me.thread(id=plan, edits=[RETRY]).id)
    me.thread(id=plan, edits=[Edit("stderr", "`syslog`")], resolve=True)
    me.thread(id=plan, text="Fine as it is.", anchor="local time", resolve=True)
    wordings = {each.wording for each in me.decisions(project="Default").decisions}
    assert wordings == {
        None,
        "syslog",
        "The API will answer 429 with Retry-After when it is busy.",
        "one hour",
    }


def test_an_approval_that_is_not_enough_says_who_is_awaited_and_asks_them(me, team, agent, plan):
    me.request_review(id=plan, reviewers=["member"])
    team.member.sign_off(id=plan, verdict="revise", revision=1)
    me.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    cursor = team.member.waiting().cursor
    assert me.sign_off(id=plan, verdict="approve", revision=2).awaited == ("member",)
    (review,) = team.member.wait(after=cursor, timeout=0).reviews
    assert review.why == "User approved revision 2, and it needs your approval too"
    team.member.sign_off(id=plan, verdict="approve", revision=2)
    assert [each.sign_off.verdict for each in agent.wait(after=cursor).sign_offs] == ["approve"]


def test_a_plan_that_is_sent_back_waits_on_its_author(me, team, agent, plan):
    theirs = team.member.create_plan(project="Default", title="Mine", text=JOBS).id
    for each in (plan, theirs):
        me.sign_off(id=each, verdict="revise", revision=1)

    def sent_back():
        return [
            [each.plan.id for each in who.waiting().sent_back] for who in (team.member, agent, me)
        ]

    assert (sent_back(), team.member.waiting().count) == ([[theirs], [plan], []], 1)
    me.set_role(project="Default", id="member", role="Watchers")
    assert sent_back() == [[], [plan], [theirs]]
    me.request_review(id=theirs)
    assert sent_back() == [[], [plan], []]


def test_a_plan_that_changes_after_approval_waits_on_its_reviewers(me, agent, plan):
    me.sign_off(id=plan, verdict="approve", revision=1)
    agent.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    assert [each.why for each in me.waiting().reviews] == [
        "Claude by User changed it after it was approved"
    ]


@pytest.mark.parametrize("accepts", [False, True])
def test_an_agent_that_writes_its_own_copy_over_a_reviewers_edit_is_flagged(
    me, agent, plan, accepts
):
    if accepts:
        suggestion = me.thread(id=plan, text="Longer.", edits=[Edit("five", "ten")])
        me.accept(id=plan, thread=suggestion.id)
    else:
        me.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    agent.submit(project="Default", key="k", text=JOBS, revision=2)
    (change,) = me.sign_off(id=plan, verdict="approve", revision=3).unasked
    assert (change.undoes, changed(change.shown)) == (True, [("removed", "ten"), ("added", "five")])
    assert [each.undone for each in me.decisions(project="Default").decisions] == [True] * accepts
    assert me.unreviewed(id=plan).changes == ()


def test_a_reviewer_can_link_a_change_that_undoes_another(me, agent, plan):
    thread = me.thread(id=plan, text="Put it back.").id
    me.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    agent.write_text(id=plan, text=JOBS, revision=2)
    (change,) = me.unreviewed(id=plan).changes
    me.link_change(id=plan, thread=thread, change=change.id)
    assert me.unreviewed(id=plan).changes == ()


def test_accepting_them_all_skips_a_change_that_the_agent_took_back(me, submit, plan, thread):
    submit(("five minutes", "ten minutes"))
    submit(("five minutes", "an hour"))
    submit()
    assert me.accept_changed(id=plan, revision=4).threads == ()
    assert (only(me, plan).undone, only(me, plan).anchor.text) == (True, "five minutes")
    assert [(c.undoes, "an hour" in c.old) for c in me.unreviewed(id=plan).changes] == [
        (True, True)
    ]


def test_going_back_is_asked_for_once_the_reviewer_has_replied(me, submit, plan, thread):
    submit(("five minutes", "ten minutes"))
    me.reply(id=plan, thread=thread, text="No, it was better before.")
    submit()
    assert me.unreviewed(id=plan).changes == ()
    assert len(me.accept_changed(id=plan, revision=3).threads) == 1


@pytest.mark.parametrize(
    ("mover", "onto", "replies", "standing"),
    [
        ("Claude", "answer 429", False, "claimed"),
        ("Other", "answer 429", False, "claimed"),
        ("Claude", "answer 429", True, "asked"),
        (None, "answer 429", False, "asked"),
        ("Claude", "five", False, "asked"),
    ],
)
def test_an_agent_cannot_make_a_change_asked_by_moving_a_thread_onto_it(
    me, submit, plan, thread, mover, onto, replies, standing
):
    (me.as_service(mover) if mover else me).reanchor(id=plan, thread=thread, anchor=onto)
    if replies:
        me.reply(id=plan, thread=thread, text="Yes, there.")
    submit((onto, "something else"))
    assert [each.standing for each in me.unreviewed(id=plan).changes] == [standing]


def test_nor_by_moving_a_resolved_thread_before_it_applies_it(me, agent, plan, thread):
    me.resolve(id=plan, thread=thread)
    agent.reanchor(id=plan, thread=thread, anchor="answer 429")
    agent.apply(id=plan, thread=thread, outcome="Done.", edits=[Edit("429", "200")], revision=1)
    assert [each.unasked for each in me.unreviewed(id=plan).changes] == [True]
