"""Councils on the page."""

import threading

import attrs
from playwright.sync_api import expect

from consensus_core.answers import GroupSettings, Member
from support.browsers import live, visit
from support.councils import members, stance
from support.providers import Refusal, Reply


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def test_a_threads_council_is_watched_to_a_split_and_replies(page, me, plan, thread, provider):
    me.create_llm(**provider.connection())
    go_on, hostile = threading.Event(), "<img src=x> no"
    provider.otherwise = members(
        {"feynman": stance("later", "med")},
        ada_final=lambda _: go_on.wait(30) and f"{hostile}\n{stance('never', dealbreaker='yes')}",
    )
    visit(page, f"/plans/{plan}#{thread}")
    press(page.locator(f"#{thread}"), "Ask a council")
    page.get_by_role("textbox", name="Question").fill("Five minutes?")
    page.get_by_label("Who sits").select_option("architecture")
    expect(page.locator("dialog[open] #cost")).to_contain_text("Ada Lovelace")
    page.get_by_role("combobox", name="Mode").select_option("duo")
    expect(page.get_by_role("alert")).to_contain_text("a duo has two members")
    page.get_by_role("combobox", name="Mode").select_option("quick")
    expect(page.locator("dialog[open] #cost")).to_contain_text("7 to 13 calls")
    press(page, "Convene")

    expect(page.locator("#asked")).to_have_text("Five minutes?")
    expect(page.locator("#round-2 details")).to_have_count(2)
    go_on.set()
    expect(page.locator("#verdict")).to_contain_text("The council is split")
    expect(page.get_by_role("row", name="Ada Lovelace")).to_contain_text("yes never (high), moved")
    widths = [round(each.bounding_box()["width"]) for each in page.locator("#chart .vote").all()]
    assert widths[0] == widths[1] > widths[2]
    expect(page.locator("#council img")).to_have_count(0)
    page.get_by_role("link", name="To the thread").click()
    expect(page.locator(f"#{thread}")).to_contain_text("A dealbreaker for Ada Lovelace")
    assert me.read_plan(id=plan).threads[0].resolved is None


def test_a_persona_and_a_group_are_made_and_their_council_is_stopped(page, me, provider):
    me.create_llm(**provider.connection())
    provider.otherwise = Reply("Hm", trouble="stall")
    visit(page, "/councils/groups")
    page.get_by_text("Add a persona").click()
    page.get_by_label("Its name").fill("On call")
    page.get_by_label("How it thinks").fill("Think of the night shift.")
    press(page, "Save the persona")
    page.get_by_text("Add a group").click()
    page.get_by_label("Name", exact=True).fill("Night & day")
    for name in ("On call", "Socrates"):
        page.get_by_role("checkbox", name=name).check()
    press(page, "Save the group")
    press(page, "Ask Night & day")
    expect(page.locator("dialog[open] #cost")).to_contain_text("Socrates, On call")
    page.locator("[name=question]").fill("Ship on Friday?")
    press(page, "Convene")
    page.wait_for_url("**/councils/cnl-*")
    live(page)
    press(page, "Stop")
    expect(page.locator("#standing")).to_contain_text("Stopped")

    page.on("dialog", lambda question: question.accept())
    press(page, "Delete")
    expect(page.locator("#councils")).to_contain_text("None yet")
    visit(page, "/councils/groups")
    press(page, "Delete Night & day")
    expect(page.locator("#groups")).to_contain_text("None yet")


def test_personas_and_groups_are_edited_and_outlive_what_they_name(page, me, provider):
    spare = me.create_llm(**provider.connection(name="Spare")).id
    me.create_llm(**provider.connection())
    own = me.save_persona(name="On call", system="Think of the night.", topics=["pager"]).persona.id
    odd = Member(name="Hope", system="Be glad.", provider="model", model="big")
    settings = GroupSettings(providers=(spare,), token_budget=5000)
    seats = ["rams@Spare", odd, own, "ada"]
    me.create_group(name="Ops", members=seats, chairman="taleb", mode="quick", settings=settings)
    before, questions, dialog = me.read_group(id="Ops").group, [], page.get_by_role("dialog")
    page.on("dialog", lambda question: (questions.append(question.message), question.accept()))

    visit(page, "/councils/groups")
    press(page, "Edit On call")
    dialog.get_by_label("Its name").fill("Taleb")
    press(dialog, "Save the persona")
    expect(dialog.get_by_role("alert")).to_contain_text("differ from other personas")
    dialog.get_by_label("Its name").fill("Night shift")
    press(dialog, "Save the persona")
    expect(page.locator("#own-personas")).to_contain_text("Night shift")
    assert me.list_personas().personas[-1].topics == ("pager",)

    press(page, "Edit Ops")
    dialog.get_by_label("Name", exact=True).fill("Night")
    press(dialog, "Save the group")
    expect(page.locator("#groups")).to_contain_text("Night Edit")
    assert me.read_group(id="Night").group == attrs.evolve(before, name="Night")

    press(page, "Delete Night shift")
    expect(page.locator("#groups")).to_contain_text("Rams, Hope, Ada Lovelace")
    visit(page, f"/models/{spare}")
    press(page, "Delete the connection")
    page.wait_for_url("**/models")
    assert "taken out of Night too" in questions[0]
    assert "The council group Night uses it" in questions[1]

    visit(page, "/councils/groups")
    expect(page.locator("#groups")).to_contain_text("It cannot sit: it uses the connection Spare")
    press(page, "Edit Night")
    dialog.get_by_role("checkbox", name="Ada Lovelace").uncheck()
    dialog.get_by_label("Chairman").select_option(label="Chosen for it")
    press(dialog, "Save the group")
    expect(page.locator("#groups")).not_to_contain_text("cannot sit")
    after = me.read_group(id="Night").group
    assert ([each.model for each in after.members], after.chairman) == ([None, "big"], None)


def test_the_list_tells_outcomes_apart_and_a_review_lays_out_its_concerns(page, me, plan, provider):
    me.create_llm(**provider.connection(retries=0))
    pair = {"mode": "quick", "members": ["ada", "taleb"]}
    for model in (
        members(),
        members(final=stance("yes", "low")),
        members({"ada": stance("no")}),
        members(verdict=Refusal(500, "out of order")),
        Refusal(500),
    ):
        provider.otherwise = model
        me.run_consensus(question="Keep it?", **pair)
    provider.otherwise = members(final=stance("revise"), verdict='CONCERN: "five minutes" | Short.')
    me.run_consensus(plan=plan, **pair)

    visit(page, "/councils?shown=2")
    page.get_by_role("link", name="Show more").click()
    chips = page.locator("#councils .chip")
    expect(chips).to_have_text(
        ["Carried: revise", "Failed", "Carried: yes", "Split", "Agreed, but unsure: yes", "Carried: yes"]
    )  # fmt: skip
    colours = chips.evaluate_all("all => all.map(each => getComputedStyle(each).color)")
    assert (len({*colours}), colours[1]) == (4, colours[2])
    expect(page.locator("#councils")).to_contain_text("the chairman failed")
    page.get_by_role("link", name="Is this plan ready").click()
    expect(page.locator("#verdict li").last).to_have_text("“five minutes” Short.")
    expect(page.locator("#standing")).to_contain_text("1 thread opened")
    expect(page.locator("#council")).not_to_contain_text("CONCERN")
