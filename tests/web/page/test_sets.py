"""A set of files on the page: one review, with working links and pictures."""

import pytest
from playwright.sync_api import expect

from support import sets
from support.browsers import choose, live, open_verdict, visit, write_comment
from support.pictures import png


@pytest.fixture
def ids(me, agent):
    return sets.second_round(me, agent)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def expect_drawn(images, count):
    expect(images).to_have_count(count)
    for image in images.all():
        expect(image).to_have_js_property("naturalWidth", 1)


def test_a_sets_page_lists_each_file_and_its_buttons_cover_them_all(page, me, ids):
    visit(page, f"/plans/{ids.lead}")
    spec = page.locator(f"#file-{ids.spec}")
    for words in ("1 flagged", "Your turn on 1", "“Too short.”", "1 change not flagged"):
        expect(spec).to_contain_text(words)
    expect(spec.locator("ins:visible")).to_have_text("XML")
    expect(page.locator(f"#file-{ids.notes}")).to_contain_text("Finance asked in March.")
    expect(page.locator(f"#file-{ids.tasks}")).to_contain_text("0 of 2 done")
    expect_drawn(page.locator(f"#file-{ids.design} .pictures img"), 2)
    expect(page.locator("#since")).to_contain_text("5 changes since revision 1")
    expect(page.get_by_role("link", name="Edit", exact=True)).to_have_count(0)
    assert page.request.get(f"/plans/{ids.lead}/edit").status == 409

    choose(page, "left", "Accept it")
    expect(spec).not_to_contain_text("Your turn")
    assert me.read_set(id=ids.lead).unapplied == ()
    choose(page, "left", "Mark as reviewed")
    expect(page.locator("#since, .file .related")).to_have_count(0)
    assert me.unreviewed(id=ids.spec).changes == ()


def test_a_change_in_a_file_is_linked_from_the_sets_history(page, me, ids):
    visit(page, f"/plans/{ids.lead}/history")
    expect(page.locator(".card", has_text="year")).to_contain_text("Asked for by “Too short.”")
    expect(page.get_by_text("Read or restore")).to_have_count(0)
    press(page, "Link to a thread")  # the only one: a picture and a whole file cannot be linked
    page.get_by_role("dialog").get_by_role("button", name="Too short.").click()
    expect(page.locator(".card", has_text="XML")).to_contain_text("Linked to")
    assert not any(each.unasked for each in me.unreviewed(id=ids.spec).changes)


def test_a_verdict_from_a_file_shows_the_whole_set_and_is_pinned(page, me, agent, ids):
    visit(page, f"/plans/{ids.tasks}")
    expect(page.locator("#set")).to_contain_text("tasks.md is a file of 012-export")
    dialog = open_verdict(page, "Approve set")
    expect(dialog.get_by_label("Open threads")).to_contain_text("spec.md “Too short.”")
    for words in ("XML", "Finance asked in March.", "Before: flow.png"):
        expect(dialog.locator("#flagged")).to_contain_text(words)
    dialog.get_by_label("Approve all the same").check()
    agent.write_text(id=ids.notes, text="Nobody asked.\n", revision=1)
    press(dialog, "Approve")
    expect(dialog.get_by_role("alert")).to_be_visible()
    assert me.read_plan(id=ids.lead).plan.sign_off.verdict == "revise"

    dialog.get_by_label("Close").click()
    expect(page.locator("[data-key=A][data-dialog$='revision=3']")).to_be_visible()
    dialog = open_verdict(page, "Approve set")
    dialog.get_by_label("Approve all the same").check()
    press(dialog, "Approve")
    expect(page.locator("#verdict")).to_contain_text("approved revision 3 of the set")


def test_a_verdict_offers_the_drafts_on_another_file(page, me, ids):
    visit(page, f"/plans/{ids.tasks}")
    write_comment(page, "Add the route", "Which route?")
    page.locator("#set").get_by_role("link", name="notes.md").click()
    live(page)
    expect(page.locator("#new-file")).to_contain_text("All of this file is new")
    dialog = open_verdict(page, "Send set back")
    press(dialog, "Include them")
    expect(dialog.get_by_label("Open threads")).to_contain_text("tasks.md “Which route?”")
    press(dialog, "Send back")
    expect(page.locator("#new-file")).to_have_count(0)
    assert me.read_plan(id=ids.lead).plan.sign_off.revision == 2


