import pytest

from consensus_core import Conflict, Forbidden, Invalid, Reply
from consensus_core.rules.plans import threads
from support.values import ACCOUNTS, NOW, ROLES, as_run, caller
from support.values.plans import applied, detached, post, resolved, stamp, thread


def test_a_member_resolves_only_their_own_threads_in_person_or_through_a_service():
    own = thread("Claude by member")
    allowed = [each.id for each in ACCOUNTS if threads.may_resolve(own, caller(each.id), ROLES)]
    assert allowed == ["root", "owner", "member"]
    threads.check_resolver(own, caller("member"), ROLES)


def test_an_imported_name_gives_no_rights():
    imported = threads.start("thr", Reply(id="rep", by="member", at=NOW, text="Hm."))
    with pytest.raises(Forbidden):
        threads.check_resolver(imported, caller("member"), ROLES)


def test_a_run_resolves_nothing_even_for_the_owner():
    with pytest.raises(Forbidden, match="a run cannot resolve"):
        threads.check_resolver(thread(), as_run("root"), ROLES)


def test_a_reply_reopens_an_applied_thread_and_reverts_nothing():
    done = applied(thread())
    again = threads.reply(done, post(text="One more thing."))
    assert (done.state, again.state, again.status) == ("applied", "reopened", "contested")
    assert (again.resolved, again.applied) == (None, done.applied)
    assert again.words == "Why?\nOne more thing.\nDone."


def test_a_thread_that_is_resolved_again_waits_to_be_applied_again_whatever_the_clock_says():
    again = threads.resolve(threads.reply(applied(thread()), post(at=-50)), stamp(at=-99))
    assert (again.state, again.reopened) == ("resolved", False)


@pytest.mark.parametrize(
    ("step", "before", "cause"),
    [
        (resolved, resolved(thread()), "already resolved"),
        (resolved, applied(thread()), "already applied"),
        (threads.check_applicable, thread(), "must be resolved before"),
        (threads.check_applicable, applied(thread()), "already applied"),
    ],
)
def test_a_step_out_of_order_is_refused(step, before, cause):
    with pytest.raises(Conflict, match=cause):
        step(before)


def test_nobody_agrees_to_a_reply_that_they_have_not_seen():
    answered = thread("owner", "member")
    threads.check_last_reply(answered, "rep-1")
    threads.check_last_reply(answered, None)
    with pytest.raises(Conflict, match="newer reply") as refusal:
        threads.check_last_reply(answered, "rep-0")
    assert refusal.value.extra == {"LastReply": "rep-1"}


def test_a_detached_thread_keeps_its_last_words():
    lost = detached(thread(on="five minutes"))
    assert (lost.detached, lost.span, lost.anchor.text) == (True, None, "five minutes")
    assert lost.quoted == threads.Quoted("five minutes", 1)


def test_a_question_suggests_no_wording():
    with pytest.raises(Invalid, match="cannot have Edits"):
        threads.check_opening(caller("owner"), asks=True, suggests=True, anchored=True)


def test_a_critique_opens_threads_on_passages_only():
    critic = as_run("owner", only_comments=True)
    threads.check_opening(critic, asks=False, suggests=True, anchored=True)
    with pytest.raises(Invalid, match="passages only"):
        threads.check_opening(critic, asks=False, suggests=False, anchored=False)
