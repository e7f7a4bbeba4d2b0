import pytest

from consensus_core import Anchor, Conflict, Edit, Invalid, NotFound
from support import PLAN, everything

TEN = [Edit("five minutes", "ten minutes")]


def turns(client):
    return [(entry.next, entry.why) for entry in client.waiting().waiting]


def test_the_turn_passes_through_comment_reply_resolve_and_apply(me, agent, plan, thread):
    assert (turns(me), turns(agent)) == ([], [("reply", "User commented, and nobody has replied")])

    agent.reply(id=plan, thread=thread, text="Ten, then?")
    assert (turns(me), turns(agent)) == ([("reply", "Claude by User replied last")], [])

    me.resolve(id=plan, thread=thread)
    assert (turns(me), turns(agent)) == ([], [("apply", "User resolved it; it is not applied yet")])

    done = agent.apply(id=plan, thread=thread, outcome="Now ten.", edits=TEN, revision=1)
    assert (turns(me), turns(agent)) == ([], [])
    assert (done.state, done.plan.revision, done.plan.state_line) == ("applied", 2, "1 applied")
    assert (done.thread.anchor.text, done.thread.quoted.text) == ("ten minutes", "five minutes")
    assert me.read_plan(id=plan).text == PLAN.replace("five", "ten")
    last = me.list_revisions(id=plan).revisions[-1]
    assert (last.reason, last.thread, last.speaker) == ("apply", thread, "Claude by user")


def test_a_reply_reopens_and_reverts_nothing(me, agent, plan, thread):
    me.resolve(id=plan, thread=thread)
    agent.apply(id=plan, thread=thread, outcome="Ten.", edits=TEN, revision=1)

    again = me.reply(id=plan, thread=thread, text="Still too short.")
    assert (again.reopened, again.state, again.thread.applied.outcome) == (True, "reopened", "Ten.")
    assert "ten minutes" in me.read_plan(id=plan).text

    me.resolve(id=plan, thread=thread)
    done = agent.apply(id=plan, thread=thread, outcome="Left as it is.").thread
    assert [each.outcome for each in done.applies] == ["Ten.", "Left as it is."]
    assert me.read_plan(id=plan).revision == 2


def test_posting_with_resolve_is_one_write_and_one_event(me, plan, thread):
    with me.events() as stream:
        new = me.thread(id=plan, text="Drop the rollout.", resolve=True)
        replied = me.reply(id=plan, thread=thread, text="Make it ten.", resolve=True)
        events = iter(stream)
        assert [next(events).kind, next(events).kind] == ["resolved", "resolved"]
    assert (new.state, replied.state, replied.resolved) == ("resolved", "resolved", True)


def test_apply_refuses_in_the_contracts_order(me, agent, plan, thread):
    wrong = {"id": plan, "thread": thread, "text": "New.", "revision": 7, "anchor": "absent"}
    with pytest.raises(Invalid, match="Outcome is required"):
        agent.apply(outcome=" ", **wrong)
    with pytest.raises(Conflict, match="contested"):
        agent.apply(outcome="Done.", **wrong)
    me.resolve(id=plan, thread=thread)
    before = everything(me)
    with pytest.raises(Conflict, match="since revision 7; reload and apply again") as stale:
        agent.apply(outcome="Done.", **wrong)
    with pytest.raises(Invalid, match="the anchor text was not found in the plan"):
        agent.apply(outcome="Done.", **{**wrong, "revision": 1})
    assert stale.value.extra == {"Revision": 1}
    assert everything(me) == before


def test_applying_the_same_text_makes_no_revision_and_is_never_stale(me, plan, thread):
    me.resolve(id=plan, thread=thread)
    assert (
        me.apply(id=plan, thread=thread, outcome="As is.", text=PLAN, revision=9).plan.revision == 1
    )
    with pytest.raises(Conflict, match="already applied"):
        me.apply(id=plan, thread=thread, outcome="Again.")
    with pytest.raises(Conflict, match="already applied"):
        me.resolve(id=plan, thread=thread)


@pytest.mark.parametrize(("anchor", "lands_on"), [(None, "an hour"), ("Friday", "Friday")])
def test_a_thread_moves_onto_what_its_own_apply_wrote(me, plan, thread, anchor, lands_on):
    me.resolve(id=plan, thread=thread)
    edits = [Edit("five minutes", "an hour")]
    done = me.apply(id=plan, thread=thread, outcome="Done.", edits=edits, revision=1, anchor=anchor)
    assert (done.thread.anchor.text, done.thread.detached) == (lands_on, False)


def test_an_apply_says_when_it_changed_other_blocks(me, plan, thread):
    me.resolve(id=plan, thread=thread)
    edits = [*TEN, Edit("Friday", "Monday")]
    assert me.apply(
        id=plan, thread=thread, outcome="Ten.", edits=edits, revision=1
    ).thread.applied.elsewhere
    assert [(c.thread, c.elsewhere) for c in me.diff(id=plan).changes] == [
        (thread, False),
        (thread, True),
    ]


def test_accept_makes_the_suggested_change_with_no_model(me, agent, plan, thread):
    agent.reply(id=plan, thread=thread, edits=TEN)
    assert turns(me) == [("review", "Claude by User suggested wording")]
    done = me.accept(id=plan, thread=thread)
    assert (done.state, done.thread.resolved.by) == ("applied", "user")
    assert me.read_plan(id=plan).text == PLAN.replace("five", "ten")


