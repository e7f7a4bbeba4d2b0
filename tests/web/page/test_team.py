import re

import pytest
from playwright.sync_api import expect

import consensus_core
from consensus_core import registry
from support import teams
from support.browsers import live, open_setting, visit
from support.builds import DEVIATING, Shop
from support.governance import hold


@pytest.fixture
def me(home):
    teams.go_public(home)
    with consensus_core.home() as client:
        yield client


def sign_in(page, me, login):
    page.goto(f"/sign-in#{teams.secret_of(me.invite(id=login).link)}")
    page.get_by_role("button", name="Sign in").click()
    live(page)


def offered(page, *paths):
    """List the operations that some screens and dialogs have a control for."""
    names = set()
    for path in paths:
        html = page.request.get(path).text()
        names |= {
            name
            for name, each in registry.operations().items()
            if re.search(
                f'data-call="{each.method} {re.sub("{.*?}", "[^/]+?", each.path)}"',
                html.replace('" ', '"\n'),
            )
        }
    return names


def test_the_administrator_adds_someone_who_signs_in_and_out(page, browser, url, me, plan):
    sign_in(page, me, "user")
    open_setting(page, "People")
    live(page)
    page.get_by_role("button", name="Add an account").click()
    page.get_by_label("Login").fill("dev")
    page.get_by_label("Email").fill("dev@example.com")
    page.get_by_role("button", name="Add", exact=True).click()
    page.wait_for_url("**/users/usr-*")
    live(page)
    page.get_by_label("Role in Default").select_option("Members")
    page.get_by_role("button", name="Make a sign-in link").click()
    expect(page.locator("#secret-Link")).to_be_visible()
    link = page.locator("#secret-Link input").input_value()

    with browser.new_context(base_url=url) as context:
        dev = context.new_page()
        dev.goto(f"/plans/{plan}")
        dev.get_by_label("A sign-in link, or a token").fill(link)
        dev.keyboard.press("Enter")
        expect(dev.locator("#text")).to_contain_text("five minutes")
        assert dev.evaluate("document.cookie") == ""
        visit(dev, "/account")
        dev.get_by_label("The new token's name").fill("laptop")
        dev.keyboard.press("Enter")
        expect(dev.locator("#tokens")).to_contain_text("laptop")
        with consensus_core.connect(
            url, token=dev.locator("#secret-Token input").input_value()
        ) as client:
            assert list(client.me().roles.values()) == ["Members"]
        dev.get_by_role("button", name="Sign out", exact=True).click()
        expect(dev.locator("h1")).to_contain_text("Sign in")
        dev.goto(link)
        dev.get_by_role("button", name="Sign in").click()
        expect(dev.get_by_role("alert")).to_contain_text("used up")


def test_an_ended_session_leads_to_sign_in_and_its_draft_waits_for_that_account(
    page, me, team, plan, thread
):
    sign_in(page, me, "member")
    visit(page, f"/plans/{plan}#{thread}")
    page.get_by_role("textbox", name="Reply").fill("Half a thought")
    me.end_sessions(id="member")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    for login, draft in (("lead", ""), ("member", "Half a thought")):
        sign_in(page, me, login)
        visit(page, f"/plans/{plan}#{thread}")
        expect(page.get_by_role("textbox", name="Reply")).to_have_value(draft)


def test_signing_in_never_leads_to_another_site(page, url, me):
    page.goto(f"/sign-in?next=//127.0.0.1:1/#{teams.secret_of(me.invite(id='user').link)}")
    page.get_by_role("button", name="Sign in").click()
    expect(page).to_have_url(f"{url}/")


def test_each_role_is_offered_only_its_own_controls(page, me, team, plan, thread):
    project = me.read_plan(id=plan).project.id
    screens = (
        f"/plans/{plan}",
        f"/dialogs/items/{plan}/menu",
        f"/projects/{project}/settings",
        f"/projects/{project}/roles",
    )
    found = {}
    for login in ("watcher", "member", "lead", "admin"):
        sign_in(page, me, login)
        found[login] = offered(page, *screens)
    assert found == {
        "watcher": set(),
        "member": {"thread", "reply"},
        "lead": {
            "thread",
            "reply",
            "resolve",
            "delete_thread",
            "set_state",
            "set_webhook",
            "set_auto_answer",
            "archive_item",
            "delete_plan",
            "update_project",
            "save_project",
            "set_role",
        },
        "admin": {"set_role", "delete_project"},
    }


