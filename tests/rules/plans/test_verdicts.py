"""Verdicts, baselines, and whom a plan waits on."""

import attrs
import pytest

from consensus_core.rules.errors import Conflict, Forbidden, Invalid
from consensus_core.rules.plans import baselines, decisions, offers, rounds, threads
from consensus_core.rules.plans.abilities import Abilities
from consensus_core.rules.plans.plans import SignOff
from consensus_core.rules.plans.reviewers import Team
from consensus_core.rules.plans.threads import Applied, PassageChange
from consensus_core.rules.plans.views import Me, Viewpoint
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.word_diff import word_diff
from consensus_core.rules.values import recast
from support.values import ACCOUNTS, ROLES, caller
from support.values.plans import applied, plan, post, resolved, sign_off, stamp, thread

TEAM = Team(ACCOUNTS, ROLES)
AGENT = "Claude by root"


def judged(subject, by="owner", verdict="approve", discussion=(), *, anyway=False):
    given = recast(stamp(by), SignOff, verdict=verdict, revision=subject.revision)
    return rounds.sign_off(subject, given, discussion, TEAM, anyway=anyway)


def submitted(*asked):
    return rounds.ask_for_review(TEAM.asking(plan(), asked, caller("owner")), stamp(AGENT), TEAM)


def test_with_nobody_named_any_owner_settles_it():
    waiting = submitted()
    assert (TEAM.awaited(waiting), TEAM.reviewers(waiting), rounds.verdict_on(waiting)) == (
        {"root", "owner"},
        (),
        None,
    )
    done = judged(waiting)
    assert (TEAM.awaited(done), rounds.verdict_on(done).verdict) == (set(), "approve")
    assert rounds.ask_for_review(done, stamp(AGENT), TEAM) == done


def test_an_approval_after_a_send_back_waits_for_whoever_was_named():
    sent_back = judged(submitted("member"), "member", "revise")
    assert (sent_back.is_unsettled, TEAM.awaited(sent_back)) == (True, set())
    partly = judged(attrs.evolve(sent_back, revision=2))
    assert [(each.login, each.awaited) for each in TEAM.reviewers(partly)] == [
        ("owner", False),
        ("member", True),
    ]
    assert (
        rounds.why_review(partly, partly.review, "member", {})
        == "owner approved revision 2, and it needs your approval too"
    )
    assert rounds.verdict_on(judged(partly, "member")).verdict == "approve"


def test_a_review_says_why_it_waits():
    waiting = submitted("member")
    assert rounds.why_review(waiting, waiting.review, "member", {}).endswith("for your review")
    assert rounds.why_review(plan(), waiting.review, "member", {}).endswith("after it was approved")


def test_only_people_who_take_part_can_be_asked_or_judge():
    with pytest.raises(Invalid, match="watcher is not"):
        submitted("watcher")
    with pytest.raises(Forbidden, match="may sign off"):
        TEAM.check_reviewer(plan(), caller("member"))
    TEAM.check_reviewer(submitted("member"), caller("member"))
    assert TEAM.asking(submitted("member"), [], caller("member")).asked == ("member",)


@pytest.mark.parametrize(
    ("author", "goes_to"), [(AGENT, [AGENT]), ("member", ["member"]), ("watcher", ["owner"])]
)
def test_a_sent_back_plan_goes_to_its_author_or_else_the_owners(author, goes_to):
    authors = rounds.authors(plan(), stamp(author))
    callers = [caller("root", "Claude"), caller("member"), caller("watcher"), caller("owner")]
    assert [each.speaker for each in callers if TEAM.returns_to(authors, each)] == goes_to


def test_a_verdict_is_on_the_current_revision_and_over_settled_threads():
    with pytest.raises(Conflict, match="since revision 2"):
        rounds.sign_off(
            plan(), recast(stamp(), SignOff, verdict="approve", revision=2), (), TEAM, anyway=False
        )
    with pytest.raises(Conflict, match="Anyway"):
        judged(plan(), discussion=[thread()])
    passed_over = judged(plan(), discussion=[thread()], anyway=True)
    rounds.check_agreed(passed_over, [thread()])
    with pytest.raises(Conflict, match="Anyway"):
        rounds.check_agreed(passed_over, [thread("owner", "member")])


def test_only_a_current_approval_is_built():
    approved = judged(plan())
    outdated = attrs.evolve(approved, sign_off=attrs.evolve(approved.sign_off, current=False))
    for subject, why in (
        (judged(plan(), verdict="revise"), "sent back"),
        (outdated, "changed since"),
        (submitted(), "waits for review"),
    ):
        with pytest.raises(Conflict, match=why):
            rounds.check_agreed(subject, [])


def test_a_baseline_is_the_latest_verdict_or_mark_of_that_account():
    subject = attrs.evolve(judged(plan(), verdict="revise"), revision=3)
    marked = baselines.marked(baselines.marked(subject, 2, stamp("owner")), 3, stamp("member"))
    found = [
        [baselines.of(each, who) for who in ("owner", "member")]
        for each in (subject, marked, judged(marked))
    ]
    assert found == [[1, None], [2, 3], [3, 3]]


def test_a_text_is_built_on_the_edits_that_it_took_up():
    sent, seen = "One.\nKept.\nTwo.\n", "Uno.\nKept.\nDos.\n"
    assert rounds.built_on(sent, seen, "Uno.\nKept.\nTwo.\n", []) == "Uno.\nKept.\nTwo.\n"


WORDS = word_diff("five", "ten")
SUGGESTED = thread(replies=(post(edits=(Edit("five", "**ten**"),)),))
CHANGED = threads.reply(
    thread(), post(AGENT, at=1, change=PassageChange(revision=2, revision_id="r", words=WORDS))
)


def accepted_by_the_first_release(subject, **fields):
    return threads.apply(resolved(subject), recast(stamp(at=99), Applied, **fields))


@pytest.mark.parametrize(
    ("settled", "words"),
    [
        (resolved(thread()), ()),
        (resolved(SUGGESTED), WORDS),
        (resolved(CHANGED), WORDS),
        (applied(thread(), shown=WORDS), WORDS),
        (applied(SUGGESTED), ()),
        (accepted_by_the_first_release(CHANGED, revision_id="r"), WORDS),
        (accepted_by_the_first_release(SUGGESTED, outcome=offers.ACCEPTED_WORDING), WORDS),
    ],
)
def test_a_decision_has_the_change_that_was_agreed(settled, words):
    assert decisions.agreed_change(settled) == words


@pytest.mark.parametrize(
    ("login", "resolves"),
    [("owner", [True, True]), ("member", [True, False]), ("watcher", [False, False])],
)
def test_a_screen_offers_to_resolve_what_the_role_allows(login, resolves):
    who = caller(login)
    abilities, view = (
        Abilities(Me.of(who), {"prj": ROLES.of(who)}),
        Viewpoint([], (), login, TEAM, who),
    )
    for shown in (lambda each: each, view.thread):
        assert [
            abilities.can_resolve("prj", shown(thread(by))) for by in (login, "root")
        ] == resolves


def test_a_rounds_earlier_notes_last_until_a_send_back_is_answered():
    first, second, third = (
        sign_off(verdict, at, note=f"Note {at}.")
        for at, verdict in enumerate(("revise", "approve", "revise"))
    )
    subject = plan().with_sign_offs(first, second, third)
    for answered, expected in ((-1, ["Note 0.", "Note 1."]), (0.5, ["Note 1."]), (3, [])):
        notes = rounds.earlier_notes(attrs.evolve(subject, submitted=stamp(AGENT, answered)))
        assert [each.note for each in notes] == expected
