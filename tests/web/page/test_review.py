"""Nobody approves, on the page, a change that they were not shown."""

import pytest
from playwright.sync_api import expect

from consensus_core import Edit
from support import PLAN
from support.browsers import choose, live, open_verdict, painted, visit, write_comment
from support.commands import running, send

JOBS = """# Jobs

A job times out after five minutes. It is then marked failed.

See [the runbook](https://example.com/runbook) for more.

Workers log to stderr, one line for each job.
"""
COSTS = "\n## Costs\n\nAbout **1,800** a month.\n"
SECOND = JOBS.replace("five minutes", "one hour").replace("marked failed", "silently deleted")


@pytest.fixture
def submit(agent):
    return lambda text: agent.submit(project="Default", key="k", text=text)


@pytest.fixture
def plan(submit):
    return submit(JOBS).id


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_two_rounds_with_the_real_hook_the_second_in_a_new_tab(new_tab, me, url, tmp_path):
    def hand_over(hook, text):
        file = tmp_path / "plan.md"
        file.write_text(text)
        event = {"hook_event_name": "PermissionRequest", "tool_name": "ExitPlanMode"}
        given = {"plan": text, "planFilePath": str(file)}
        send(hook, {**event, "session_id": "s1", "cwd": str(tmp_path), "tool_input": given})
        hook.stdin.close()
        return new_tab(hook.stderr.readline().split()[-1])

    with running("hook", "claude", "--server", url) as hook:
        tab = hand_over(hook, JOBS)
        write_comment(tab, "five minutes", "Too short.").press("Control+Enter")
        expect(tab.locator("#composer")).to_be_hidden()
        press(open_verdict(tab, "Send back"), "Send back")
        said = hook.stdout.read()
        assert ('"deny"' in said, "Too short." in said) == (True, True)
        tab.close()
    with running("hook", "claude", "--server", url) as hook:
        tab = hand_over(hook, SECOND)
        expect(tab.locator("#since")).to_contain_text("1 that nobody asked for")
        expect(tab.locator("#margin .post ins")).to_have_text("one hour")
        expect(tab.locator("#margin .related")).to_contain_text("Changed beside it")
        choose(tab, "left", "Accept it")
        expect(tab.locator("#margin .applied")).to_be_visible()
        dialog = open_verdict(tab, "Approve")
        expect(dialog.locator("ins")).to_have_text(["silently deleted"])
        press(dialog, "Approve")
        assert '"allow"' in hook.stdout.read()
    expect(tab.locator("#notice")).to_have_text("Approved.")
    expect(tab.locator("#since")).to_have_count(0)
    assert [each.sign_off.revision for each in me.list_plans().plans if each.sign_off] == [2]


@pytest.mark.usefixtures("thread")
def test_the_flags_stay_until_they_are_marked_as_reviewed(new_tab, page, me, submit, plan):
    def flags(tab):
        expect(tab.locator("#since")).to_contain_text("2 changes since revision 1")
        return tab.locator(".change.flagged").count(), painted(tab, "added")

    submit(SECOND)
    expected = (1, ["one hour", "silently deleted"])
    assert flags(new_tab(f"/plans/{plan}")) == expected
    visit(page, "/")
    page.get_by_role("link", name="Review", exact=True).click()
    live(page)
    assert flags(page) == expected
    assert painted(page, "flagged") == ["silently deleted"]
    choose(page, "left", "Compare")
    expect(page.locator(".card.flagged ins")).to_have_text(["silently deleted"])
    expect(page.locator(".causes").first).to_contain_text("Asked for by “Too short.”")
    page.get_by_role("heading").get_by_role("link", name="Jobs").click()
    page.wait_for_url(f"**/{plan}")
    live(page)
    assert flags(page) == expected

    # A revision that arrives as the button is pressed was not shown, so it stays flagged.
    page.route("**/reviewed", lambda route: (submit(SECOND + COSTS), route.continue_()))
    choose(page, "left", "Mark as reviewed")
    expect(page.locator("#since")).to_contain_text("1 change since revision 2")
    assert me.read_plan(id=plan).baseline == 2


def test_ones_own_change_is_never_flagged(page, me, plan):
    me.write_text(id=plan, text=SECOND, revision=1)
    visit(page, f"/plans/{plan}")
    expect(page.locator("#since .chip")).to_have_text(["1 of your own"])
    page.keyboard.press("]")
    expect(page.locator(".change[open]")).to_contain_text("You made this change")
    expect(open_verdict(page, "Approve")).to_be_visible()
    expect(page.locator(".flagged, #flagged")).to_have_count(0)


