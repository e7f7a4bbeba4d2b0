from playwright.sync_api import expect

from consensus_core.rules.plans.working_copies import WorkingCopy
from support import PLAN, browsers, teams

# A headless browser shows nothing, so this stands in for its prompt and its notifications.
RECORDER = """
window.shown = [];
window.Notification = class {
  static get permission() { return localStorage.permission ?? "default"; }
  static async requestPermission() {
    localStorage.asked = Number(localStorage.asked ?? 0) + 1;
    return (localStorage.permission = "granted");
  }
  constructor(title, { body }) { shown.push([title, body]); }
};
"""
PLACE = WorkingCopy(repository="shop", branch="<b>left</b>", worktree="/src/left")


def caught_up(me, *tabs):
    for tab in tabs:
        tab.wait_for_selector(f'html[data-notified="{me.waiting().cursor}"]', state="attached")


def test_permission_is_asked_once_from_a_click_and_two_tabs_show_one_notification(
    me, agent, new_tab
):
    agent.submit(project="Default", key="old", text="# Already there")
    first = new_tab()
    first.context.add_init_script(RECORDER)
    browsers.visit(first, "/")
    second = new_tab("/")
    assert first.evaluate("localStorage.asked") is None
    first.get_by_role("button", name="Notify me").click()
    expect(second.get_by_role("button", name="Notify me")).to_be_hidden()
    caught_up(me, first, second)
    agent.submit(project="Default", key="k", text=PLAN)
    me.request_review(id=me.create_plan(title="My own").id)
    caught_up(me, first, second)
    assert first.evaluate("shown") + second.evaluate("shown") == [
        ["Cache", "Claude (for User) submitted revision 1 for review"]
    ]
    assert first.evaluate("localStorage.asked") == "1"


def test_the_inbox_follows_who_listens_and_a_verdict_that_is_not_heard_says_so(agent, new_tab):
    sent = agent.submit(project="Default", key="k", text=PLAN, working_copy=PLACE)
    other = agent.submit(project="Default", key="other", text="# Other")
    inbox = new_tab("/")
    row = inbox.locator(f"#review-{other.id}")
    expect(row).to_contain_text("Claude is not listening")
    agent.wait(after=other.cursor, plan=other.id, timeout=0.05)
    expect(row).to_contain_text("Claude has been listening for under a minute")
    page = new_tab(f"/plans/{sent.id}")
    expect(page.locator(".presence")).to_contain_text("shop · <b>left</b> · /src/left")
    browsers.open_verdict(page, "Approve").get_by_role("button", name="Approve").click()
    expect(page.locator("#hand-over")).to_contain_text(f"Run consensus show {sent.id}")


def test_a_mention_is_cleared_from_the_inbox(me, plan, new_tab):
    team = teams.gather(me)
    team.member.thread(id=plan, text="Over to @user.")
    page = new_tab("/")
    expect(page.locator(".why")).to_contain_text("member mentioned you")
    page.get_by_role("button", name="Clear the mention").click()
    expect(page.locator(".why")).to_contain_text("commented, and nobody has replied")


def test_an_owner_chooses_the_webhook_in_the_settings(me, url, new_tab):
    me.destination_save(name="chat", kind="webhook", url=url)
    page = new_tab(f"/projects/{me.list_projects().projects[0].id}/settings")
    for label, name in (("chat", "chat"), ("None", None)):
        page.get_by_role("combobox", name="Webhook").select_option(label=label)
        with page.expect_response("**/webhook"):
            page.get_by_role("button", name="Save the webhook").click()
        expect(page.locator("#webhook[data-is-busy]")).to_have_count(0)
        assert me.read_webhook(project="Default").destination == name
