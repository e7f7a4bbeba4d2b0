"""Reviewing a build on its screen, with real git."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browsers import live, visit
from support.builds import DEVIATING, GUARDED, LIMITS, MEND, Shop

CLAIMS = [{"Title": f"{number}. Step", "Status": "done"} for number in (1, 2, 3, 4)]

# A mend that leaves nothing of the first line, so that a thread on it has no place.
REWRITTEN = MEND | {
    "app/limits.py": MEND["app/limits.py"].replace("REQUESTS_PER_MINUTE", "LIMIT", 1)
}


@pytest.fixture
def shop(me, repo):
    shop = Shop(me, repo)
    shop.git("checkout", "--quiet", "-b", "limits")
    return shop


def report(shop, files):
    """Commit and report a round, and give the address of its screen."""
    shop.commit(files)
    return f"/plans/{shop.plan}/builds/{shop.report(Steps=CLAIMS).id}"


@pytest.fixture
def screen(shop):
    return report(shop, {**DEVIATING, "scratch.py": "print(1)\n", "uv.lock": "version = 1\n"})


def file(page, path):
    return page.locator(f'[data-path="{path}"]')


def number(page, path, line):
    return file(page, path).get_by_role("button", name=f"Comment on {line}", exact=True)


def box(within):
    return within.get_by_role("textbox", name="Comment")


def test_the_deviating_build_is_reviewed_through_two_rounds(page, shop, screen):
    visit(page, "/")
    expect(page.locator("#inbox")).to_contain_text("4 open flags")
    visit(page, f"/plans/{shop.plan}")
    log = page.locator(".card", has_text="Build log")
    expect(log).to_contain_text("4 open flags")
    expect(log).to_contain_text("The agent says")
    expect(log.locator(".chip.good")).to_have_count(0)
    page.get_by_role("link", name="Review the build").last.click()
    live(page)

    flags = page.locator(".flag")
    expect(flags.locator(".chip")).to_have_text(["Forbidden", "Missing", "Unseen", "Unplanned"])
    expect(flags.first).to_contain_text("Do not change app/billing.py.")
    expect(page.locator(".evidence .chip")).to_have_text(
        ["Its files changed", "Its files changed", "No evidence", "Its files did not change"]
    )
    expect(page.locator(".said")).to_have_text(["Done"] * 4)
    expect(page.locator("#step-1 .code-keyword").first).to_have_text("def")
    expect(page.locator("#others summary > code")).to_have_text(["app/billing.py", "scratch.py"])
    expect(page.locator("#incidental summary > code")).to_have_text(["uv.lock"])

    flags.last.get_by_text("Dismiss…").click()
    expect(flags.last.get_by_label("Reason")).to_be_focused()
    page.keyboard.type("It is mine.\n")
    expect(flags.last).to_contain_text("“It is mine.”")
    expect(page.locator("#flags-heading")).to_have_text("3 open flags, 1 dismissed")
    number(page, "app/limits.py", "added line 1").click()
    page.keyboard.type("We said 60.")
    page.keyboard.press("Control+Enter")
    expect(page.locator('#step-1 [data-line="new 1"] + .card .post')).to_contain_text("We said 60.")
    (thread,) = shop.read().line_threads
    assert (thread.line_anchor.code, thread.waiting_on_me) == ("REQUESTS_PER_MINUTE = 600", False)

    report(shop, REWRITTEN)

    expect(page.locator("#flags-heading")).to_have_text("0 open flags, 1 dismissed")
    since = page.locator("#since-round .diff-file", has_text="app/limits.py")
    expect(since.locator(".code-line code")).to_have_text(
        ["REQUESTS_PER_MINUTE = 600", "LIMIT = 60"]
    )
    expect(page.locator("#step-1 .since code")).to_have_text(["LIMIT = 60"])
    page.locator("#unplaced").get_by_role("link", name="line 1 of app/limits.py").click()
    expect(page.locator("#earlier")).to_contain_text("round 1 of 2")
    expect(page.locator("#step-1 .card[data-is-active]")).to_contain_text("We said 60.")
    expect(page.get_by_role("button", name="Accept…")).to_have_count(0)
    page.get_by_role("link", name="Read the latest").click()
    live(page)
    page.get_by_role("button", name="Mark as reviewed").click()
    expect(page.locator("#since-round")).to_have_count(0)
    live(page)
    page.locator("#bar").get_by_role("button", name="Accept…").click()
    expect(page.get_by_role("dialog")).to_contain_text("no evidence for 1 step")
    page.get_by_role("button", name="Accept the build").click()

    expect(page.locator("#outcome")).to_contain_text("accepted this build")
    assert shop.why("app/limits.py:1")[0].accepted


def test_a_dismissal_is_undone(page, shop, screen):
    shop.me.dismiss_flag(id=shop.plan, flag="scratch.py", reason="Mine.")
    visit(page, screen)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#flags-heading")).to_have_text("4 open flags")
    assert shop.read().dismissed == ()


def test_a_removed_line_is_commented_on_by_keyboard_and_named_on_the_plan(page, shop, screen):
    visit(page, screen)
    file(page, "app/billing.py").locator("summary").focus()
    for key in ("Tab", "ArrowDown", "Enter", "Escape", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("Put it back.")
    page.keyboard.press("Control+Enter")
    card = file(page, "app/billing.py").locator('[data-line="old 1"] + .card[data-is-active]')
    expect(card.locator(".post")).to_contain_text("Put it back.")

    visit(page, f"/plans/{shop.plan}")
    page.get_by_role("link", name="removed line 1 of app/billing.py").click()
    expect(card).to_be_in_viewport()


def test_a_line_is_commented_on_by_touch(browser, url, shop, screen):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with browser.new_context(base_url=url, **phone) as context:
        visit(page := context.new_page(), screen)
        number(page, "app/limits.py", "added line 4").tap()
        box(page).fill("Why?")
        page.get_by_role("button", name="Ask as a question").tap()
        expect(page.locator("#step-1 .card")).to_contain_text("Question")
    assert [(t.line_anchor.line, t.question) for t in shop.read().line_threads] == [(4, True)]


def test_drafts_outlast_a_reload_a_failure_and_a_new_round(new_tab, shop, screen):
    page = new_tab(screen)
    for line, text in (("added line 1", "Sixty."), ("added line 4", "Rename it.")):
        number(page, "app/limits.py", line).click()
        page.keyboard.type(text)
    page.reload()
    live(page)
    other, limits = new_tab(screen), file(page, "app/limits.py")
    expect(box(limits.locator('[data-line="new 4"] + form'))).to_have_value("Rename it.")
    box(limits).last.focus()

    report(shop, {"app/limits.py": f"import time\n{LIMITS}"})

    moved = page.locator("#unplaced-drafts form", has_text="def over_limit")
    expect(box(moved)).to_be_focused()
    # The server takes the comment, and its answer is lost.
    page.route("**/build/comments", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.press("Control+Enter")
    expect(moved.get_by_role("alert")).to_contain_text("nothing that you typed is lost")
    page.keyboard.press("Control+Enter")
    expect(moved).to_have_count(0)
    assert [each.line_anchor.line for each in shop.read().line_threads] == [5]
    expect(box(other)).to_have_count(1)
    expect(box(other)).to_have_value("Sixty.")
    page.locator("#bar").get_by_role("button", name="Accept…").click()
    expect(page.get_by_role("dialog").get_by_text("not posted")).to_be_visible()


def test_a_reply_is_written_on_while_its_line_goes(page, shop, screen):
    thread = shop.me.comment_on_build(id=shop.plan, path="app/limits.py", line=1, text="60.").id
    visit(page, screen)
    page.locator(f"#{thread}").get_by_label("Reply").fill("And")

    report(shop, REWRITTEN)

    expect(page.locator("#unplaced").get_by_label("Reply")).to_be_focused()
    page.keyboard.type(" thanks.")
    expect(page.locator(f"#{thread}").get_by_label("Reply")).to_have_value("And thanks.")


def test_what_changed_stays_while_the_round_is_commented_on(page, shop, screen):
    shop.me.mark_build_reviewed(id=shop.plan)
    visit(page, report(shop, MEND))
    number(page, "app/limits.py", "added line 1").click()
    page.keyboard.type("Good.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#step-1 .post")).to_contain_text("Good.")
    expect(page.locator("#since-round")).to_contain_text("since round 1")


def test_a_round_that_was_not_read_is_not_accepted(page, shop, screen):
    visit(page, screen)
    page.keyboard.press("Shift+A")
    accept = page.get_by_role("button", name="Accept with 4 open flags")
    accept.wait_for()
    report(shop, {"app/server.py": f"{GUARDED}drop_tables()\n"})
    accept.click()
    expect(page.get_by_role("alert")).to_contain_text("newer reply")
    assert not shop.read().thread.resolved


def test_a_large_diff_comes_folded_and_is_loaded_as_it_is_read(page, shop):
    lines = [f"value_{n} = compute({n})\n" for n in range(1, 2001)]
    files = {f"many/part_{n:03}.py": "".join(lines[:100]) for n in range(199)}
    screen = report(shop, {**files, "app/limits.py": "".join(lines)})
    assert len(page.request.get(screen).body()) < 1_000_000
    visit(page, screen)
    expect(page.locator(".diff-file")).to_have_count(200)
    assert page.locator(".code-line").count() < 2000

    file(page, "app/limits.py").locator("summary").click()
    expect(number(page, "app/limits.py", "added line 1")).to_be_visible()
    expect(number(page, "app/limits.py", "added line 2000")).to_have_count(0)
    last = file(page, "many/part_198.py")
    last.locator("summary").click()
    number(page, "many/part_198.py", "added line 70").click()
    page.keyboard.type("Why?")
    page.keyboard.press("Control+Enter")

    expect(last.locator('[data-line="new 70"] + .card .post')).to_be_in_viewport()
    expect(last.locator(".code-line.added")).to_have_count(100)


def test_a_thread_stays_in_view_while_the_lines_above_it_load(page, shop):
    screen = report(shop, {"app/limits.py": "".join(f"x_{n} = {n}\n" for n in range(600))})
    thread = shop.me.comment_on_build(id=shop.plan, path="app/limits.py", line=252, text="Why?").id
    visit(page, f"{screen}#{thread}")
    expect(number(page, "app/limits.py", "added line 249")).to_be_in_viewport()
    expect(page.locator(f"#{thread}")).to_be_in_viewport()
    # The browser also scrolls to the address's thread, and may do so after the script has.
    place = page.locator(f"#{thread}").bounding_box()
    page.locator(f"#{thread}").evaluate("(card) => card.scrollIntoView()")
    assert page.locator(f"#{thread}").bounding_box() == pytest.approx(place, abs=2)


def test_code_and_names_stay_text(page, shop):
    code = '<img src=x onerror="window.ran=1"></code> \u202eevil'
    name = 'a "b" <i>.html'
    visit(page, report(shop, {name: f"{code}\r\n", "logo.png": b"\x89PNG\0\1"}))
    shown = page.locator(".diff-file", has_text=name)
    expect(shown.locator(".added code")).to_have_text(code.replace("\u202e", "U+202E"))
    shown.get_by_role("button").click()
    box(shown).fill("No.")
    page.keyboard.press("Control+Enter")
    expect(shown.locator(".post")).to_contain_text("No.")
    expect(file(page, "logo.png")).to_contain_text("binary")
    assert (page.locator("main img, main i").count(), page.evaluate("window.ran")) == (0, None)


def test_a_build_that_could_not_be_checked_does_not_read_as_clean(page, shop):
    log = shop.report(Commits="1a2b3c4", Steps=CLAIMS).id
    visit(page, f"/plans/{shop.plan}/builds/{log}")
    expect(page.locator("#flags")).to_contain_text("Nothing was checked")
    expect(page.locator("#no-flags")).to_have_count(0)
    expect(page.locator(".evidence")).to_have_text(["No evidence"] * 4)


def test_a_log_from_the_first_release_opens_with_the_folders_diff(page, me, shop):
    kept = Path(__file__).parents[2] / "store/formats/0006/export.json"
    text = kept.read_text().replace("4f2a9c1..8be07d3", shop.commit(DEVIATING))
    project = me.call("import_project", {"Export": json.loads(text)})["Report"]["Project"]["Id"]
    me.update_project(project=project, path=str(shop.folder))
    plan = next(each.id for each in me.list_plans().plans if each.title == "Saved carts")
    visit(page, f"/plans/{plan}")
    page.get_by_role("link", name="Review the build").last.click()
    live(page)
    expect(page.locator("#flags")).to_contain_text("Nothing was checked")
    expect(page.locator("#old-diff .added code").first).to_have_text("FEE = 3")
    expect(page.locator(".steps .chip")).to_have_text(["Done", "Changed", "Skipped", "Passed"])
    page.keyboard.press("Shift+A")
    page.get_by_role("button", name="Accept the build").click()
    expect(page.locator("#outcome")).to_contain_text("accepted this build")
