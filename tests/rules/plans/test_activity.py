import pytest

from consensus_core.rules.plans import activity, plans
from support.values import caller, later
from support.values.plans import applied, plan, project, stamp, thread


def latest(deeds, reader="watcher"):
    return activity.latest(deeds, {"pln": plan()}, {"prj": project()}, caller(reader))


@pytest.mark.parametrize(
    ("account", "kinds"),
    [("owner", ["resolved", "thread"]), ("member", ["applied", "reply"]), ("other", [])],
)
def test_an_accounts_activity_is_its_own_deeds_newest_first(account, kinds):
    threads = [("pln", applied(thread("owner", "member"), by="Claude by member"))]
    assert [each.kind for each in latest(activity.deeds(account, threads, []))] == kinds


def test_a_revision_is_shown_with_its_plan_unless_that_is_not_listed():
    first = plans.first_revision("rev", "", stamp())
    (shown,) = latest(activity.deeds("owner", [], [("pln", first), ("unlisted", first)]))
    assert (shown.revision, shown.reason, shown.plan.title, shown.project.name) == (
        1,
        "create",
        "Cache",
        "Shop",
    )


@pytest.mark.parametrize(("reader", "text"), [("watcher", "x" * 160), ("admin", None)])
def test_the_newest_200_are_shown_with_text_only_for_readers_of_the_project(reader, text):
    deeds = [
        ("pln", activity.AccountAction(kind="reply", at=later(n), text="x" * 161))
        for n in range(201)
    ]
    shown = latest(deeds, reader)
    assert (len(shown), shown[-1].at, shown[0].text) == (200, later(1), text)
