"""A page costs what it shows."""

import re

import pytest
from playwright.sync_api import expect

from consensus_core.adapters.sql import bodies
from consensus_web import create_app
from support import PLAN
from support.browsers import live, visit


def test_other_plans_are_not_even_read(me, plan, thread, monkeypatch):
    agent, http, read = me.as_service("Claude"), create_app(me).test_client(), []
    recall = bodies.recall
    monkeypatch.setattr(bodies, "recall", lambda *a, **k: read.append(a[1]) or recall(*a, **k))
    project = me.read_plan(id=plan).project.id
    paths = [f"/plans/{plan}", f"/plans/{plan}/history", f"/parts/sidebar?current={plan}"]
    dialogs = ["settings", f"items/{plan}/menu", f"items/{plan}/rename", f"projects/{project}"]
    paths += [f"/dialogs/{each}" for each in (*dialogs, f"plans/{plan}/approve")]

    def cost_after(plans):
        for _ in range(plans):
            other = me.create_plan(title="Other", text=PLAN).id
            agent.thread(id=other, text="Why?")
        found = {}
        for path in paths:
            read.clear()
            answer = http.get(path)
            assert answer.status_code == 200
            found[path] = (len(read), answer.text.count("<"))
        return found

    few, many = cost_after(30), cost_after(30)
    assert few[paths[0]][0] > 12
    assert many == few


def test_a_reply_moves_little_and_one_elsewhere_only_the_count(page, me, agent):
    text = "\n\n".join(f"Point {number} stands." for number in range(100))
    plan = me.create_plan(title="(1) Points", text=text).id
    threads = [me.thread(id=plan, anchor=f"Point {n} ", text="Why?").id for n in range(100)]
    other = me.create_plan(title="Other", project=me.create_project(name="Other").id).id
    elsewhere = me.thread(id=other, text="Why?").id
    visit(page, f"/plans/{plan}")
    requests = []
    page.on("request", lambda request: requests.append(request))  # noqa: PLW0108

    agent.reply(id=plan, thread=threads[50], text="It was measured.")
    expect(page.get_by_text("It was measured.")).to_be_attached()
    assert sum(sum(each.sizes().values()) for each in requests) < 10_000
    expect(page.locator("[data-same]:not(#text), template[data-had]")).to_have_count(0)
    expect(page.locator(".card[tabindex]")).to_have_count(100)

    def asked_after(act, last):
        requests.clear()
        with page.expect_request_finished(lambda request: last in request.url):
            act()
        return [re.search(r"/\w+/\w+", each.url.split("//")[1])[0] for each in requests]

    assert asked_after(lambda: me.reply(id=other, thread=elsewhere, text="Well?"), "count") == [
        "/parts/count"
    ]
    assert asked_after(lambda: agent.reply(id=other, thread=elsewhere, text="So."), "sidebar") == [
        "/parts/count",
        "/parts/sidebar",
    ]
    expect(page).to_have_title("(2) (1) Points · Consensus")
    for thread in threads[:99]:
        agent.reply(id=plan, thread=thread, text="Fine.")
    me.delete_thread(id=plan, thread=threads[99])
    expect(page).to_have_title("(99+) (1) Points · Consensus")
    expect(page.locator(".card[tabindex]")).to_have_count(99)
    expect(page.get_by_text("Fine.")).to_have_count(99)


@pytest.fixture
def tree(page):
    return page.locator("#tree")


def test_the_tree_loads_as_it_is_opened_and_stays_so(page, new_tab, tree, me, agent, plan):
    shop = me.create_project(name="Shop").id
    folder = me.create_folder(project=shop, name="Carts").id
    ids = [me.create_plan(title=f"Cart {n}", parent=folder).id for n in range(20)]
    me.create_plan(title="A detail", parent=ids[19])
    rows = tree.get_by_role("link", name=re.compile(r"^Cart \d"))
    visit(page, f"/plans/{plan}")
    other_tab = new_tab(f"/plans/{plan}")
    assert "Carts" not in page.content()
    tree.get_by_text("Shop").click()
    tree.get_by_text("Carts").click()
    expect(rows).to_have_count(12)
    tree.get_by_label("Subplans of Cart 19").click()
    expect(tree.get_by_text("A detail")).to_be_visible()

    # Dropping under the row before a gap puts it before the first that is left out.
    above_gap = rows.filter(has_text="Cart 3")
    rows.first.drag_to(
        above_gap, target_position={"x": 60, "y": above_gap.bounding_box()["height"] - 2}
    )
    expect(rows.nth(3)).to_contain_text("Cart 0")
    assert me.locate_item(id=ids[0]).siblings[2].id == ids[4]

    agent.thread(id=ids[18], text="Why?")
    me.sign_off(id=ids[17], verdict="approve", revision=1)
    expect(rows.filter(has_text="Cart 18")).to_have_text(re.compile(r"Draft\s*1 waiting on you"))
    expect(rows.filter(has_text="Cart 17")).to_have_text(re.compile(r"^\s*Cart 17\s*Approved\s*$"))
    expect(other_tab).to_have_title("(1) Cache · Consensus")
    expect(other_tab.get_by_text("Carts")).to_have_count(0)

    tree.get_by_role("button", name="8 more").press("Enter")
    expect(rows.filter(has_text="Cart 4")).to_be_focused()
    tree.get_by_text("Default").click()
    visit(page, "/")
    expect(rows).to_have_count(20)
    expect(tree.get_by_text("Cache")).to_have_count(0)

    tree.get_by_text("Carts").click()
    tree.get_by_text("Shop").click()
    visit(page, f"/plans/{ids[8]}")
    expect(tree.locator("[aria-current]")).to_contain_text("Cart 8")
    expect(rows).to_have_count(13)
    tree.get_by_text("Carts").click()
    me.rename_plan(id=ids[8], title="Renamed")
    expect(page).to_have_title("(1) Renamed · Consensus")
    expect(rows).to_have_count(0)

    tree.get_by_role("button", name="New project").click()
    page.get_by_label("Name", exact=True).fill("Newest")
    page.keyboard.press("Enter")
    expect(tree.locator(".project").last.get_by_text("New plan")).to_be_visible()
    page.context.add_cookies(
        [
            {
                "name": f"tree-{me.me().me.id}",
                "value": f"{shop}=0&%00=1&a={'9' * 99}&=",
                "url": page.url,
            }
        ]
    )
    page.reload()
    live(page)


def test_a_region_that_changes_its_parent_is_kept_whole(page):
    visit(page, "/")
    patched = """async () => {
      const { patch, regionsIn } = await import(document.querySelector("[href$='/regions.js']").href);
      const read = (html) => new DOMParser().parseFromString(html, "text/html").body.firstChild;
      const root = read('<div><ul><li id="a" data-digest="a">A</li> <li id="b" data-digest="b">B</li></ul></div>');
      patch(root, read('<div><ol id="new"><template data-had="0 1"> </template></ol></div>'), regionsIn(root));
      return root.innerHTML.replaceAll(/ data-digest="."/g, "");
    }"""
    assert page.evaluate(patched) == '<ol id="new"><li id="a">A</li> <li id="b">B</li></ol>'
