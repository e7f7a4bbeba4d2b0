"""What must hold on each screen and dialog."""

import pytest
from axe_playwright_python.sync_playwright import Axe

import demo
from consensus_core import Edit, Step
from support.browsers import visit

SCRIPT = """"'><img src=x onerror=window.ran=1><script>window.ran=1</script>"""
LINKS = "[a](javascript:window.ran=1) <a href=javascript:1>b</a> ![c](http://127.0.0.1:1/c.png)"
AXE = Axe().axe_script


def serious(page):
    """List what axe objects to. Loading it takes longer than a look, so it is loaded once."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE)
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((all) => all.violations)")
    return [
        (each["id"], each["nodes"][0]["html"])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


def overflow(page):
    return ["overflows"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("width", [1400, 390], ids=["desktop", "phone"])
def test_axe_finds_nothing_serious_and_nothing_overflows(page, me, width, theme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    found = []
    for name in demo.tour(page, me, demo.fill(me)):
        found += [(name, each) for each in serious(page) + overflow(page)]
    assert found == []


def test_script_in_anything_stays_text(page, me, agent):
    me.write_settings(owner={"Display": SCRIPT})
    me.update_project(project="Default", name=SCRIPT, states=[SCRIPT])
    me.create_folder(project=SCRIPT, name=SCRIPT)
    diagram = f"```mermaid\ngraph TD\nA[{SCRIPT}]\n```\n\n```{SCRIPT}\n{SCRIPT}\n```"
    plan = me.create_plan(title=SCRIPT, text=f"Quote {SCRIPT}\n\n{LINKS}\n\n{diagram}").id
    thread = agent.thread(id=plan, anchor="Quote", text=SCRIPT, edits=[Edit("Quote", SCRIPT)]).id
    me.accept(id=plan, thread=thread)
    agent.report_build(id=plan, revision=1, summary=LINKS, steps=[Step(SCRIPT, "done", SCRIPT)])
    me.sign_off(id=plan, verdict="revise", revision=2, note=SCRIPT)
    me.create_user(type="user", login="odd", display=SCRIPT, email="<script>@x")
    me.set_role(project=SCRIPT, id="odd", role="Members")
    me.request_review(id=plan, reviewers=["odd"])
    me.delete_plan(id=me.create_plan(title=SCRIPT).id)
    planted = "[onerror], body script, [href^=javascript], img[src=x], img[src^=http]"
    for name in demo.tour(page, me, plan):
        assert (name, page.locator(planted).count(), page.evaluate("window.ran")) == (name, 0, None)


def test_the_policy_stops_a_script_that_got_in(page, plan):
    visit(page, f"/plans/{plan}")
    plant = """(html) => new Promise((resolve) => {
      document.addEventListener("securitypolicyviolation", resolve);
      document.body.insertAdjacentHTML("beforeend", html);
    })"""
    page.evaluate(plant, SCRIPT)
    assert page.evaluate("window.ran") is None


def test_a_missing_plan_is_a_page_that_says_so(page):
    assert page.goto("/plans/pln-gone").status == 404
    assert "no such plan" in page.locator("main").inner_text().lower()
