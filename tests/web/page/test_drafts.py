"""A draft stays where it was written, posts once, and is not left out of a verdict unsaid."""

import re

import pytest
from playwright.sync_api import expect

from consensus_core import Edit
from support import PLAN
from support.browsers import live, open_verdict, select, visit, write_comment


def posts(me, plan):
    return [[reply.text for reply in each.replies] for each in me.read_plan(id=plan).threads]


def test_a_comment_outlives_a_click_in_another_tab_and_posts_once(new_tab, me, plan):
    first, second = new_tab(f"/plans/{plan}"), new_tab(f"/plans/{plan}")
    write_comment(first, "Friday", "Risky.")
    second.get_by_text("The oldest entry").click()
    first.reload()
    live(first)
    expect(first.get_by_role("textbox", name="Comment")).to_have_value("Risky.")
    second.get_by_role("textbox", name="Comment").press("Control+Enter")
    for tab in (first, second):
        expect(tab.locator("#composer")).to_be_hidden()
    assert posts(me, plan) == [["Risky."]]


def test_a_reply_that_is_posted_leaves_every_tab(new_tab, plan, thread):
    first = new_tab(f"/plans/{plan}#{thread}")
    first.get_by_role("textbox", name="Reply").fill("Once.")
    new_tab(f"/plans/{plan}#{thread}").get_by_role("textbox", name="Reply").press("Control+Enter")
    expect(first.locator(f"#{thread} .post")).to_have_count(2)
    expect(first.get_by_role("textbox", name="Reply")).to_have_value("")


def test_a_comment_whose_answer_was_lost_is_not_posted_again_by_another_tab(new_tab, me, plan):
    first = new_tab(f"/plans/{plan}")
    first.route("**/threads", lambda route: (route.fetch(), route.abort()))
    write_comment(first, "Friday", "Once.").press("Control+Enter")
    expect(first.get_by_role("alert")).to_contain_text("cannot be reached")
    second = new_tab(f"/plans/{plan}")
    second.get_by_role("textbox", name="Comment").press("Control+Enter")
    expect(second.locator("#composer")).to_be_hidden()
    assert posts(me, plan) == [["Once."]]


def test_an_edit_outlives_an_update_of_another_tab_and_is_saved_once(new_tab, me, agent, plan):
    first, second = new_tab(f"/plans/{plan}/edit"), new_tab(f"/plans/{plan}/edit")
    first.get_by_label("Markdown").fill(f"{PLAN}\nMine.\n")
    first.close()
    agent.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    expect(
        second.locator("#editor, #saved").filter(has_text=re.compile("ten|Someone"))
    ).to_be_visible()
    third = new_tab(f"/plans/{plan}/edit")
    expect(third.get_by_label("Markdown")).to_have_value(f"{PLAN}\nMine.\n")
    third.keyboard.press("Control+s")
    merged = f"{PLAN}\nMine.\n".replace("five", "ten")
    expect(second.get_by_label("Markdown")).to_have_value(merged)
    second.keyboard.press("Control+s")
    expect(second.locator("#saved")).to_have_text("Saved as revision 3")
    assert me.read_plan(id=plan).text == merged


@pytest.mark.parametrize(("moves", "passage"), [(False, "Friday"), (True, "oldest")])
def test_a_half_typed_comment_moves_only_when_told_to(page, me, plan, moves, passage):
    visit(page, f"/plans/{plan}")
    box = write_comment(page, "Friday", "Half")
    box.blur()
    select(page, "oldest")
    page.keyboard.press("c")
    expect(box).to_be_focused()
    expect(page.locator("#composer .quote")).to_have_text("Friday")
    expect(page.locator("#composer")).to_contain_text("Post or discard this first")
    if moves:
        page.get_by_role("button", name="Move it to the new selection").click()
    box.press("Control+Enter")
    expect(page.locator("#composer")).to_be_hidden()
    assert [each.anchor.text for each in me.read_plan(id=plan).threads] == [passage]


LINE = "Jobs 👍 wait five minutes in the queue, and then run on Friday, with two workers."


