"""What a person reads: local times, and a form's own labels in its refusals."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from support import PLAN
from support.browsers import visit


def test_times_are_local_and_gain_a_date_at_midnight(browser, url, me, agent):
    plan = me.create_plan(title="Cache", text=PLAN).id
    thread = agent.thread(id=plan, text="Why?").thread
    at = thread.replies[0].at.astimezone(ZoneInfo("Asia/Kolkata"))
    with browser.new_context(base_url=url, timezone_id="Asia/Kolkata", locale="en-GB") as context:
        page = context.new_page()
        page.clock.install(time=at.replace(hour=23, minute=0))
        visit(page, f"/plans/{plan}")
        card = page.locator(f"#{thread.id}")
        expect(card).to_contain_text("Claude (for User)")
        expect(card.locator("time")).to_have_text(f"at {at:%H:%M}")

        # A refresh brings the server's text again.
        agent.reply(id=plan, thread=thread.id, text="And how?")
        expect(card).to_contain_text("And how?")
        expect(card.locator("time").first).to_have_text(f"at {at:%H:%M}")

        page.clock.fast_forward(int(timedelta(hours=2).total_seconds() * 1000))
        expect(card.locator("time").first).to_contain_text(f"on {at.day} {at:%b}")


def test_a_refusal_names_a_field_by_its_label(page):
    visit(page, "/settings")
    field = page.locator("[name='Clerk.PublishableKey']")
    field.fill("nonsense")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("“Publishable key” must")