def test_a_suggestion_that_no_longer_fits_is_not_accepted(me, agent, plan, thread):
    agent.reply(id=plan, thread=thread, edits=TEN)
    me.write_text(id=plan, edits=[Edit("five", "six")], revision=1)
    before = everything(me)
    with pytest.raises(Conflict, match="no longer fits"):
        me.accept(id=plan, thread=thread)
    assert everything(me) == before


def test_a_suggestion_must_fit_when_it_is_made(agent, plan):
    with pytest.raises(Invalid, match=r"Edits\[0\].Old was not found"):
        agent.thread(id=plan, edits=[Edit("six minutes", "ten")])
    with pytest.raises(Invalid, match="no rewrite"):
        agent.thread(id=plan, text="Why?", question=True, edits=TEN)


def test_an_answered_question_is_accepted_with_no_change(me, agent, plan):
    asked = me.thread(id=plan, text="Why five?", question=True).id
    assert [step for step, _ in turns(agent)] == ["answer"]
    agent.reply(id=plan, thread=asked, text="It matches the token's life.")
    done = me.accept(id=plan, thread=asked)
    assert (done.state, done.plan.revision) == ("applied", 1)


@pytest.mark.parametrize("settle", ["resolve", "accept"])
def test_nobody_settles_on_a_reply_that_they_have_not_seen(me, agent, plan, thread, settle):
    seen = agent.reply(id=plan, thread=thread, text="Ten?").thread.replies[-1].id
    newer = agent.reply(id=plan, thread=thread, text="Or never expire.").thread.replies[-1].id
    with pytest.raises(Conflict, match="newer reply") as refusal:
        getattr(me, settle)(id=plan, thread=thread, last_reply=seen)
    assert refusal.value.extra == {"LastReply": newer}


def test_a_thread_detaches_with_its_words_and_returns_with_them(me, plan, thread):
    me.write_text(id=plan, edits=[Edit("Entries live for **five minutes**.\n\n", "")], revision=1)
    (lost,) = me.list_threads(id=plan, status="detached").threads
    assert (lost.anchor.text, lost.found, lost.state) == ("five minutes", None, "contested")
    me.write_text(id=plan, text=PLAN, revision=2)
    assert me.list_threads(id=plan, status="detached").threads == ()


def test_an_ambiguous_quote_offers_candidates_that_work(me, plan, thread):
    me.write_text(id=plan, text="go go go", revision=1)
    with pytest.raises(Invalid, match="more than one place") as refusal:
        me.reanchor(id=plan, thread=thread, anchor="go")
    last = refusal.value.extra["Candidates"][-1]
    moved = me.call("reanchor", {"Id": plan, "Thread": thread, "Anchor": last})["Thread"]
    assert (moved["Found"]["Start"], moved["Quoted"]["Text"]) == (6, "five minutes")


def test_offsets_come_in_utf16_and_in_code_points(me):
    plan = me.create_plan(title="Launch", text="🚀🚀 ship it").id
    found = me.thread(id=plan, text="When?", anchor=Anchor("ship")).thread.found
    assert (found.start, found.end, found.start_char, found.end_char) == (5, 9, 3, 7)


def test_filters_and_the_state_line_agree(me, agent, plan, thread):
    mine = agent.thread(id=plan, text="Why Friday?", anchor="Friday").id
    resolved = me.thread(id=plan, text="Fine.", resolve=True).id
    reopened = me.thread(id=plan, text="Hm.", resolve=True).id
    me.reply(id=plan, thread=reopened, text="No.")
    wanted = {
        "all": [thread, mine, resolved, reopened],
        "contested": [thread, mine, reopened],
        "reopened": [reopened],
        "resolved": [resolved],
        "applied": [],
        "mine": [mine],
    }
    assert {k: [t.id for t in me.list_threads(id=plan, status=k).threads] for k in wanted} == wanted
    line = "waiting on you 1 · 3 contested, 1 reopened · 1 resolved"
    assert me.read_plan(id=plan).plan.state_line == line


def test_a_deleted_thread_leaves_its_revision(me, plan, thread):
    me.reply(id=plan, thread=thread, edits=TEN)
    me.accept(id=plan, thread=thread)
    assert me.delete_thread(id=plan, thread=thread).deleted == thread
    assert "ten minutes" in me.read_revision(id=plan, revision=2).revision.text
    with pytest.raises(NotFound, match="no such thread"):
        me.reply(id=plan, thread=thread, text="Hello?")


def test_a_document_has_no_threads(me):
    document = me.create_plan(title="Notes", kind="document").id
    with pytest.raises(Conflict, match="a document has no threads"):
        me.thread(id=document, text="Why?")


def test_a_suggestion_never_lands_on_a_lookalike(me, agent, plan):
    suggestion = agent.thread(id=plan, edits=[Edit("Friday", "Tuesday")]).id
    fitting = agent.thread(id=plan, edits=[Edit("oldest", "largest")]).id
    other = [Edit("Ship on Friday.\n", ""), Edit("# Cache\n", "# Cache\n\nWe met last Friday.\n")]
    me.write_text(id=plan, edits=[*other, Edit("goes first", "is evicted")], revision=1)
    with pytest.raises(Conflict, match="no longer fits"):
        me.accept(id=plan, thread=suggestion)
    me.accept(id=plan, thread=fitting)
    assert "The largest entry is evicted." in me.read_plan(id=plan).text