@pytest.mark.parametrize(("side", "day"), [("Theirs", "Monday"), ("Yours", "Sunday")])
def test_a_conflict_is_over_the_clashing_words_alone_and_can_be_undone(page, me, agent, side, day):
    plan = me.create_plan(title="Jobs", text=LINE).id
    visit(page, f"/plans/{plan}/edit")
    source = page.get_by_label("Markdown")
    mine = LINE.replace("Friday", "Sunday").replace("two", "six")
    source.fill(mine)
    theirs = [Edit("Friday", "Monday"), Edit("five", "ten"), Edit("👍", "👎")]
    agent.write_text(id=plan, edits=theirs, revision=1)
    page.keyboard.press("Control+s")
    page.get_by_label(side).check()
    marked = page.locator("#conflicts mark").all_inner_texts()
    page.get_by_role("button", name="Keep these").click()
    expect(page.locator("#saved")).to_have_text("Saved as revision 3")
    merged = f"Jobs 👎 wait ten minutes in the queue, and then run on {day}, with six workers."
    assert (me.read_plan(id=plan).text, marked) == (merged, ["Monday", "Sunday"])
    for earlier in (mine, LINE):
        page.keyboard.press("Control+z")
        expect(source).to_have_value(earlier)


def test_undo_works_after_a_merge(page, agent, plan):
    visit(page, f"/plans/{plan}/edit")
    source = page.get_by_label("Markdown")
    page.keyboard.insert_text("New ")
    agent.write_text(id=plan, edits=[Edit("## Eviction\n\n", "<b>&amp;")], revision=1)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_contain_text("with someone else's changes")
    expect(source).to_have_value(f"New {PLAN}".replace("## Eviction\n\n", "<b>&amp;"))
    for earlier in (f"New {PLAN}", PLAN):
        source.press("Control+z")
        expect(source).to_have_value(earlier)


@pytest.fixture
def unsent(page, plan, thread):
    """An unsaved edit, an unposted reply and an unposted comment."""
    visit(page, f"/plans/{plan}/edit")
    page.get_by_label("Markdown").fill(PLAN.replace("Friday", "Monday"))
    visit(page, f"/plans/{plan}#{thread}")
    reply = page.get_by_role("textbox", name="Reply")
    reply.fill("An hour.")
    reply.blur()
    write_comment(page, "oldest", "Why?")


@pytest.mark.usefixtures("unsent")
@pytest.mark.parametrize(("verb", "start"), [("Send back", "/plans/{}"), ("Approve", "/")])
def test_a_verdict_offers_to_include_what_is_unsent(page, me, plan, verb, start):
    me.request_review(id=plan)
    visit(page, start.format(plan))
    dialog = open_verdict(page, verb)
    expect(dialog).not_to_contain_text("will get your edits")
    expect(dialog.locator(".unsent li")).to_have_text(
        ["Your comment “Why?”", "Your reply “An hour.”", "Your edit of the text"]
    )
    dialog.get_by_label("Note").fill("See these.")
    dialog.get_by_role("button", name="Include them").click()
    expect(dialog.get_by_role("heading")).to_have_text(f"{verb} revision 2")
    expect(page.locator("#composer")).to_be_hidden()
    if verb == "Approve":
        expect(dialog).to_contain_text("2 threads are not done")
        dialog.get_by_label("Approve all the same").check()
    dialog.get_by_role("button", name=verb).click()
    expect(dialog).to_have_count(0)
    whole = me.read_plan(id=plan)
    assert (whole.plan.sign_off.revision, whole.plan.sign_off.note) == (2, "See these.")
    assert whole.text == PLAN.replace("Friday", "Monday")
    assert posts(me, plan) == [["Too short.", "An hour."], ["Why?"]]


@pytest.mark.usefixtures("unsent")
def test_drafts_are_left_out_of_a_verdict_only_by_choice_and_stay(page, me, plan):
    dialog = open_verdict(page, "Send back")
    dialog.get_by_label("Note").press("Control+Enter")
    expect(dialog.get_by_label("Leave them out")).to_be_focused()
    dialog.get_by_label("Leave them out").check()
    dialog.get_by_role("button", name="Send back").click()
    expect(page.locator("#notice")).to_have_text("Sent back.")
    expect(page.get_by_role("textbox", name="Comment")).to_have_value("Why?")
    assert (me.read_plan(id=plan).text, posts(me, plan)) == (PLAN, [["Too short."]])


@pytest.mark.usefixtures("unsent")
def test_an_edit_that_clashes_is_not_included_and_is_kept(page, me, agent, plan):
    agent.write_text(id=plan, edits=[Edit("Friday", "Sunday")], revision=1)
    dialog = open_verdict(page, "Send back")
    dialog.get_by_role("button", name="Include them").click()
    expect(dialog.get_by_role("alert")).to_contain_text("choose in the editor")
    expect(dialog.locator(".unsent li")).to_have_text(["Your edit of the text"])
    assert me.read_plan(id=plan).plan.sign_off is None
    visit(page, f"/plans/{plan}/edit")
    expect(page.get_by_label("Markdown")).to_have_value(PLAN.replace("Friday", "Monday"))
