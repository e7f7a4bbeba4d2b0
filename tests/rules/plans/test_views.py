import pytest

from consensus_core.rules.plans import turns, views
from consensus_core.rules.plans.reviewers import Team
from support.values import ACCOUNTS, ROLES, as_run, caller
from support.values.plans import applied, detached, item, plan, resolved, thread, tree

THREADS = [
    thread("member", id="new"),
    thread("member", "owner", id="again", reopened=True),
    resolved(thread(id="agreed")),
    applied(detached(thread(id="done", on="five minutes"))),
]


def owners_view(threads):
    gists = [turns.ThreadSummary.of(each) for each in threads]
    speakers = turns.participants(ACCOUNTS, ROLES, gists, caller("owner"))
    return views.Viewpoint(gists, speakers, "owner", Team(ACCOUNTS, ROLES))


@pytest.mark.parametrize(
    ("keep", "ids"),
    [
        ("all", ["new", "again", "agreed", "done"]),
        ("contested", ["new", "again"]),
        ("reopened", ["again"]),
        ("resolved", ["agreed"]),
        ("applied", ["done"]),
        ("detached", ["done"]),
        ("mine", ["new"]),
    ],
)
def test_a_filter_keeps_its_threads(keep, ids):
    assert [each.id for each in owners_view(THREADS).threads(THREADS, keep)] == ids


@pytest.mark.parametrize(
    ("shown", "threads", "line"),
    [
        (plan(), THREADS, "waiting on you 1 · 2 contested, 1 reopened · 1 resolved · 1 applied · 1 detached"),
        (plan(), THREADS[2:3], "1 resolved"),
        (plan(), [], "no threads yet"),
        (plan(state=None), [], "a document"),
    ],
)  # fmt: skip
def test_the_state_line_has_the_parts_that_are_not_zero(shown, threads, line):
    assert owners_view(threads).summary(shown).state_line == line


def test_the_tally_lists_every_speaker_even_at_zero():
    waiting = owners_view(THREADS[:1]).summary(plan()).tally.waiting_on
    assert waiting == {"root": 1, "owner": 1, "member": 0}


def test_a_run_sees_its_own_limits():
    me = views.Me.of(as_run("root"))
    assert (me.speaker, me.token, me.writes, me.admin) == (
        "Model by root",
        "Answer run",
        "consensus",
        False,
    )


def test_a_listed_project_has_a_summary_at_each_plan():
    items = tree(item("fld"), item("pln", "fld"), item("old", shelf="archive"))
    listed = views.listed_project(items, {"pln": owners_view([]).summary(plan())}, " \n")
    (inside,) = listed.items[1].items
    assert (inside.title, inside.state_line, inside.items) == ("Cache", "no threads yet", None)
    assert (listed.context, listed.archive[0].id) == (views.Readme(id="readme", empty=True), "old")
