"""A person on the page, and an agent over HTTP."""

from playwright.sync_api import expect

from consensus_core import Edit, Step
from support import PLAN
from support.browsers import choose, live, painted, select, visit
from support.commands import until


def test_comment_reply_resolve_and_apply(page, agent, plan):
    visit(page, f"/plans/{plan}")
    select(page, "five minutes")
    page.keyboard.press("c")
    page.get_by_role("textbox", name="Comment").fill("Too short.")
    page.keyboard.press("Control+Enter")
    (waiting,) = until(lambda: agent.waiting().waiting)
    card = page.locator(f"#{waiting.thread.id}")

    agent.reply(id=plan, thread=waiting.thread.id, text="An hour?")
    expect(page).to_have_title("(1) Cache · Consensus")
    assert painted(page, "contested") == ["five minutes"]
    card.get_by_role("button", name="Resolve", exact=True).click()
    expect(card).to_contain_text("It waits for the change to be made")

    edits = [Edit("five minutes", "an hour"), Edit("Friday", "Sunday")]
    agent.apply(id=plan, thread=waiting.thread.id, outcome="Done.", edits=edits, revision=1)
    expect(card.locator("ins")).to_have_text(["an hour", "Sunday"])
    expect(card).to_contain_text("Changed away from this passage")
    expect(page.locator("#since")).to_contain_text("2 changes since revision 1")
    assert (painted(page, "applied"), painted(page, "added")) == (
        ["an hour"],
        ["an hour", "Sunday"],
    )


def test_ask_suggest_and_start_a_subplan(page, me, plan):
    visit(page, f"/plans/{plan}")
    select(page, "oldest")
    page.get_by_role("button", name="Ask").click()
    page.get_by_role("textbox", name="Comment").fill("By age or by use?")
    page.get_by_role("button", name="Post", exact=True).click()
    expect(page.locator("#composer")).to_be_hidden()
    select(page, "Friday")
    page.get_by_role("button", name="Suggest").click()
    page.get_by_label("New wording").fill("Monday")
    page.keyboard.press("Control+Enter")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#text")).to_contain_text("Ship on Monday.")
    assert [each.question for each in me.read_plan(id=plan).threads] == [True, False]

    select(page, "Eviction")
    page.get_by_role("button", name="Subplan").click()
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_label("Markdown")).to_have_value("> Eviction\n")
    assert me.list_projects().projects[0].items[1].items[0].title == "Eviction"


def test_the_keyboard_lands_on_the_next_thread_that_waits(page, me, agent, plan):
    first = agent.thread(id=plan, anchor="five minutes", edits=[Edit("five", "ten")]).id
    me.thread(id=plan, anchor="Eviction", text="Mine.")
    second, third = (agent.thread(id=plan, anchor=a, text="Sure?").id for a in ("oldest", "Friday"))
    visit(page, f"/plans/{plan}")
    for key, thread in (("n", first), ("a", second), ("e", third)):
        page.keyboard.press(key)
        expect(page.locator(f"#{thread}")).to_be_focused()
    page.keyboard.press("r")
    page.keyboard.type("Monday.")
    page.keyboard.press("Control+Shift+Enter")
    expect(page.locator("#notice")).to_have_text("Nothing else here waits on you.")
    states = [each.state for each in me.read_plan(id=plan).threads]
    assert states == ["applied", "contested", "resolved", "resolved"]
    page.get_by_label("Which threads").select_option("resolved")
    expect(page.locator("#margin .card:visible")).to_have_count(2)


def test_the_inbox_is_answered_in_place(page, me, agent, plan):
    visit(page, "/")
    expect(page.get_by_text("Nothing waits on you")).to_be_visible()
    thread = agent.thread(id=plan, anchor="Friday", text="Sure?").id
    other = agent.submit(project="Default", key="k", text="# Other").id
    expect(page).to_have_title("(2) Waiting on you · Consensus")
    expect(page.locator("#inbox")).to_contain_text("commented, and nobody has replied")
    page.get_by_label("Reply").fill("Yes.")
    page.get_by_role("button", name="Reply and resolve").click()
    page.get_by_role("button", name="Approve").click()
    page.locator("dialog").get_by_role("button", name="Approve").click()
    expect(page).to_have_title("Waiting on you · Consensus")
    assert agent.waiting().waiting[0].thread.id == thread
    assert me.read_plan(id=other).plan.sign_off.verdict == "approve"


def test_a_review_round_from_sending_back_to_the_build_log(page, me, agent):
    plan = agent.submit(project="Default", key="k", text=PLAN).id
    for quote in ("five minutes", "oldest"):
        me.thread(id=plan, anchor=quote, text="No.")
    visit(page, f"/plans/{plan}")
    page.get_by_role("button", name="Send back").click()
    page.get_by_label("Note").fill("Nearly.")
    page.keyboard.press("Control+Enter")
    assert until(lambda: agent.wait(plan=plan).sign_offs)[0].sign_off.note == "Nearly."

    second = PLAN.replace("five", "ten").replace("oldest", "idlest").replace("Friday", "Sunday")
    agent.submit(project="Default", key="k", text=second)
    expect(page.locator("#since")).to_contain_text("1 that nobody asked for")
    choose(page, "left", "Accept them all")
    expect(page.locator("#margin .applied")).to_have_count(2)
    page.get_by_role("button", name="Approve").click()
    page.locator("dialog").get_by_role("button", name="Approve").click()
    expect(page.locator("#verdict")).to_contain_text("approved revision 2")

    steps = [Step("Cache", "done"), Step("Evict", "changed"), Step("Ship", "skipped")]
    agent.report_build(id=plan, revision=2, steps=steps)
    expect(page.locator(".steps .chip")).to_have_text(["Done", "Changed", "Skipped"])
    agent.write_text(id=plan, text=PLAN, revision=2)
    expect(page.locator("#verdict")).to_contain_text("This approval is out of date")


def test_an_approval_is_of_the_revision_that_was_on_screen(page, me, agent, plan):
    visit(page, f"/plans/{plan}")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("dialog")).to_be_visible()
    agent.write_text(id=plan, text="Drop the tables.", revision=1)
    expect(page.locator("#text")).to_have_text("Drop the tables.")
    page.locator("dialog").get_by_role("button", name="Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("changed since revision 1")
    assert me.read_plan(id=plan).plan.sign_off is None


def test_a_detached_thread_shows_its_quote_and_can_be_moved(page, agent, plan, thread):
    visit(page, f"/plans/{plan}")
    agent.write_text(id=plan, edits=[Edit("Entries live for **five minutes**.", "")], revision=1)
    card = page.locator(f"#{thread}")
    expect(card.locator(".quote.gone")).to_have_text("five minutes")
    card.click()
    card.get_by_role("button", name="Move").click()
    select(page, "oldest")
    page.get_by_role("button", name="Move the thread here").click()
    expect(card).not_to_contain_text("Detached")
    assert painted(page, "contested") == ["oldest"]


def test_any_two_revisions_compare_and_one_is_restored(page, me, plan):
    me.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=2)
    visit(page, f"/plans/{plan}/history")
    expect(page.locator("ins")).to_have_text(["Monday"])
    page.get_by_label("From").select_option("1")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("ins")).to_have_text(["ten", "Monday"])
    page.get_by_label("Read revision 1").click()
    page.wait_for_url("**/revisions/1")
    live(page)
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("link", name="Revision 4")).to_be_visible()
    assert me.read_plan(id=plan).text == PLAN
