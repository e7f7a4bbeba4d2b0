import pytest

from consensus_core.rules.events import Event
from consensus_core.rules.notices.notices import Entry, Subject, since
from consensus_core.rules.plans.views import ProjectRef

REVIEW = Entry(
    kind="review",
    key="key",
    subject=Subject("pln"),
    by="ada",
    title="Launch",
    why="In review",
    path="/plans/pln",
    project=ProjectRef(id="prj", name="Shop"),
)
SUBMITTED = Event(plan="pln", kind="submitted", cursor="7")


def test_what_another_has_just_made_wait_is_new_under_the_same_id_for_everyone():
    bobs, cyds = (since((), [SUBMITTED], [REVIEW], me, "9") for me in ("bob", "cyd"))
    assert [(each.kind, each.title) for each in bobs.new] == [("review", "Launch")]
    assert (bobs.cursor, bobs.known) == ("9", ("key",))
    assert bobs.new[0].id == cyds.new[0].id


@pytest.mark.parametrize(
    ("known", "event", "me"),
    [
        (("key",), SUBMITTED, "bob"),
        ((), SUBMITTED, "ada"),
        ((), Event(plan="another", kind="submitted", cursor="7"), "bob"),
        ((), Event(plan="pln", kind="reply", cursor="7"), "bob"),
    ],
)
def test_what_is_known_ones_own_or_without_a_recent_cause_is_not_new(known, event, me):
    assert since(known, [event], [REVIEW], me, "9").new == ()
