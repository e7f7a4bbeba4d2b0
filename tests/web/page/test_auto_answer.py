from playwright.sync_api import expect

from support import browsers
from support.providers import calls


def test_an_owner_switches_it_on_and_a_reviewer_sees_the_answer_and_the_spent_budget(
    me, plan, provider, new_tab
):
    me.create_llm(**provider.connection())
    settings = new_tab(f"/projects/{me.list_projects().projects[0].id}/settings")
    choice = settings.get_by_role("combobox", name="Connection that answers")
    save = settings.get_by_role("button", name="Save how it answers")
    expect(choice).to_have_value("")
    choice.select_option(label="model")
    settings.get_by_role("spinbutton", name="Daily budget").fill("30")
    with settings.expect_response("**/auto-answer"):
        save.click()

    def reply(_):
        thread = me.read_plan(id=plan).threads[0].id
        return calls(reply={"Id": plan, "Thread": thread, "Text": "Prices change that often."})

    provider.will(reply, "Replied.")
    page = new_tab(f"/plans/{plan}")
    browsers.write_comment(page, "five minutes", "Why five?").press("Control+Enter")
    expect(page.get_by_text("Prices change that often.").first).to_be_visible()
    spent = "today's budget of 30 tokens is spent"
    inbox = new_tab("/")
    for tab in (page, settings, inbox):
        expect(tab.locator(".banner.warning")).to_contain_text(spent)
    expect(settings.locator("#auto-answer-spent")).to_contain_text("36 spent today")
    run = new_tab(f"/runs/{me.list_runs().runs[0].id}")
    expect(run.locator("#about")).to_contain_text("only replies and suggests")

    choice.select_option(label="Off")
    save.click()
    expect(page.locator(".banner.warning")).to_have_count(0)
    assert me.read_auto_answer(project="Default").llm is None
