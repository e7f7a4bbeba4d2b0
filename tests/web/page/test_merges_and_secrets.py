import json

from playwright.sync_api import expect

import consensus_core
from consensus_core import Edit
from support.browsers import visit


def test_the_import_dialog_previews_a_merge_plan_by_plan(page, me, plan, tmp_path):
    with consensus_core.open() as there:
        there.update_project(project="Default", name="Theirs")
        there.import_project(export=me.export_project(project="Default"))
        me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
        there.write_text(id=plan, edits=[Edit("Friday", "<b>Sunday</b>")], revision=1)
        there.set_state(id=plan, state="Working")
        there.create_plan(project="Default", title="Queue")
        export = there.call("export_project", {"Project": "Default"})
    (tmp_path / "theirs.json").write_text(json.dumps(export))
    preview = page.get_by_role("region", name="What a merge would do")

    def choose_the_file():
        visit(page, "/")
        page.locator("#sidebar").get_by_role("button", name="Settings").click()
        page.get_by_role("button", name="Import…").click()
        page.get_by_label("An export file").set_input_files(tmp_path / "theirs.json")

    choose_the_file()
    expect(preview.locator("strong")).to_have_text(["Cache", "Queue"])
    expect(preview).to_contain_text("Its state changes from “Draft” to “Working”.")
    expect(preview.locator("dd")).to_contain_text(["<b>Sunday</b>", "Monday"])
    page.get_by_label("Make a copy").check()
    expect(preview).to_be_hidden()
    page.get_by_role("radio", name="Merge").check()
    page.locator("dialog").get_by_role("button", name="Import").click()
    expect(page.locator("#tree")).to_contain_text("Queue")
    choose_the_file()
    expect(preview).to_have_text("A merge would change nothing.")


def test_the_inbox_asks_for_a_secret_whose_key_is_gone(page, me, home, provider):
    me.create_llm(**provider.connection())
    (home / "consensus.db.key").unlink()
    visit(page, "/")
    expect(page.locator(".banner.warning")).to_contain_text("the API key of the connection model")
    page.get_by_role("link", name="Type it again").click()
    page.get_by_label("API key").fill("typed-again")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**/models")
    assert me.list_unreadable_secrets().secrets == ()
