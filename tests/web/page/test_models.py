"""Choosing a model, and waiting for one, on the page."""

from playwright.sync_api import expect

from support.browsers import live, visit
from support.councils import members
from support.governance import node, workflow
from support.providers import KEY, Refusal


def test_a_model_is_chosen_from_the_list_and_its_waits_are_shown(page, me, plan, provider):
    provider.models = None
    visit(page, "/models/openai")
    page.get_by_label("Address").fill(f"{provider.url}/v1")
    page.get_by_label("API key").fill(KEY)
    page.get_by_role("button", name="List models").click()
    expect(page.get_by_role("alert")).to_contain_text("404")
    provider.models = [{"id": "<b>odd</b>"}, {"id": "gpt-6-sol"}]
    page.get_by_role("button", name="List models").click()
    expect(page.locator("#offered option")).to_have_text(["Choose one", "<b>odd</b>", "gpt-6-sol"])
    expect(page.get_by_role("alert")).to_have_count(0)
    page.locator("#offered select").select_option("gpt-6-sol")
    page.get_by_text("Limits").click()
    page.get_by_label("Daily budget").fill("500000")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#connections")).to_contain_text("gpt-6-sol · 0 of 500,000 tokens today")

    provider.will(*[Refusal(429, retry_after="100")] * 2)
    provider.otherwise = members()
    visit(page, f"/plans/{plan}")
    run = me.start_run(task="answer", plan=plan).id
    banner = page.locator(f"#on-{run}")
    expect(banner).to_contain_text("Waiting")
    until = me.read_run(id=run).run.waiting_until.isoformat()
    local = page.evaluate("(moment) => new Date(moment).toLocaleTimeString()", until)
    expect(banner.locator("time[data-local-time=exact]")).to_have_text(local)
    expect(banner).to_contain_text("the provider answered 429: slow down.")

    council = me.run_consensus(plan=plan, mode="quick", wait=0).run.id
    expect(page.locator(f"#on-{council}")).to_contain_text("It waits until")
    page.locator("#tasks > summary").click()
    page.locator(f"#on-{council}").get_by_role("link", name="Watch").click()
    live(page)
    expect(page.locator("#standing")).to_contain_text("Waiting")
    expect(page.locator("#pause")).to_contain_text("429: slow down")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#pause")).to_have_count(0)


def test_a_workflow_says_until_when_its_reviewer_waits(page, me, provider):
    me.create_llm(**provider.connection())
    provider.will(Refusal(429, retry_after="300"))
    run = me.workflow_run(workflow_id=workflow(me, node("a", "agent", agentCount=1)), wait=0).id
    visit(page, f"/records/{run}")
    expect(page.locator("#standing .chip")).to_have_text("Waiting for a model")
    expect(page.locator("#pause")).to_contain_text("429: slow down")
    page.get_by_role("button", name="Cancel the run").click()
    expect(page.locator("#pause")).to_have_count(0)
