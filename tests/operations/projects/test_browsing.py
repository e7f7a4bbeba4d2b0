"""Reading a part of the trees, and counting what waits."""

import pytest

from consensus_core import Invalid, NotFound
from support import PLAN


def names(rows):
    return [each for row in rows for each in ([row.gap.count] if row.gap else []) + [row.name]]


def test_only_what_is_open_is_read(me, plan):
    (project,) = me.list_projects(trees=False).projects
    assert (project.name, project.items, project.context.empty) == ("Default", (), True)
    outer = me.create_folder(project="Default", name="Outer").id
    inner = me.create_folder(project="Default", name="Inner", parent=outer).id
    deep = me.create_plan(title="Deep", parent=inner).id
    me.create_plan(title="Deeper", parent=deep)
    me.archive_item(id=plan)

    assert me.read_tree().rows == me.read_tree(open=[inner, "fld-gone"]).rows == {}
    top = me.read_tree(open=[project.id])
    assert ({key: names(rows) for key, rows in top.rows.items()}, top.with_archive) == (
        {project.id: ["Context", "Outer"]},
        (project.id,),
    )
    shown = me.read_tree(reveal=[deep, plan, "pln-gone"]).rows
    assert {key: [(row.name, row.has_items) for row in rows] for key, rows in shown.items()} == {
        project.id: [("Context", True), ("Outer", True)],
        outer: [("Inner", True)],
        inner: [("Deep", True)],
        f"{project.id}/archive": [("Cache", False)],
    }
    place = me.locate_item(id=deep)
    assert ([each.name for each in place.above], place.node.title) == (["Outer", "Inner"], "Deep")
    me.delete_plan(id=deep)
    assert me.read_tree(reveal=[deep]).rows == {}
    with pytest.raises(NotFound, match="no such item"):
        me.locate_item(id=deep)


def test_a_long_list_shows_its_ends_and_what_is_revealed(me):
    folder = me.create_folder(project="Default", name="Many").id
    ids = [me.create_folder(project="Default", name=f"n{n}", parent=folder).id for n in range(12)]

    def shown(size, *reveal):
        return me.read_tree(open=[folder], reveal=[folder, *reveal], rows={folder: size}).rows[
            folder
        ]

    assert names(shown(3)) == ["n0", 9, "n10", "n11"]
    assert names(shown(1)) == [11, "n11"]
    assert names(shown(3, ids[2], ids[6])) == ["n0", "n1", "n2", 3, "n6", 3, "n10", "n11"]
    assert [row.gap.first for row in shown(3, ids[6]) if row.gap] == [ids[1], ids[7]]
    assert [row.id for row in shown(11)] == [row.id for row in shown(500)] == ids
    me.move_item(id=ids[9], project="Default", parent=folder, before=ids[3])
    near = [[each.name for each in me.locate_item(id=ids[n]).siblings] for n in (0, 9, 11)]
    assert near == [["n0", "n1", "n2"], ["n2", "n9", "n3", "n4"], ["n10", "n11"]]
    with pytest.raises(Invalid, match="each of Rows must be from 1"):
        shown(0)


def test_the_count_is_that_of_the_inbox_for_everyone(me, team):
    agent, theirs = me.as_service("Claude"), team.member.as_service("Codex")
    plans = [agent.submit(project="Default", key=str(n), text=PLAN).id for n in range(5)]
    own = team.member.create_plan(title="Own", project="Default", text=PLAN).id
    team.member.request_review(id=own, reviewers=["member"])
    me.request_review(id=plans[0], reviewers=["member", "lead"])
    me.sign_off(id=plans[1], verdict="revise", revision=1)
    me.sign_off(id=plans[2], verdict="approve", revision=1)
    agent.write_text(id=plans[2], text="Changed.", revision=1)
    team.lead.sign_off(id=own, verdict="revise", revision=1)
    for plan in plans[3:]:
        for speaker in (team.member, theirs, team.lead):
            agent.reply(id=plan, thread=speaker.thread(id=plan, text="Why?").id, text="Because.")
        me.thread(id=plan, text="Ask @watcher and @lead.")
        me.thread(id=plan, text="Do it.", resolve=True)
    me.archive_item(id=plans[4])

    readers = [*vars(team).values(), agent, theirs]
    counts = [each.count_waiting().count for each in readers]
    assert counts == [each.waiting().count for each in readers]
    assert len(set(counts)) > 4
    for reader, count in zip(readers, counts, strict=True):
        few = reader.count_waiting(limit=1)
        assert (few.count, few.more) == (min(count, 1), count > 1)
    project = me.read_plan(id=own).project.id
    rows = team.member.read_tree(open=[project]).rows[project]
    assert {row.id: row.waiting for row in rows if row.waiting} == {
        plans[0]: 1,
        plans[3]: 1,
        own: 1,
    }
    assert team.outsider.read_tree(open=[project], reveal=[own]).rows == {}
    assert team.admin.read_tree(open=[project], reveal=[own]).rows == {}


def test_counting_goes_on_past_plans_that_wait_on_others(me, agent):
    for number in range(4):
        plan = agent.submit(project="Default", key=str(number), text=PLAN).id
        me.sign_off(id=plan, verdict="revise", revision=1)
    me.sign_off(id=me.create_plan(title="Mine").id, verdict="revise", revision=1)
    assert me.count_waiting(limit=1).count == 1


def test_a_sent_back_plan_counts_for_the_owners_once_its_author_has_left(me, team):
    other = me.create_project(name="Other").id
    me.set_role(project=other, id="member", role="Members")
    plans = {
        project: team.member.create_plan(title="Theirs", project=project).id
        for project in ("Default", other)
    }
    for plan in plans.values():
        me.sign_off(id=plan, verdict="revise", revision=1)

    def sent_back(reader):
        listed = [each.plan.id for each in reader.waiting().sent_back]
        assert reader.count_waiting().count == len(listed)
        return set(listed)

    assert (sent_back(me), sent_back(team.member)) == (set(), {*plans.values()})
    me.set_role(project=other, id="member", role="Watchers")
    assert (sent_back(me), sent_back(team.member)) == ({plans[other]}, {plans["Default"]})
    me.delete_plan(id=plans[other])
    assert sent_back(me) == set()


def test_plans_are_listed_by_title_and_up_to_a_limit(me):
    for title in ("Straße one", "Other", "STRASSE two", "Strasse three"):
        me.create_plan(title=title)
    found = [each.title for each in me.list_plans(title="straße").plans]
    assert sorted(found) == ["STRASSE two", "Strasse three", "Straße one"]
    assert [each.title for each in me.list_plans(title="straße", limit=2).plans] == found[:2]
    with pytest.raises(Invalid, match="Limit must be from 1"):
        me.list_plans(limit=0)
