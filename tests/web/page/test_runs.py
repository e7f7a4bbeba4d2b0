"""Models, tasks and builds on the page."""

from playwright.sync_api import expect

from support.browsers import choose, live, visit
from support.commands import until
from support.providers import KEY, Refusal, Reply, calls, passing_check
from support.runs import commit_all, git, pressed


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_model_is_connected_checked_and_answers_at_a_press(page, me, plan, thread, provider):
    visit(page, "/models")
    page.get_by_role("link", name="OpenAI-compatible").click()
    live(page)
    for name, value in {"Model": "m", "Url": f"{provider.url}/v1", "Key": KEY}.items():
        page.locator(f"[name={name}]").fill(value)
    provider.will(Refusal(401, "bad key"), *passing_check())
    press(page, "Check")
    expect(page.get_by_role("alert")).to_contain_text("401: bad key")
    press(page, "Check")
    expect(page.locator("#notice")).to_contain_text("It works")
    press(page, "Save")
    page.get_by_role("link", name="openai-m").click()
    expect(page.get_by_text("One is stored")).to_be_visible()
    assert KEY not in page.content() + page.evaluate(
        "JSON.stringify([localStorage, sessionStorage])"
    )

    provider.will(calls(reply={"Id": plan, "Thread": thread, "Text": "Ten, then."}), "Replied.")
    visit(page, f"/plans/{plan}")
    choose(page, "tasks", "Answer")

    expect(page.locator(f"#{thread}")).to_contain_text("Ten, then.")
    expect(page.locator("#last-run")).to_contain_text("Done")


def test_the_preview_the_queue_a_live_transcript_and_stop(page, me, plan, thread, provider):
    me.create_llm(**provider.connection())
    provider.will(
        calls(read_plan={"Id": plan}), Reply("So far so good", trouble="stall"), "Second."
    )
    visit(page, f"/plans/{plan}")
    choose(page, "tasks", "Work…")
    expect(page.get_by_role("alert")).to_contain_text("not done yet")
    page.get_by_role("combobox", name="Task").select_option("answer")
    expect(page.get_by_role("button", name="Start Answer")).to_be_enabled()
    page.get_by_text("Keep things from").click()
    page.get_by_role("checkbox", name="Too short.").check()
    press(page, "Save")
    assert until(lambda: me.list_llms().llms[0].unchecked.threads) == (thread,)
    choose(page, "tasks", "Enhance…")
    page.get_by_text("What it will be told").click()
    expect(page.get_by_role("dialog")).to_contain_text("Entries live for **five minutes**.")
    page.get_by_role("textbox", name="Instructions").fill("Think of Europe.")
    press(page, "Start Enhance")
    # The last word is held back until it is known not to be the start of a key.
    expect(page.locator("#run .text-entry")).to_contain_text("So far so")
    expect(page.locator("#run summary code")).to_have_text("read_plan")
    me.start_run(task="answer", plan=plan)
    visit(page, "/runs")
    expect(page.locator("#queue li").last).to_contain_text("Waits for Enhance on Cache.")

    page.get_by_role("button", name="Stop").first.click()

    expect(page.locator("#over .chip")).to_have_text(["Done", "Stopped"])


def test_explain_is_a_conversation(page, me, plan, provider):
    me.create_llm(**provider.connection())
    provider.will("Five **minutes**.", "Load.")
    visit(page, f"/plans/{plan}")
    choose(page, "tasks", "Explain")
    live(page)
    for question, answer in (("How long?", "Five minutes."), ("Why?", "Load.")):
        page.get_by_role("textbox", name="Your question").fill(question)
        page.keyboard.press("Control+Enter")
        expect(page.locator(".answer-entry").last).to_have_text(answer)
        expect(page.get_by_role("textbox", name="Your question")).to_be_empty()
    expect(page.locator(".standing")).to_have_count(0)
    press(page, "Clear")
    expect(page.locator("#lead")).to_be_visible()


def test_a_build_is_read_as_a_diff_and_committed(page, me, plan, provider, repo):
    commit_all(repo, **{"my cache.py": "minutes = 1\n"})
    project = me.update_project(project="Default", path=str(repo)).id
    me.create_llm(**provider.connection())
    visit(page, f"/projects/{project}/settings")
    page.get_by_role("checkbox", name="Commit what").check()
    page.get_by_role("textbox", name="Commands What").fill("make test")
    press(page, "Save the settings of runs")
    expect(page.locator("#notice")).to_have_text("Saved.")
    expect(page.get_by_role("textbox", name="Commands What")).to_have_value("make test")
    assert me.list_projects().projects[0].tasks is None
    change = {"Path": "my cache.py", "Text": "minutes = 5\n"}
    provider.will(calls(write=change, report_build={"Id": plan, "Revision": 1}), "Built.")
    pressed(me, "work", plan=plan)
    visit(page, "/")
    page.get_by_role("link", name="Review the build").last.click()
    live(page)
    expect(page.locator(".diff-file summary code, .code-line.added code")).to_have_text(
        ["my cache.py", "minutes = 5"]
    )

    page.keyboard.press("Shift+A")
    expect(page.get_by_role("dialog")).to_contain_text("changes are then committed")
    page.get_by_role("dialog").get_by_role("button", name="Accept").click()

    expect(page.locator("#outcome")).to_contain_text("Committed as")
    expect(page.locator("#outcome")).to_contain_text(git(repo, "log", "-1", "--format=%h"))


def test_a_task_is_added_and_switched_off_for_a_project(page, me, plan, provider):
    me.create_llm(**provider.connection())
    visit(page, "/tasks")
    page.get_by_role("textbox", name="Name").fill("Estimate")
    page.get_by_role("checkbox", name="The threads that wait").uncheck()
    press(page, "Save")
    expect(page.get_by_role("link", name="Estimate")).to_be_visible()
    assert not me.list_tasks().tasks[-1].package.threads
    visit(page, f"/projects/{me.read_plan(id=plan).project.id}/settings")
    page.get_by_role("checkbox", name="Work").uncheck()
    press(page, "Save the settings of runs")
    expect(page.locator("#notice")).to_have_text("Saved.")
    visit(page, f"/plans/{plan}")
    expect(page.locator("#tasks button")).to_have_text(
        ["Answer", "Enhance…", "Critique…", "Estimate", "Ask a council…", "Options"]
    )
