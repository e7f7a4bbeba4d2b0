"""What is unsaved looks unsaved, what is cut short goes on, and what was made can be undone."""

import json
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from support import shape
from support.browsers import live, visit
from support.commands import until


def unsaved(page):
    return page.locator("[data-is-unsaved]").evaluate_all("(all) => all.map((each) => each.name)")


def test_an_abandoned_edit_looks_unsaved_until_it_is_saved_or_discarded(page, me):
    visit(page, "/settings")
    name, save = page.get_by_label("Your name"), page.get_by_role("button", name="Save", exact=True)
    note, place = page.locator(".unsaved-note"), save.bounding_box()
    expect(note).to_have_count(0)
    name.fill("Abandoned")
    assert save.bounding_box() == place
    page.reload()
    live(page)
    expect(note).to_contain_text("Not saved yet.")
    assert (name.input_value(), unsaved(page)) == ("Abandoned", ["Owner.Display"])
    page.get_by_role("button", name="Discard the changes").click()
    page.reload()
    live(page)
    assert (name.input_value(), unsaved(page)) == ("User", [])

    page.get_by_label("Your login").fill("no good")
    save.click()
    expect(page.get_by_role("alert")).to_be_visible()
    assert unsaved(page) == ["Owner.Name"]
    page.get_by_label("Your login").fill("lead")
    page.get_by_label("States of a new project").fill(" Idea \n\nDone")
    page.get_by_label("Address", exact=False).first.fill("https://plans.example.com")
    save.click()
    expect(page.get_by_label("States of a new project")).to_have_value("Idea\nDone")
    assert unsaved(page) == ["Url"]
    me.write_settings(owner={"Name": "chief"})
    expect(page.get_by_label("Your login")).to_have_value("chief")
    assert unsaved(page) == ["Url"]


def test_a_tick_is_unsaved_and_then_waits_for_the_restart(page, me):
    asked = []
    page.on("dialog", lambda dialog: asked.append(dialog.type))
    visit(page, "/settings")
    page.get_by_label("Everyone signs in on this machine").check()
    assert unsaved(page) == ["RequireToken"]
    visit(page, "/settings")
    assert asked == ["beforeunload"]
    page.get_by_label("Everyone signs in on this machine").check()
    page.get_by_role("button", name="Save who gets in").click()
    expect(page.locator("#restart")).to_be_visible()
    visit(page, "/settings")
    expect(page.locator("#access")).to_contain_text("This is off now. What is saved here takes")
    assert (asked, unsaved(page), me.read_settings().pending) == (
        ["beforeunload"],
        [],
        ("RequireToken",),
    )


def test_every_such_form_has_the_marks_even_folded_or_in_a_dialog(page, me, plan, provider):
    llm = me.create_llm(**provider.connection()).id
    visit(page, f"/models/{llm}")
    page.get_by_text("Limits").click()
    page.get_by_label("Retries").fill("7")
    visit(page, f"/models/{llm}")
    marker = "(summary) => getComputedStyle(summary, '::after').content"
    assert "Not saved" in page.locator("#limits summary").evaluate(marker)
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_url("/models")
    visit(page, f"/models/{llm}")
    assert (unsaved(page), me.list_llms().llms[0].retries) == ([], 7)

    for is_left_over in (False, True):
        page.get_by_label("Actions for Cache", exact=True).press("Enter")
        page.locator("dialog").get_by_text("Rename").click()
        expect(page.get_by_label("Title")).to_be_visible()
        assert unsaved(page) == ["Title"] * is_left_over
        page.get_by_label("Title").fill("Storage")
        page.keyboard.press("Escape")


def test_search_and_decisions_go_on(page, me, plan):
    for number in range(12):
        me.create_plan(title=f"Quota {number}")
    for number in range(51):
        me.thread(id=plan, text=f"Quota rule {number}.", resolve=True)
    visit(page, "/")
    page.keyboard.press("Control+k")
    page.get_by_role("searchbox").fill("quota")
    for shown in (20, 40, 60):
        page.get_by_role("button", name=f"These are the first {shown}.").click()
    expect(page.locator("#results .row")).to_have_count(63)
    links = page.locator("#results a").evaluate_all("(all) => all.map((each) => each.href)")
    assert len(set(links)) == 63
    expect(page.locator("#results a").nth(60)).to_be_focused()

    visit(page, f"/projects/{me.list_projects().projects[0].id}/decisions")
    expect(page.locator(".sheet .card")).to_have_count(50)
    page.get_by_role("link", name="Earlier decisions").click()
    expect(page.locator(".sheet .card")).to_contain_text(["Quota rule 0."])
    expect(page.get_by_role("link", name="Earlier decisions")).to_have_count(0)


