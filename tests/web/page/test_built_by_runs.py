"""What the page shows of a Work run: its build, its commit and its leftovers."""

import pytest
from playwright.sync_api import expect

from support.browsers import choose, live, visit
from support.providers import calls
from support.runs import commit_all, ended, git, pressed


@pytest.fixture
def plan(me, repo, provider):
    commit_all(repo, **{"cache.py": "minutes = 1\n"})
    me.update_project(project="Default", path=str(repo))
    me.create_llm(**provider.connection())
    plan = me.create_plan(title="Limits", text="1. Create `limits.py`.\n2. Tell the team.\n").id
    me.sign_off(id=plan, verdict="approve", revision=1)
    return plan


@pytest.fixture
def work(me, provider, plan):
    def work(text):
        write = {"Path": "limits.py", "Text": text}
        provider.will(calls(write=write, report_build={"Id": plan, "Revision": 1}), "Built.")
        return pressed(me, "work", plan=plan)

    return work


@pytest.fixture
def stopped(me, provider, plan):
    waiting = calls(list_plans={})
    waiting.trouble, waiting.pieces = "stall", 1
    provider.will(calls(write={"Path": "half.py", "Text": "half = 1\n"}), waiting)
    run = me.start_run(task="work", plan=plan).id
    provider.stalled.wait()
    me.stop_run(id=run)
    provider.let_go.set()
    return ended(me, run)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def accept_and_commit(page):
    page.locator("#bar").get_by_role("button", name="Accept…").click()
    button(page, "Accept the build").click()
    button(page, "Commit").click()
    expect(page.locator("#outcome")).to_contain_text("Committed as")


def test_a_run_leads_to_its_build_where_each_mend_is_committed(page, me, plan, repo, work):
    run = work("LIMIT = 600\n")
    visit(page, f"/runs/{run.id}")
    page.get_by_role("link", name="Review the build").last.click()
    live(page)
    expect(page.locator("#outcome")).to_contain_text("Once the build is accepted, Commit makes")
    accept_and_commit(page)
    me.reply(id=plan, thread=run.log, text="Sixty.")

    work("LIMIT = 60\n")

    expect(page.locator("#step-1 .added code")).to_have_text(["LIMIT = 60"])
    expect(page.locator("#outcome")).to_contain_text("latest changes are not committed")
    me.resolve(id=plan, thread=run.log)
    visit(page, f"/plans/{plan}")
    expect(page.locator(f"#{run.log}")).not_to_contain_text("Committed as")
    button(page, "Commit").click()
    expect(page.locator(f"#{run.log}")).to_contain_text("Committed as")
    assert git(repo, "status", "--short") == ""


def test_work_that_was_committed_by_hand_shows_and_needs_no_commit(page, plan, repo, work):
    work("LIMIT = 60\n")
    commit_all(repo, "By hand")
    visit(page, f"/plans/{plan}")
    choose(page, "tasks", "Its build")
    expect(page.locator("#step-1 .added code")).to_have_text(["LIMIT = 60"])
    expect(page.locator("#outcome")).to_have_count(0)


def test_work_in_a_folder_with_no_git_shows(page, me, plan, work, tmp_path):
    (plain := tmp_path / "plain").mkdir()
    me.update_project(project="Default", path=str(plain))
    log = work("LIMIT = 60\n").log
    visit(page, f"/plans/{plan}/builds/{log}")
    expect(page.locator("#step-1 .added code")).to_have_text(["LIMIT = 60"])


@pytest.mark.parametrize(("choice", "stays"), [("Keep them", True), ("Discard them", False)])
def test_leftovers_are_decided_before_work_starts_again(page, plan, repo, stopped, choice, stays):
    visit(page, f"/runs/{stopped.id}")
    expect(page.locator("#leftovers")).to_contain_text("half.py")
    visit(page, f"/plans/{plan}")
    choose(page, "tasks", "Work…")
    page.get_by_role("dialog").locator("summary", has_text="half.py").last.click()
    expect(page.locator(".leftovers .added")).to_be_visible()
    expect(button(page, "Start Work")).to_be_disabled()

    button(page, choice).click()

    expect(button(page, "Start Work")).to_be_enabled()
    assert (repo / "half.py").exists() == stays


def test_verify_is_offered_for_a_build_and_gives_only_an_opinion(page, plan, provider, work):
    visit(page, f"/plans/{plan}")
    expect(page.locator("#tasks button", has_text="Verify")).to_have_count(0)
    choose(page, "tasks", "Options")
    expect(page.get_by_role("combobox", name="Task")).not_to_contain_text("Verify")
    log = work("LIMIT = 60\n").log
    visit(page, f"/plans/{plan}")
    expect(page.locator("#tasks button", has_text="Verify")).to_have_text("Verify")
    provider.will("Step 2 looks done.")
    visit(page, f"/plans/{plan}/builds/{log}")
    button(page, "Verify…").click()
    button(page, "Start Verify").click()
    page.get_by_role("link", name="Review the build").last.click()

    expect(page.locator(".opinion")).to_contain_text("Step 2 looks done.")
    expect(page.locator("#step-2 dt")).to_have_text(
        ["The diff shows", "The agent says", "A model's opinion"]
    )
    expect(page.locator("#step-2 .evidence .chip")).to_have_text("No evidence")
