import pytest

from consensus_core import Edit
from consensus_core.rules.plans import threads, turns
from consensus_core.rules.plans.builds import Build
from consensus_core.rules.runs.connections import Connection
from support.values import ACCOUNTS, NAMES, ROLES, caller
from support.values.plans import applied, post, resolved, thread

CHANGE = threads.PassageChange(revision=2, revision_id="rev", words=())


@pytest.mark.parametrize(
    ("discussion", "waits_on"),
    [
        (thread("member", "owner"), ("root", "member", "Codex by root")),
        (thread("Codex by root"), ("root", "owner")),
        (resolved(thread("member", "owner")), ("Codex by root",)),
        (applied(thread("member")), ()),
    ],
)
def test_a_thread_waits_on_owners_agents_and_those_who_joined_in(discussion, waits_on):
    gists = [
        turns.ThreadSummary.of(each) for each in (discussion, thread("other", "Codex by root"))
    ]
    assert (
        turns.turn(gists[0], turns.participants(ACCOUNTS, ROLES, gists, caller("watcher")))
        == waits_on
    )


def test_speakers_are_the_owner_the_connections_the_owners_those_heard_and_the_caller():
    gists, models = (
        [turns.ThreadSummary.of(thread("member"))],
        [Connection(id="llm", name="qwen", kind="ollama")],
    )
    speakers = turns.participants(ACCOUNTS, ROLES, gists, caller("other", "Claude"), models)
    assert [(each.display, each.role, each.owner, each.llm) for each in speakers] == [
        ("Root", "owner", True, None),
        ("qwen by Root", "llm", False, "llm"),
        ("Owner", "user", True, None),
        ("Member", "user", False, None),
        ("Claude by Other", "llm", False, None),
    ]


def test_a_resolved_thread_never_waits_on_a_person():
    assert "resolved" not in turns.states_that_wait_on(caller("root"))
    assert "resolved" in turns.states_that_wait_on(caller("root", "Claude"))


@pytest.mark.parametrize(
    ("discussion", "step", "why"),
    [
        (thread("member"), "reply", "Member commented, and nobody has replied"),
        (thread("owner", "Claude by root"), "reply", "Claude by Root replied last"),
        (thread("owner", "member", reopened=True), "reply", "Member replied last, and the thread is open again"),
        (thread("member", question=True), "answer", "Member asked for an answer, not a rewrite"),
        (thread("owner", "member", question=True), "review", "Member answered your question"),
        (thread("member", build=Build(revision=1)), "review", "Member reported a build"),
        (thread(replies=(post("member", edits=(Edit("a", "b"),)),)), "review", "Member suggested wording"),
        (thread(replies=(post("member", change=CHANGE),)), "review", "Member changed the passage; accept the change or reply"),
        (resolved(thread(), "root"), "apply", "Root resolved it; it is not applied yet"),
    ],
)  # fmt: skip
def test_every_turn_says_what_it_wants_and_why(discussion, step, why):
    assert turns.why(discussion, "owner", NAMES) == (step, why)