def test_a_build_offers_each_role_only_its_own_controls(page, me, team, repo):
    shop = Shop(me, repo)
    log = shop.report(Commits=shop.commit(DEVIATING)).id
    found = {}
    for login in ("watcher", "member", "lead"):
        sign_in(page, me, login)
        visit(page, f"/plans/{shop.plan}/builds/{log}")
        controls = (".code-line > button", ".dismiss", "#bar [data-dialog]")
        found[login] = [page.locator(each).count() > 0 for each in controls]
    assert found == {"watcher": [False] * 3, "member": [True, False, False], "lead": [True] * 3}


def test_a_member_asks_for_a_review_and_sees_each_verdict(page, me, team, plan):
    sign_in(page, me, "member")
    visit(page, f"/plans/{plan}")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    page.get_by_role("button", name="Ask for a review").click()
    for login in ("lead", "member"):
        page.get_by_role("checkbox", name=login).check()
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.locator("#reviewers li")).to_have_text(["lead Awaited", "member Awaited"])
    team.lead.sign_off(id=plan, verdict="approve", revision=1)
    expect(page.locator("#reviewers li")).to_have_text(["lead Approved", "member Awaited"])
    page.get_by_role("button", name="Approve").click()
    page.get_by_role("dialog").get_by_role("button", name="Approve").click()
    expect(page.locator("#verdict")).to_contain_text("member approved revision 1")


def test_someone_signs_in_and_out_through_clerk(page, url, me, clerk):
    me.write_settings(clerk=clerk.settings)
    clerk.serve_script(page, clerk.token(azp=url, exp=2**31))
    page.goto("/account")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value("dev")
    live(page)
    page.get_by_role("button", name="Sign out", exact=True).click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    assert me.read_user(id="dev").user.sessions == 0


def test_councils_are_offered_once_the_administrator_grants_them(page, me, team, plan, provider):
    me.create_llm(**provider.connection())
    me.create_group(name="The owner's", members=["ada", "taleb"])
    sign_in(page, me, "member")
    visit(page, f"/plans/{plan}")
    expect(page.get_by_text("Ask a council")).to_have_count(0)
    sign_in(page, me, "user")
    visit(page, f"/users/{team.member.me().me.id}")
    page.get_by_label("May convene councils").check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#notice")).to_have_text("Saved.")
    sign_in(page, me, "member")
    visit(page, f"/plans/{plan}")
    page.get_by_label("Ask a model").click()
    expect(page.get_by_role("button", name="Ask a council")).to_be_visible()
    assert offered(page, "/councils/groups") == {"create_group", "save_persona"}


def test_signing_out_is_not_overtaken_by_the_end_of_its_own_session(page, url, me):
    sign_in(page, me, "user")
    visit(page, "/account")
    held = []
    page.route("**/session", lambda route: held.append((route, route.fetch())))
    with page.expect_response(lambda response: response.status == 401):
        page.get_by_role("button", name="Sign out", exact=True).click()
    expect(page.locator("#offline")).to_be_visible()
    route, response = held[0]
    route.fulfill(response=response)
    # Only this address signs out of Clerk too, which would otherwise sign straight back in.
    expect(page).to_have_url(f"{url}/sign-in?out")


def test_a_lone_owner_is_warned_of_a_held_action_that_nobody_can_answer(page, me):
    sign_in(page, me, "user")
    token = teams.token_for(me, "user", "own")
    hold(me.acting_as(consensus_core.Credentials(token=token, service="Claude")))
    warning = page.locator("#inbox .banner.warning")
    expect(warning).to_contain_text("Claude (for User) asks to merge code. Nobody can answer this.")
    teams.gather(me)
    expect(warning).to_have_count(0)
    visit(page, "/records/r1")
    expect(page.locator(".held")).to_contain_text("you cannot answer your own request")
