"""Approving, and looking after a board."""

from playwright.sync_api import expect

from support.browsers import visit
from support.governance import hold, made


def test_a_held_action_arrives_in_waiting_and_is_blocked_there(page, me, agent):
    visit(page, "/")
    hold(agent)
    card = page.locator(".approval")
    expect(card).to_contain_text('filesChanged: ["src/auth/login.py"]')
    expect(page).to_have_title("(1) Waiting on you · Consensus")
    card.get_by_role("button", name="Block").click()
    expect(card).to_have_count(0)
    assert agent.approval_wait(run_id="r1").reason == "user said NO"


def test_a_policy_and_a_workflow_are_set_up_run_and_audited(page, me, agent):
    hold(agent)
    visit(page, "/board?id=b")
    page.get_by_text("Set a policy").click()
    page.get_by_label("Quorum").fill("0.5")
    page.get_by_role("button", name="Save the policy").click()
    expect(page.locator("#policy")).to_contain_text("a quorum of 0.5")
    page.get_by_text("Add a workflow").click()
    page.get_by_label("Its name").fill("Ship")
    nodes = """[{"id": "ask", "type": "hitl", "config": {"threshold": 0}}, {"id": "do", "type": "action",
        "config": {"action": "operation", "operation": "create_plan", "arguments": {"Title": "{{ input.t }}"}}}]"""
    for typed in (nodes[:-1], nodes):
        page.get_by_label("Or your own nodes").fill(typed)
        page.get_by_role("button", name="Save the workflow").click()
        expect(page.get_by_text("That is not valid JSON")).to_have_count(int(typed != nodes))
    page.locator("#workflows summary").click()
    page.get_by_label("Input, as JSON").fill('{"t": "Made"}')
    page.get_by_role("button", name="Run now").click()
    page.locator("#runs a").click()
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#standing")).to_contain_text("Completed")
    assert made(me) == 1
    visit(page, "/audit")
    page.get_by_role("link", name="Verify the chain").click()
    expect(page.locator("#verified")).to_contain_text("Intact")
