import json

from playwright.sync_api import expect

from support import shape
from support.browsers import live, open_setting, visit
from support.commands import until


def choose(page, item, action):
    page.get_by_label(f"Actions for {item}", exact=True).first.press("Enter")
    page.locator("dialog").get_by_text(action).click()


def submit(page, label):
    page.locator("dialog").get_by_role("button", name=label, exact=True).click()
    expect(page.locator("dialog")).to_have_count(0)


def tree_becomes(me, wanted):
    until(lambda: shape(me.list_projects().projects[0].items[1:]) == wanted)


def test_items_are_made_renamed_moved_and_copied(page, me, plan):
    visit(page, "/")
    choose(page, "Default", "New folder")
    page.get_by_label("Name", exact=True).fill("Later")
    submit(page, "Create")
    choose(page, "Cache", "Rename")
    page.get_by_label("Title").fill("ComputeCache")
    submit(page, "Rename")
    tree = page.locator("#tree")
    tree.get_by_role("link", name="ComputeCache").drag_to(tree.get_by_text("Later"))
    tree_becomes(me, [("Later", ["ComputeCache"])])
    expect(tree.locator("[data-kind=folder] [data-kind=plan]")).to_have_count(1)
    choose(page, "ComputeCache", "Copy…")
    page.get_by_label("Into").select_option(label="Default")
    submit(page, "Copy")
    choose(page, "Later", "Move down")
    until(lambda: shape(me.list_projects().projects[0].items)[-1] == ("Later", ["ComputeCache"]))
    expect(tree.locator("[data-kind=plan]")).to_have_count(2)


def test_a_plan_comes_back_from_the_archive_and_the_trash(page, me, plan):
    visit(page, f"/plans/{plan}")
    choose(page, "Cache", "Archive")
    expect(page.locator("#archived")).to_be_visible()
    choose(page, "Cache", "Restore from the archive")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    live(page)
    choose(page, "Cache", "Move to the trash")
    expect(page).to_have_title("Waiting on you · Consensus")
    visit(page, "/trash")
    page.get_by_label("Restore Cache").click()
    expect(page.get_by_text("The trash is empty.")).to_be_visible()
    tree_becomes(me, ["Cache"])


def test_an_export_is_imported_after_a_preview(page, me, thread, tmp_path):
    visit(page, "/")
    with page.expect_download() as download:
        choose(page, "Default", "Export")
    (tmp_path / "cut.json").write_text(json.dumps({"Format": 1})[:-1])
    open_setting(page, "Import")
    page.get_by_label("An export file").set_input_files(tmp_path / "cut.json")
    expect(page.get_by_role("alert")).to_contain_text("is not an export file")
    with (tmp_path / "large.json").open("wb") as file:
        file.truncate(256 * 2**20 + 1)
    page.get_by_label("An export file").set_input_files(file.name)
    expect(page.get_by_role("alert")).to_have_text("large.json is too large; the limit is 256 MB")
    page.get_by_label("An export file").set_input_files(download.value.path())
    expect(page.locator("dialog")).to_contain_text("Default: 1 plan, 1 document and 1 thread.")
    assert len(me.list_projects().projects) == 1
    page.get_by_label("Make a copy").check()
    submit(page, "Import")
    expect(page.locator("#tree .project")).to_have_count(2)


def test_search_jumps_to_a_thread(page, thread):
    visit(page, "/")
    page.keyboard.press("Control+k")
    page.get_by_role("searchbox").fill("short")
    page.keyboard.press("Enter")
    expect(page.locator("[data-is-active]")).to_have_id(thread)


def test_settings_are_saved_and_the_appearance_is_kept(page, me):
    visit(page, "/settings")
    page.get_by_label("Your name").fill("Reviewer")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#notice")).to_have_text("Saved.")
    open_setting(page, "Appearance")
    page.get_by_label("Dark").check()
    page.get_by_label("Large").check()
    visit(page, f"/projects/{me.list_projects().projects[0].id}/settings")
    expect(page.locator("html[data-theme=dark][data-size=large]")).to_have_count(1)
    page.get_by_label("States").fill("Idea\nDone")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#notice")).to_have_text("Saved.")
    assert (me.me().me.display, me.list_projects().projects[0].states) == (
        "Reviewer",
        ("Idea", "Done"),
    )