def test_an_owner_undoes_a_trashing_and_a_lost_project_is_asked_for(page, new_tab, me, team, plan):
    me.create_project(name="Private")
    me.delete_plan(id=(lost := me.create_plan(title="Layoffs", project="Private").id))
    me.delete_project(project="Private")
    team.lead.delete_plan(id=plan)
    page.set_extra_http_headers({"Authorization": f"Bearer {team.lead.credentials.token}"})
    visit(page, "/")
    page.get_by_label("Actions for Default", exact=True).press("Enter")
    page.locator("dialog").get_by_role("link", name="Trash").click()
    expect(page.locator(".listing li")).to_contain_text(["Cache"])
    live(page)
    page.get_by_label("Restore Cache").click()
    expect(page.get_by_text("The trash is empty.")).to_be_visible()

    owner = new_tab("/trash")
    owner.get_by_label("Restore Layoffs").click()
    restore = owner.get_by_role("dialog").get_by_role("button", name="Restore")
    restore.click()
    expect(owner.locator("select:invalid")).to_be_focused()
    owner.get_by_label("Restore it into").select_option(label="Default")
    restore.click()
    expect(owner.locator(f"#trashed-{lost}")).to_have_count(0)
    assert me.read_plan(id=lost).project.name == "Default"


def test_one_exported_document_or_folder_is_imported(page, me, tmp_path):
    def choose(item):
        file = tmp_path / f"{item}.json"
        file.write_text(json.dumps(me.call("export_item", {"Id": item})))
        page.get_by_label("An export file").set_input_files(file)

    def imports(sentence):
        expect(page.locator("dialog [role=status]")).to_contain_text(sentence)
        page.locator("dialog").get_by_role("button", name="Import").click()
        expect(page.locator("dialog")).to_have_count(0)

    def start(item):
        page.evaluate("""() => document.body.insertAdjacentHTML(
          "afterbegin", '<button id="go" data-dialog="/dialogs/import">Go</button>')""")
        page.locator("#go").first.dispatch_event("click")
        choose(item)

    folder = me.create_folder(project="Default", name="Q1").id
    me.create_plan(title="Cache", parent=folder)
    notes, place = me.create_plan(title="Notes", kind="document").id, page.get_by_label("Where it")
    visit(page, "/")
    start(folder)
    place.select_option(label="Default / Q1")
    expect(page.locator("dialog")).to_contain_text("Into Default / Q1: a folder with 1 plan.")
    choose(notes)
    imports("Into Default / Context: 1 document.")
    start(folder)
    imports("Into Default: a folder with 1 plan.")
    start(folder)
    expect(page.locator("dialog")).to_contain_text("Into Default:")
    place.select_option(label="A project of its own")
    imports("so it comes as a new project, “Copy of Q1")
    assert [shape(each.items) for each in me.list_projects().projects] == [
        [("Context", ["Readme", "Notes", "Notes"]), ("Q1", ["Cache"]), ("Q1 (copy)", ["Cache"])],
        [("Context", ["Readme"]), ("Q1", ["Cache"])],
    ]


def test_a_token_cannot_be_named_with_dots_and_a_stored_one_is_revoked(page, me, home):
    for name in ("one-dot", "two-dots", "kept"):
        me.mint_token(id="user", name=name)
    with closing(sqlite3.connect(home / "consensus.db")) as stored, stored:
        stored.execute(
            "UPDATE tokens SET body = replace(replace(body, 'one-dot', '.'), 'two-dots', '..')"
        )
    visit(page, "/account")
    for name in (".", ".."):
        page.get_by_label(f"Revoke {name}", exact=True).click()
        # The next button then slides under the pointer, and is held for a moment.
        expect(page.get_by_label(f"Revoke {name}", exact=True)).to_have_count(0)
    until(lambda: [each.name for each in me.read_user(id="user").user.tokens] == ["kept"])
    page.get_by_label("The new token's name").fill("..")
    page.get_by_role("button", name="Make a token").click()
    expect(page.get_by_role("alert")).to_have_text("A token's name needs more than dots.")
