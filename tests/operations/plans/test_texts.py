import pytest

from consensus_core import Conflict, Edit, Invalid, NotFound
from support import PLAN, everything


def test_a_stale_write_is_refused_with_the_current_revision(me, plan):
    me.write_text(id=plan, text=PLAN, revision=1)
    with pytest.raises(Conflict) as refusal:
        me.write_text(id=plan, text="Mine.", revision=1)
    assert refusal.value.to_wire() == {
        "Error": "the text changed since revision 1; reload and edit again",
        "Revision": 2,
    }


@pytest.mark.parametrize("given", [{}, {"Revision": "1"}, {"Revision": None}, {"Merge": True}])
def test_a_missing_revision_is_never_filled_in(me, plan, given):
    with pytest.raises(Conflict, match=r"changed since revision .*; reload and edit") as refusal:
        me.call("write_text", {"Id": plan, "Text": "Mine.", **given})
    assert refusal.value.extra == {
        "Revision": 1,
        "Problems": ["Revision must be the number of the revision that you read"],
    }


@pytest.mark.parametrize(
    "change", [{"text": PLAN.replace("Friday", "Monday")}, {"edits": [Edit("Friday", "Monday")]}]
)
def test_merge_keeps_both_writers_changes(me, agent, plan, change):
    me.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    agent.write_text(id=plan, revision=1, merge=True, **change)
    assert me.read_plan(id=plan).text == PLAN.replace("five", "ten").replace("Friday", "Monday")


def test_a_merge_that_overlaps_shows_both_sides_and_writes_nothing(me, agent, plan):
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    before = everything(me)
    with pytest.raises(Conflict) as refusal:
        agent.write_text(id=plan, edits=[Edit("Friday", "Sunday")], revision=1, merge=True)
    (conflict,) = refusal.value.extra["Conflicts"]
    assert (conflict["Current"], conflict["Yours"]) == ("Ship on Monday.\n", "Ship on Sunday.\n")
    assert everything(me) == before


def test_edits_are_all_or_nothing_and_a_miss_shows_the_nearest_text(me, plan):
    with pytest.raises(Invalid, match=r"Edits\[1\]") as refusal:
        me.write_text(id=plan, edits=[Edit("five", "ten"), Edit("Ship on Fridy.", "")], revision=1)
    assert "Ship on Friday" in refusal.value.extra["Nearest"]
    assert me.read_plan(id=plan).text == PLAN


@pytest.mark.parametrize("given", [{}, {"text": "A.", "edits": [Edit("five", "ten")]}])
def test_a_write_takes_text_or_edits(me, plan, given):
    with pytest.raises(Invalid, match="Edits"):
        me.write_text(id=plan, revision=1, **given)


@pytest.mark.parametrize(
    "saved", [PLAN.replace("\n", "\r\n"), f"\ufeff{PLAN}", PLAN.rstrip(), PLAN.replace("\n", "\r")]
)
def test_a_file_as_people_save_it_reads_like_a_clean_one_and_comes_back_unchanged(me, plan, saved):
    other = me.create_plan(title="Saved", text=saved).id
    quote = {"text": "Why?", "anchor": "Cache Entries live"}
    assert me.thread(id=other, **quote).thread.found == me.thread(id=plan, **quote).thread.found
    assert me.read_plan(id=other).text == saved


def test_an_edit_typed_with_lf_fits_a_crlf_plan_and_keeps_it_crlf(me):
    plan = me.create_plan(title="Saved", text="One.\r\nTwo.\r\n").id
    me.write_text(id=plan, edits=[Edit("One.\nTwo.", "One.\nAnd a half.\nTwo.")], revision=1)
    assert me.read_plan(id=plan).text == "One.\r\nAnd a half.\r\nTwo.\r\n"


def test_revisions_form_a_chain_and_keep_their_texts(me, plan):
    me.write_text(id=plan, text="", revision=1)
    first, second = me.list_revisions(id=plan).revisions
    assert (first.reason, second.reason, second.parent) == ("create", "edit", first.id)
    assert [me.read_revision(id=plan, revision=n).revision.text for n in (1, 2)] == [PLAN, ""]
    with pytest.raises(NotFound, match="no such revision"):
        me.read_revision(id=plan, revision=3)


def test_a_diff_names_the_thread_behind_each_change_across_revisions(me, agent, plan, thread):
    me.reply(id=plan, thread=thread, edits=[Edit("five", "ten")])
    me.accept(id=plan, thread=thread)
    agent.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=2)
    asked, unasked = me.diff(id=plan, from_=1, to=3).changes
    assert (asked.thread, asked.unasked, unasked.thread, unasked.unasked) == (
        thread,
        False,
        None,
        True,
    )
    assert [(w.op, w.text) for w in unasked.words if w.op != "same"] == [
        ("removed", "Friday"),
        ("added", "Monday"),
    ]
    assert me.diff(id=plan, from_=3, to=2).changes[0].new == "Ship on Friday."
    assert me.diff(id=plan, to=1).changes == ()
    with pytest.raises(NotFound, match="no such revision"):
        me.diff(id=plan, from_=0)