def test_a_file_offers_nothing_that_only_its_set_may_do(page, ids):
    page.goto(f"/dialogs/items/{ids.spec}/menu")
    offered = page.locator("button.row").all_inner_texts()
    assert offered == ["New Subplan…", "Rename…", "Copy…"]


def test_the_inbox_has_one_review_and_names_a_files_thread(page, ids):
    visit(page, "/")
    expect(page.locator("#inbox .card h2 a")).to_have_text(["012-export", "012-export/spec.md"])
    expect(page.locator("#recent li")).to_contain_text(["4 files"])


def test_a_tick_after_approval_is_progress(page, me, agent):
    ids = sets.send(agent)
    me.sign_off(id=ids.lead, verdict="approve", revision=1)
    visit(page, f"/plans/{ids.tasks}")
    sets.send(agent, ("[ ] Add", "[x] Add"))
    expect(page.locator("#bar")).to_contain_text("1 of 2 done")
    expect(page.locator("#bar")).to_contain_text("Approved")
    page.get_by_label("as progress on a task").click()
    expect(page.locator(".change .causes")).to_have_text("Progress on a task")


def test_links_lead_to_a_heading_to_source_or_nowhere(page, ids):
    visit(page, f"/plans/{ids.design}")
    source = page.locator("#text a", has_text="the module")
    expect(source).to_have_attribute("href", f"{sets.WEB}/blob/main/shop/orders.py")
    assert source.evaluate("(a) => getComputedStyle(a, '::after').content") == '"shop/orders.py"'
    assert page.locator("#text a", has_text="the secret").get_attribute("href") is None
    page.get_by_role("link", name="the second plan").click()
    expect(page.locator("#text").get_by_text("Second plan.")).to_be_in_viewport()
    expect(page.locator("#text").get_by_text("First plan.")).not_to_be_in_viewport()


def test_a_link_starts_to_work_when_its_file_arrives(page, agent):
    ids = sets.send(agent, files={"design.md": sets.DESIGN})
    visit(page, f"/plans/{ids.design}")
    spec = sets.send(agent).spec
    link = page.locator("#text a", has_text="the second plan")
    expect(link).to_have_attribute("href", f"/plans/{spec}#heading=plan-1")


def test_a_plan_from_no_file_links_only_where_something_is(page, me, plan):
    text = f"[a](./spec.md) [b](/plans/{plan}) [c](https://example.com/) ![d](flow.png)"
    other = me.create_plan(title="Loose", text=text).id
    me.thread(id=other, text="See [e](spec.md).")
    visit(page, f"/plans/{other}")
    expect(page.locator("#plan .prose a[href]")).to_have_text(["b", "c"])


def test_each_screen_draws_the_picture_of_its_own_revision(page, ids, tmp_path):
    for path, shade in (("/revisions/1", 0), ("/edit", 9), ("", 9)):
        visit(page, f"/plans/{ids.design}{path}")
        expect_drawn(image := page.get_by_alt_text("Flow", exact=True), 1)
        assert page.request.get(image.get_attribute("src")).body() == png(shade)
    bar = page.locator(".change summary")
    assert bar.bounding_box()["y"] == pytest.approx(image.bounding_box()["y"], abs=2)
    bar.click()
    expect_drawn(page.locator(".change .pictures img"), 2)

    saved = tmp_path / "report.html"
    saved.write_bytes(page.goto(f"/api/plans/{ids.lead}/report").body())
    expect_drawn(page.get_by_alt_text("Flow"), 1)
    page.goto(saved.as_uri())
    expect_drawn(page.get_by_alt_text("Flow"), 1)


def test_the_outline_has_a_headings_formula_once(page, me):
    plan = me.create_plan(title="Sums", text="# Cost of $x^2$\n\nText.\n").id
    visit(page, f"/plans/{plan}")
    page.keyboard.press("o")
    row = page.locator("#outline .row")
    expect(row).to_have_text("Cost of x2")
    expect(row.locator("math")).to_be_visible()


def test_a_removed_file_counts_only_while_it_is_under_its_set(page, me, agent):
    ids = sets.with_files_taken_away(me, agent)
    assert page.goto(f"/plans/{ids.lead}/history").ok
    visit(page, f"/plans/{ids.lead}")
    expect(page.locator(".file header a")).to_have_text(["spec.md", "design.md"])
    threads = open_verdict(page, "Approve").get_by_label("Open threads").get_by_role("link")
    expect(threads).to_have_text(["“On design.”"])