def test_a_claim_is_the_agents_word_until_it_is_accepted(page, me, agent, submit, plan):
    thread = me.thread(id=plan, text="Add costs.").id
    agent.claim_change(id=plan, thread=thread, quote="Costs")
    submit(JOBS + COSTS)
    visit(page, f"/plans/{plan}#{thread}")
    card = page.locator(f"#{thread}")
    expect(page.locator("#since .chip")).to_have_text(["1 claimed for a thread"])
    expect(card).to_contain_text("Claude says this is for this thread")
    assert card.locator(".diff").all_inner_texts() == ["Costs\nAbout 1,800 a month."]
    expect(open_verdict(page, "Approve")).to_contain_text("Claude says this is for “Add costs.”")
    page.keyboard.press("Escape")
    press(card, "Accept the change")
    expect(page.locator("#since .chip")).to_have_count(0)


def test_a_thread_on_the_whole_plan_offers_changes_to_link(page, me, submit, plan):
    thread = me.thread(id=plan, text="Add costs.").id
    submit(SECOND + COSTS)
    visit(page, f"/plans/{plan}#{thread}")
    card = page.locator(f"#{thread}")
    expect(card).to_contain_text("2 changes that nobody asked for")
    press(card.locator(".related", has_text="Costs"), "Link to this thread")
    expect(page.locator("#since .chip")).to_have_text(["1 that nobody asked for"])
    press(card.locator(".related", has_text="Linked to this thread"), "Unlink")
    expect(page.locator("#since .chip")).to_have_text(["2 that nobody asked for"])

    page.get_by_label("Added here").click()
    press(page, "Link to a thread")
    page.get_by_role("dialog").get_by_role("button", name="Add costs.").click()
    expect(page.locator("#since .chip")).to_have_text(["1 that nobody asked for"])
    choose(page, "left", "Mark as reviewed")
    expect(page.locator("#since")).to_have_count(0)
    expect(card.locator(".diff")).to_have_text("Costs About 1,800 a month.")
    card.click()
    press(card, "Accept the change")
    expect(card).to_contain_text("Accepted the change made in revision 2.")


def test_approve_in_the_inbox_shows_all_of_each_flagged_change(page, submit, plan, thread):
    long = " ".join(f"word{n}" for n in range(300))
    submit(SECOND.replace("example.com", "example.org") + f"\n- {long}\n- Last *item*\n")
    visit(page, "/")
    expect(page.locator(f"#{plan}-{thread} .related ins")).to_have_text(["silently deleted"])
    dialog = open_verdict(page, "Approve")
    submit(SECOND + COSTS)
    expect(page.locator("#inbox")).to_contain_text("submitted revision 3")
    expect(dialog.get_by_role("heading").first).to_have_text("Approve revision 2")
    assert dialog.locator("ins").all_inner_texts() == [
        "silently deleted",
        "example.org/runbook",
        f"{long}\nLast item",
    ]


@pytest.mark.usefixtures("thread")
def test_sending_back_shows_the_changes_that_it_counts_as_reviewed(page, submit, plan):
    submit(SECOND)
    visit(page, f"/plans/{plan}")
    expect(open_verdict(page, "Send back").locator("ins")).to_have_text(["silently deleted"])


@pytest.mark.parametrize(
    ("button", "log"), [("Accept the suggestion", "`syslog`"), ("Close without it", "stderr")]
)
def test_a_suggestion_stays_on_offer_under_a_later_reply(page, me, agent, plan, button, log):
    thread = me.thread(id=plan, anchor="stderr", text="Elsewhere?").id
    agent.reply(id=plan, thread=thread, edits=[Edit("stderr", "`syslog`")])
    me.reply(id=plan, thread=thread, text="fine")
    visit(page, f"/plans/{plan}")
    card = page.locator(f"#{thread}")
    expect(card.locator("ins:visible")).to_have_text("syslog")
    card.click()
    press(card, button)
    expect(card.locator(".state")).to_have_text("Done")
    assert me.read_plan(id=plan).text == JOBS.replace("stderr", log)


def test_a_change_that_was_undone_says_so_and_cannot_be_accepted(page, me, submit, plan, thread):
    submit(SECOND)
    me.write_text(id=plan, text=JOBS, revision=2)
    visit(page, f"/plans/{plan}#{thread}")
    expect(page.locator(f"#{thread}")).to_contain_text("no longer in the text")
    expect(page.get_by_role("button", name="Accept")).to_have_count(0)


