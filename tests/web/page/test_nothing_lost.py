"""What is typed stays, and so does the reader's place."""

from playwright.sync_api import expect

import consensus_core
from consensus_core import Edit
from support import PLAN, servers
from support.browsers import live, select, visit

LONG = "".join(f"Paragraph {n} has some words.\n\n" for n in range(80))


def test_drafts_outlive_a_reload_and_an_update(page, agent, plan, thread):
    visit(page, f"/plans/{plan}#{thread}")
    page.get_by_role("textbox", name="Reply").fill("Half a reply")
    select(page, "Friday")
    page.locator("#selection").get_by_role("button", name="Comment").click()
    page.get_by_role("textbox", name="Comment").fill("Half a comment")
    agent.write_text(id=plan, text=f"New words.\n\n{PLAN}", revision=1)
    expect(page.locator("#text")).to_contain_text("New words.")
    expect(page.get_by_role("textbox", name="Comment")).to_be_focused()
    page.reload()
    live(page)
    expect(page.get_by_role("textbox", name="Reply")).to_have_value("Half a reply")
    page.get_by_role("textbox", name="Comment").press("Control+Enter")
    expect(page.locator("#composer")).to_be_hidden()
    posted = agent.read_plan(id=plan).threads[1]
    assert (posted.anchor.text, posted.replies[0].text) == ("Friday", "Half a comment")


def test_a_lost_answer_keeps_the_draft_and_a_retry_posts_once(page, me, plan, thread):
    def lose_answer(route):
        route.fetch()
        route.abort()

    visit(page, f"/plans/{plan}#{thread}")
    page.route("**/replies", lose_answer, times=1)
    reply = page.get_by_role("textbox", name="Reply")
    reply.fill("Once.")
    reply.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(reply).to_have_value("Once.")
    reply.press("Control+Enter")
    expect(page.locator("#margin textarea[data-draft]")).to_have_value("")
    assert len(me.read_plan(id=plan).threads[0].replies) == 2


def test_it_catches_up_after_a_restart(page, home, me, plan, thread):
    with servers.in_process(home) as server:
        visit(page, f"{server.url}/plans/{plan}#{thread}")
        page.get_by_role("textbox", name="Reply").fill("Still here")
    expect(page.locator("#offline")).to_be_visible()
    me.as_service("Claude").reply(id=plan, thread=thread, text="While you were out.")
    with servers.in_process(home, "--port", server.url.rpartition(":")[2]):
        expect(page.locator(f"#{thread}")).to_contain_text("While you were out.")
        expect(page.locator("#offline")).to_be_hidden()
        expect(page.get_by_role("textbox", name="Reply")).to_have_value("Still here")


def test_an_update_moves_neither_the_scroll_nor_the_selection(page, me, agent):
    plan = me.create_plan(title="Long", text=LONG).id
    visit(page, f"/plans/{plan}")
    line = page.get_by_text("Paragraph 50 has")
    line.evaluate("(line) => line.scrollIntoView({block: 'center'})")
    select(page, "Paragraph 50")
    before = line.bounding_box()["y"]
    longer = [Edit("Paragraph 3 has", "One.\n\nTwo.\n\nParagraph 3 has"), Edit("50 has", "50 had")]
    agent.write_text(id=plan, edits=longer, revision=1)
    expect(page.locator("#since")).to_contain_text("since revision 1")
    assert abs(page.locator("#text").get_by_text("50 had").bounding_box()["y"] - before) <= 1
    assert page.evaluate("String(getSelection())") == "Paragraph 50"


def test_enter_while_composing_posts_nothing(page, me, plan, thread):
    visit(page, f"/plans/{plan}#{thread}")
    reply = page.get_by_role("textbox", name="Reply")
    reply.focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "せっけい", "selectionStart": 4, "selectionEnd": 4}
    )
    enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    for modifiers in (0, 2):  # alone, and with Ctrl
        keyboard.send("Input.dispatchKeyEvent", {**enter, "modifiers": modifiers})
    keyboard.send("Input.insertText", {"text": "設計"})
    reply.press("Control+Enter")
    expect(page.locator(f"#{thread} .post")).to_have_count(2)
    assert [each.text for each in me.read_plan(id=plan).threads[0].replies[1:]] == ["設計"]


def test_the_editor_previews_merges_and_keeps_line_endings(page, me, agent):
    plan = me.create_plan(title="P", text=PLAN.replace("\n", "\r\n")).id
    visit(page, f"/plans/{plan}/edit")
    page.get_by_label("Markdown").fill(PLAN.replace("five", "ten"))
    expect(page.locator("#preview strong")).to_have_text("ten minutes")
    agent.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    page.reload()
    live(page)
    page.keyboard.press("Control+s")
    expect(page.locator("#saved")).to_have_text("Saved as revision 3, with someone else's changes")
    merged = PLAN.replace("five", "ten").replace("Friday", "Monday")
    assert me.read_plan(id=plan).text == merged.replace("\n", "\r\n")


def test_the_editor_shows_both_sides_of_a_conflict(page, me, agent, plan):
    visit(page, f"/plans/{plan}/edit")
    page.get_by_label("Markdown").fill(PLAN.replace("Friday", "Sunday"))
    agent.write_text(id=plan, edits=[Edit("Friday", "Monday"), Edit("five", "ten")], revision=1)
    page.keyboard.press("Control+s")
    expect(page.locator("#conflicts pre")).to_have_text(["Ship on Monday.", "Ship on Sunday."])
    page.get_by_label("Yours").check()
    page.get_by_role("button", name="Keep these").click()
    expect(page.locator("#saved")).to_have_text("Saved as revision 3")
    assert me.read_plan(id=plan).text == PLAN.replace("Friday", "Sunday").replace("five", "ten")


def test_the_sample_is_made_only_when_a_browser_opens_on_a_new_home(tmp_path, monkeypatch):
    def titles(*options):
        with (
            servers.in_process(tmp_path / "new", *options) as server,
            consensus_core.connect(server.url) as me,
        ):
            return [(each.title, each.tally.total) for each in me.list_plans().plans if each.state]

    monkeypatch.setenv("BROWSER", "true")
    assert titles() == []
    assert (
        titles("--open") == titles("--open") == [("A sample build", 1), ("Welcome to Consensus", 2)]
    )
