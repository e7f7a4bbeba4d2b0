"""The page as a team deploys it: Public, on PostgreSQL, behind nginx with TLS, and with Clerk."""

import trustme
from playwright.sync_api import expect

import consensus_core
from support import PLAN, servers, teams
from support.browsers import live, open_setting, open_verdict, write_comment
from support.proxies import as_in_the_manual, free_port


def test_a_teammate_signs_in_reviews_and_signs_out(browser, home, tmp_path, postgresql, clerk):
    url = f"https://localhost:{(port := free_port())}"
    teams.go_public(home, Url=url, Clerk=clerk.settings)
    with (
        servers.in_process(home, "--database", postgresql) as server,
        as_in_the_manual(tmp_path, port, server.url, trustme.CA()),
        consensus_core.home(database=postgresql, works=False) as me,
        browser.new_context(base_url=url, ignore_https_errors=True) as context,
    ):
        me.create_user(type="user", login="dev", display="Dev Example", email="dev@example.com")
        me.set_role(project="Default", id="dev", role="Owners")
        me.create_plan(title="Hidden", project=me.create_project(name="Private").id)
        agent = me.as_service("Claude")
        plan = agent.submit(project="Default", key="k", text=PLAN).id
        page, failures = context.new_page(), []
        page.on("pageerror", failures.append)
        clerk.serve_script(page, clerk.token(azp=url, exp=2**31, license="User"))

        page.goto(f"/plans/{plan}")
        page.get_by_role("button", name="Continue").click()
        live(page)
        sidebar = page.get_by_role("navigation", name="Consensus")
        expect(sidebar).to_contain_text("Signed in as Dev Example")
        expect(sidebar).not_to_contain_text("Private")
        expect(page).to_have_title("(1) Cache · Consensus")
        (cookie,) = context.cookies()
        assert (cookie["name"][:7], cookie["secure"], cookie["httpOnly"]) == ("__Host-", True, True)

        write_comment(page, "five minutes", "Too short.").press("Control+Enter")
        page.get_by_role("paragraph").filter(has_text="Too short.").wait_for()
        (thread,) = me.read_plan(id=plan).threads
        # Written by another process, so it comes by LISTEN, and then through the proxy's socket.
        agent.reply(id=plan, thread=thread.id, text="It matches the upstream's.")
        expect(page.get_by_text("It matches the upstream's.")).to_be_visible()
        expect(page).to_have_title("(2) Cache · Consensus")
        me.accept(id=plan, thread=thread.id)
        expect(page).to_have_title("(1) Cache · Consensus")
        open_verdict(page, "Approve").get_by_role("button", name="Approve").click()
        expect(sidebar.get_by_role("link", name="Cache")).to_contain_text("Approved")
        assert (thread.replies[0].by, me.read_plan(id=plan).plan.sign_off.by) == ("dev", "dev")

        open_setting(page, "Sign out")
        expect(page.get_by_role("button", name="Continue")).to_be_visible()
        assert (me.read_user(id="dev").user.sessions, failures) == (0, [])