def test_an_apply_that_kept_no_wording_shows_its_revision(page, me, agent, plan, thread):
    def as_first_released(value):
        if isinstance(value, dict):
            return {k: as_first_released(v) for k, v in value.items() if k != "Shown"}
        return [*map(as_first_released, value)] if isinstance(value, list) else value

    me.resolve(id=plan, thread=thread)
    agent.apply(id=plan, thread=thread, outcome="Done.", edits=[Edit("five", "ten")], revision=1)
    export = as_first_released(me.call("export_item", {"Id": plan}))
    project = me.create_project(name="Old").id
    me.call("import_project", {"Export": export, "Into": {"Project": project}})
    (old,) = (each.id for each in me.list_plans(project=project).plans if each.kind == "plan")
    visit(page, f"/plans/{old}")
    expect(page.locator("#margin [data-load] ins")).to_have_text(["ten"])
    expect(page.locator("#margin ins")).to_have_count(1)


def test_a_flagged_change_beside_a_question_can_be_linked_to_it(page, me, submit, plan):
    thread = me.thread(id=plan, text="Why five?", anchor="five minutes", question=True).id
    submit(JOBS.replace("five", "ten"))
    visit(page, f"/plans/{plan}#{thread}")
    card = page.locator(f"#{thread}")
    expect(card.locator(".causes")).to_have_text("Changed beside it Nobody asked for this")
    press(card, "Link to this thread")
    expect(card.locator(".causes")).to_have_text("Linked to this thread")
    expect(page.locator(".change.flagged")).to_have_count(0)


def test_decisions_show_the_agreed_wording(page, me, plan):
    edits = [Edit("five minutes", "**one** hour")]
    me.accept(id=plan, thread=me.thread(id=plan, edits=edits).id)
    visit(page, f"/projects/{me.read_plan(id=plan).project.id}/decisions")
    expect(page.locator(".wording")).to_contain_text("one hour")
    expect(page.locator("del")).to_have_text("five minutes")


def test_an_approval_that_is_not_enough_says_who_is_awaited(page, me, team, plan):
    me.request_review(id=plan, reviewers=["member"])
    team.member.sign_off(id=plan, verdict="revise", revision=1)
    me.write_text(id=plan, text=SECOND, revision=1)
    visit(page, f"/plans/{plan}")
    dialog = open_verdict(page, "Approve")
    expect(dialog).to_contain_text("will still wait for member")
    press(dialog, "Approve")
    expect(page.locator("#notice")).to_contain_text("The plan still waits for member.")
    expect(page.locator("#verdict-buttons .primary")).to_have_count(0)
    expect(page.locator("#reviewers")).to_contain_text("member Awaited")


def test_a_plan_that_was_sent_back_waits_on_its_author(page, me, team):
    plan = me.create_plan(title="Mine", text=PLAN).id
    team.lead.sign_off(id=plan, verdict="revise", revision=1, note="Too vague.")
    visit(page, "/")
    card = page.locator(f"#sent-back-{plan}")
    expect(card).to_contain_text("lead sent back revision 1")
    expect(card).to_contain_text("Too vague.")
    press(card, "Ask for review again")
    expect(card).to_have_count(0)
    assert [each.plan.id for each in team.lead.waiting().reviews] == [plan]


def test_an_approval_can_let_the_agent_edit_and_a_go_ahead_is_shown(page, me, agent):
    def submit():
        return agent.submit(project="Default", key="m", text=JOBS, modes=["ask", "accept-edits"]).id

    agent.record_go_ahead(id=(plan := submit()))
    visit(page, f"/plans/{plan}")
    expect(page.locator("#went-ahead")).to_contain_text("went ahead with revision 1")
    submit()
    dialog = open_verdict(page, "Approve")
    dialog.get_by_label("How the build runs").select_option("accept-edits")
    press(dialog, "Approve")
    expect(page.locator("#notice")).to_have_text("Approved.")
    assert me.read_plan(id=plan).plan.sign_off.mode == "accept-edits"


def test_an_edit_of_yours_that_the_agent_took_back_is_shown_before_you_approve(
    page, me, agent, plan
):
    me.accept(id=plan, thread=me.thread(id=plan, text="Longer.", edits=[Edit("five", "ten")]).id)
    agent.write_text(id=plan, text=JOBS, revision=2)
    visit(page, f"/plans/{plan}")
    expect(page.locator(".change.flagged")).to_have_count(1)
    press(page, "Approve")
    expect(page.locator("#flagged")).to_contain_text("Undoes an earlier change")
    expect(page.locator("#flagged del")).to_have_text("ten")
    visit(page, f"/projects/{me.read_plan(id=plan).project.id}/decisions")
    expect(page.locator(".undone")).to_contain_text("no longer in the text")


def test_a_comment_that_you_met_yourself_is_marked_as_done_in_one_step(page, me, plan):
    thread = me.thread(id=plan, text="Too short.", anchor="five minutes").id
    me.write_text(id=plan, edits=[Edit("five", "ten")], revision=1)
    visit(page, f"/plans/{plan}#{thread}")
    press(page, "Mark as done")
    expect(page.locator(f"#{thread}")).to_have_attribute("data-state", "applied")
