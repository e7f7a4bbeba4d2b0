"""Approving, and looking after a board."""

from playwright.sync_api import expect

from support import teams
from support.browsers import live, visit
from support.governance import TOKEN, diff_of, github, guard, hold, made
from support.providers import Refusal


def test_a_held_action_arrives_in_waiting_and_is_blocked_there(page, me, agent):
    visit(page, "/")
    hold(agent)
    card = page.locator(".approval")
    expect(card).to_contain_text("Files changed src/auth/login.py")
    expect(page).to_have_title("(1) Waiting on you · Consensus")
    card.get_by_text("Add a note").click()
    page.keyboard.type("Not on a Friday")
    card.get_by_role("button", name="Block").click()
    expect(card).to_have_count(0)
    assert agent.approval_wait(run_id="r1").reason == "user said NO (“Not on a Friday”)"


def test_words_that_miss_their_box_press_no_key(page, me, agent):
    hold(agent)
    visit(page, "/")
    page.locator(".approval .why").click()
    page.keyboard.type("Wait, that is dangerous")
    expect(page.locator("#notice")).to_have_text("To write, click in a box first.")
    page.locator(".approval .why").click()
    page.keyboard.press("b")
    assert agent.approval_wait(run_id="r1").reason == "user said NO"


def test_any_run_id_opens_and_a_models_failure_is_not_shown_as_its_words(page, me, agent, provider):
    me.create_llm(**provider.connection())
    provider.will(Refusal(401, "bad key"), "It touches sign-in.")
    for run in ("fix/a#1?b", ".."):
        hold(agent, run)
        visit(page, "/")
        page.get_by_role("link", name="Code merge").click()
        live(page)
        page.get_by_role("button", name="Approve").click()
        expect(page.locator("#standing")).to_contain_text("User approved it")
    page.get_by_role("button", name="Have a model explain").click()
    expect(page.locator("#notice")).to_contain_text("The model failed")
    expect(page.get_by_label("In a model's words")).to_be_hidden()
    page.get_by_role("button", name="Have a model explain").click()
    expect(page.get_by_label("In a model's words")).to_have_value("It touches sign-in.")


def test_a_board_a_policy_and_a_workflow_are_set_up_run_changed_and_audited(page, me, agent):
    teams.gather(me)
    visit(page, "/boards")
    page.get_by_text("Make a board").click()
    page.get_by_label("The board's name").fill("b")
    page.get_by_role("button", name="Make the board").click()
    page.locator("#boards a").click()
    live(page)
    page.get_by_text("Set a policy").click()
    page.get_by_label("Block above this risk").fill("0.5")
    page.get_by_label("Time to answer").select_option(label="1 hour")
    page.get_by_label("Answers needed").fill("1")
    page.get_by_role("textbox", name="Approvers").fill("user, membr")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Nobody has the login membr")
    page.get_by_role("textbox", name="Approvers").fill("user, member")
    page.keyboard.press("Enter")
    expect(page.locator("#policy")).to_contain_text("waits 1 hour for User, member")
    assert guard(agent, "deployment", {"env": "prod"})["decision"] == "BLOCK"
    page.get_by_text("Add a workflow").click()
    page.get_by_label("Its name").fill("Ship")
    nodes = """[{"id": "ask", "type": "hitl", "config": {"threshold": 0}}, {"id": "do", "type": "action",
        "config": {"action": "operation", "operation": "create_plan", "arguments": {"Title": "{{ input.t }}"}}}]"""
    for typed in (nodes[:-1], nodes):
        page.get_by_label("Or your own steps").fill(typed)
        page.get_by_role("button", name="Save the workflow").click()
        expect(page.get_by_text("That is not valid JSON")).to_have_count(int(typed != nodes))
    page.locator("#workflows a").click()
    live(page)
    page.locator("#run").get_by_label("Input").fill('{"t": "Made"}')
    page.get_by_role("button", name="Run now").click()
    page.wait_for_url("**/records/*")
    live(page)
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#standing")).to_contain_text("Completed")
    assert made(me) == 1
    page.get_by_role("link", name="Open the workflow").click()
    live(page)
    page.get_by_text("Edit the workflow").click()
    page.get_by_label("Its steps").fill(nodes.replace('"ask"', '"Check"'))
    page.get_by_role("button", name="Save the workflow").click()
    expect(page.locator("#steps li").first).to_have_text("Check")
    visit(page, page.url)
    page.get_by_role("button", name="Delete the workflow").click()
    expect(page.locator("#runs")).to_contain_text("A deleted workflow")
    visit(page, "/audit")
    page.get_by_role("link", name="Verify").click()
    expect(page.locator("#verified")).to_contain_text("Intact")


def test_saving_twice_loses_nothing_enter_only_schedules_and_a_refused_merge_says_so(page, me):
    with github() as pull:
        visit(page, "/boards")
        page.get_by_text("Add a destination").click()
        form = page.locator("#new-destination")
        form.get_by_label("Address").fill(pull.url)
        for _ in range(2):
            form.get_by_label("Token").fill(TOKEN)
            form.get_by_role("button", name="Save the destination").click()
            expect(form.get_by_label("Token")).to_have_value("")
            expect(form.locator("[data-is-busy]")).to_have_count(0)
        assert me.destination_list().destinations[0].url == pull.url
        flow = me.workflow_create(name="PR", definition={}, template_id="github_pr_merge_guard").id
        for first, when in ((True, "0 9 1 1 *"), (False, "0 8 1 1 *")):
            visit(page, f"/workflows/{flow}")
            form = page.locator("#schedule")
            if first:
                form.get_by_label("Repository").fill("shop/app")
                form.get_by_label("Pull request number").fill("7")
            expect(form.get_by_label("Repository")).to_have_value("shop/app")
            form.get_by_label("When").fill(when)
            page.keyboard.press("Enter")
            expect(page.locator("#notice")).to_have_text("Scheduled.")
        (schedule,) = me.cron_list().schedules
        assert (schedule.cron_expression, me.workflow_runs().runs) == ("0 8 1 1 *", ())
        pull.diff = diff_of("auth.py", "DAYS = 7")
        me.workflow_run(workflow_id=flow, input=schedule.shown_input)
        pull.sha = "d" * 40
        visit(page, "/")
        page.get_by_role("button", name="Approve").click()
        expect(page.locator("#outcome")).to_contain_text("“Merge” failed: GitHub answered 409")


def test_an_owner_picks_the_winner_of_their_agents_job_and_edits_an_agent(page, me, agent):
    job = agent.consensus_post_job(title="Name it", policy_key="OWNER_PICK").id
    me.consensus_submit(job_id=job, agent_id="ada")
    visit(page, f"/records/{job}")
    page.get_by_role("button", name="Pick as the winner").click()
    expect(page.locator("#settled")).to_contain_text("ada +100")
    me.agent_register(id="bot", name="Bot", kind="internal", scopes=["refund", "publish"])
    visit(page, "/boards")
    page.get_by_text("Edit Bot").click()
    page.locator("#agents").get_by_label("Deployment").check()
    page.get_by_role("button", name="Save the agent").click()
    expect(page.locator("#agents")).to_contain_text("Refund, Publication, Deployment")
