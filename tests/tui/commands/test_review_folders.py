import json
import re
import signal
import subprocess
from hashlib import sha256

import pytest

from consensus_core import Edit
from consensus_core.rules.plans.addresses import resolve
from consensus_core.rules.plans.pictures import digest
from support import PLAN
from support.commands import run, running, until
from support.pictures import png

WHY = "Finance needs orders as CSV. A file holds one month.\n\n![Flow](flow.png)\n"
DESIGN = "Rows are streamed from a cursor, as [the code](../../src/app.py) does today.\n"
LAYOUTS = {
    "spec-kit": (
        "specs/012-export",
        {
            "spec.md": f"# Feature Specification: Export\n\n{WHY}",
            "plan.md": f"# Implementation Plan: Export\n\n{DESIGN}",
            "tasks.md": "# Tasks: Export\n\n- [ ] T001 [P] Add the route\n- [ ] T002 Write rows\n",
        },
    ),
    "openspec": (
        "openspec/changes/add-export",
        {
            "proposal.md": f"## Why\n\n{WHY}",
            "specs/orders/spec.md": f"## ADDED Requirements\n\n{DESIGN}",
            "tasks.md": "## 1. Setup\n\n- [ ] 1.1 Add the route\n- [ ] 1.2 Write rows\n",
        },
    ),
    "kiro": (
        ".kiro/specs/café export",
        {
            "requirements.md": f"\ufeff# Requirements Document\n\n{WHY}".replace("\n", "\r\n"),
            "design décisions.md": f"# Design Document\n\n{DESIGN}",
            "tasks.md": "\ufeff# Plan\r\n\r\n- [ ] 1. Add the route\r\n  - [ ]* 1.1 Write rows\r\n",
        },
    ),
}
OTHER = "# Cache\n\nThe sign-in page needs a dark theme.\n"


def git(*arguments):
    subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True)


def commit(where="."):
    git("-C", where, "add", "--all")
    git("-C", where, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "A")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def edit(file, old, new):
    """Save as an editor does, by putting a new file in its place."""
    draft = file.with_name(".saving")
    draft.write_bytes(file.read_bytes().replace(old.encode(), new.encode(), 1))
    draft.replace(file)


def plan_of(process):
    line = process.stderr.readline()
    assert "/plans/" in line, line + process.stderr.readline()
    return line.strip().rpartition("/plans/")[2]


def opened(*paths):
    with running("review", *paths) as review:
        return plan_of(review)


def files_of(me, lead):
    return {each.path: each.id for each in me.read_plan(id=lead).plan.files if not each.removed}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_folder_goes_from_review_to_ticks_across_a_worktree_and_a_rename(me, repo, layout):
    name, texts = LAYOUTS[layout]
    first, second, _ = texts
    write(repo / name, texts | {"flow.png": png()})
    git("remote", "add", "origin", "https://ada:secret@github.com/ada/shop.git")
    commit()
    with running("review", name, "--wait") as review:
        lead = plan_of(review)
        ids = files_of(me, lead)
        assert ({*ids}, [r.plan.title for r in me.waiting().reviews]) == (
            {*texts},
            [(repo / name).name],
        )
        thread = me.thread(id=ids[first], text="Too short.", anchor="one month").id
        me.write_text(id=ids[second], edits=[Edit("streamed", "read")], revision=1)
        me.sign_off(id=lead, verdict="revise", revision=2, note="Nearly.")
        feedback = review.stdout.read()
        assert review.wait() == 1
    assert [each in feedback for each in ("Nearly.", f"## {first}", thread, "+ Rows are read")] == [
        True
    ] * 4
    assert resolve("flow.png", me.link_targets(id=ids[first])).digest == digest(png())
    assert "secret" not in json.dumps(me.call("export_item", {"Id": lead}))

    git("worktree", "add", "-b", "export", tree := repo.parent / "second tree")
    folder = (tree / name).with_name("renamed")
    git("-C", tree, "mv", name, folder)
    git("-C", folder, "mv", second, "how.md")
    edit(folder / first, "one month", "a whole year")
    with running("review", folder, "--wait") as review:
        assert plan_of(review) == lead
        assert files_of(me, lead) == {
            first: ids[first],
            "how.md": ids[second],
            "tasks.md": ids["tasks.md"],
        }
        assert "Rows are read" in (folder / "how.md").read_text()
        assert me.accept(id=ids[first], thread=thread).thread.anchor.text == "a whole year"
        signed = me.sign_off(id=lead, verdict="approve", revision=me.read_plan(id=lead).revision)
        assert {each.path for each in signed.unasked} == {None}  # only the list of files
        assert (review.wait(), "is approved" in review.stdout.read()) == (0, True)
    source = resolve("/src/app.py", me.link_targets(id=ids[second]))
    assert source.url == "https://github.com/ada/shop/blob/export/src/app.py"

    with running("review", folder) as review:
        assert plan_of(review) == lead
        edit(folder / "tasks.md", "[ ]", "[x]")
        until(lambda: str(me.read_plan(id=lead).plan.progress) == "1 of 2")
        assert (me.read_plan(id=lead).plan.sign_off.current, me.waiting().reviews) == (True, ())
        (folder / "flow.png").write_bytes(png(9))
        until(lambda: me.waiting().reviews)
    assert [c.picture.path for c in me.unreviewed(id=lead).changes if c.unasked] == ["flow.png"]


def test_files_come_go_and_move_while_it_runs(me, repo):
    folder = write(repo / "spec", {"a.md": PLAN, "b.md": OTHER, ".hidden/c.md": PLAN, "d.md": ""})
    with running("review", folder) as review:
        ids = files_of(me, lead := plan_of(review))
        assert [*ids] == ["a.md", "b.md"]
        (folder / "a.md").rename(folder / "z.md")
        until(lambda: files_of(me, lead) == {"b.md": ids["b.md"], "z.md": ids["a.md"]})
        (folder / "b.md").unlink()
        write(folder, {"d.md": DESIGN})
        until(lambda: [*files_of(me, lead)] == ["d.md", "z.md"])
        commit()
        git("mv", "spec", "moved")
        until(lambda: me.read_plan(id=lead).plan.origin.path == "moved")
        me.write_text(id=ids["a.md"], edits=[Edit("Friday", "Monday")], revision=1)
        until(lambda: "Monday" in (repo / "moved/z.md").read_text())


def test_a_file_that_is_emptied_leaves_the_set_and_holds_up_no_other(me, repo):
    folder = write(repo / "spec", {"a.md": PLAN, "b.md": OTHER})
    with running("review", folder) as review:
        ids = files_of(me, lead := plan_of(review))
        write(folder, {"b.md": ""})
        edit(folder / "a.md", "Friday", "Monday")
        until(lambda: "Monday" in me.read_plan(id=ids["a.md"]).text)
        assert [*files_of(me, lead)] == ["a.md"]
        write(folder, {"b.md": OTHER})
        until(lambda: files_of(me, lead) == ids)


def test_several_files_are_one_review_that_can_take_another(me, repo):
    write(repo, {"a.md": PLAN, "docs/b.md": OTHER, "c.md": DESIGN, "left out.md": WHY})
    lead = opened("a.md", "docs/b.md")
    assert opened("c.md", "a.md", "docs/b.md") == lead
    assert [*files_of(me, lead)] == ["a.md", "c.md", "docs/b.md"]


def test_a_conflict_in_one_file_names_it_and_overwrites_nothing(me, repo):
    folder = write(repo / "spec", {"a.md": PLAN, "b.md": OTHER})
    file = files_of(me, opened(folder))["a.md"]
    me.write_text(id=file, edits=[Edit("Friday", "Monday")], revision=1)
    edit(folder / "a.md", "Friday", "Sunday")
    assert "a.md and its plan changed the same words" in run("review", folder, status=2).stderr
    assert ("Sunday" in (folder / "a.md").read_text(), me.read_plan(id=file).revision) == (True, 2)


def test_a_folder_with_no_markdown_is_refused(repo):
    assert (
        "has no markdown file" in run("review", write(repo / "a", {"a.txt": "A"}), status=2).stderr
    )


def test_a_moved_file_keeps_its_plan_and_a_new_file_in_its_place_does_not_take_it(me, repo):
    write(repo, {"a.md": PLAN})
    commit()
    plan = opened("a.md")
    git("mv", "a.md", "b.md")
    with running("review", "b.md") as review:
        assert plan_of(review) == plan
        git("mv", "b.md", "c.md")
        assert "Following b.md to c.md" in review.stderr.readline()
        edit(repo / "c.md", "Friday", "Monday")
        until(lambda: "Monday" in me.read_plan(id=plan).text)
    write(repo, {"a.md": OTHER})
    assert opened("a.md") != plan
    assert (opened("c.md"), me.read_plan(id=plan).plan.origin.path) == (plan, "c.md")


def test_another_worktree_has_the_same_plan_unless_its_text_is_about_something_else(me, repo):
    write(repo, {"a.md": PLAN})
    commit()
    plan = opened("a.md")
    for name in ("same", "other"):
        git("worktree", "add", repo.parent / name)
    write(repo.parent / "other", {"a.md": OTHER})
    assert (opened("../other/a.md") == plan, opened("../same/a.md") == plan) == (False, True)
    assert me.read_plan(id=plan).revision == 1


def test_a_switch_of_branch_pauses_the_review_until_it_is_undone(me, repo):
    write(repo, {"a.md": OTHER})
    commit()
    git("switch", "-c", "cache")
    write(repo, {"a.md": PLAN})
    commit()
    with running("review", "a.md") as review:
        plan = plan_of(review)
        thread = me.thread(id=plan, text="Why?", anchor="five minutes").id
        git("switch", "-")
        assert "Paused: this review is of the branch cache" in review.stderr.readline()
        me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
        assert opened("a.md") != plan
        assert (repo / "a.md").read_text() == OTHER
        git("switch", "cache")
        assert "Back on the branch cache" in review.stderr.readline()
        until(lambda: "Monday" in (repo / "a.md").read_text())
    whole = me.read_plan(id=plan)
    assert (whole.revision, [(t.id, t.detached) for t in whole.threads]) == (2, [(thread, False)])


def test_a_file_is_not_read_halfway_through_a_switch(me, repo):
    write(repo, {"a.md": OTHER, "z.bin": "one", ".gitattributes": "z.bin filter=slow"})
    commit()
    git("switch", "-c", "cache")
    write(repo, {"a.md": PLAN, "z.bin": "two"})
    commit()
    # Git then stops after it has written a.md, and before it names the other branch.
    git("config", "filter.slow.smudge", "sleep 2; cat")
    with running("review", "a.md") as review:
        plan = plan_of(review)
        git("switch", "-")
        assert "Paused: this review is of the branch cache" in review.stderr.readline()
    assert me.read_plan(id=plan).revision == 1


@pytest.mark.parametrize("name", ["a.md", "moved.md"])
def test_a_review_that_the_first_release_started_goes_on(me, repo, home, name):
    write(repo, {"a.md": PLAN})
    commit()
    key, project = f"file {repo / 'a.md'}", me.create_project(name="shop", path=str(repo)).id
    plan = me.submit(project=project, key=key, text=PLAN).id
    note = json.dumps({"Plan": plan, "Text": PLAN, "Owed": True, "Told": None, "Seen": None})
    named = sha256(f"None\0{key}".encode()).hexdigest()[:32]
    write(home, {f"rounds/{named}.json": note})
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    (repo / "a.md").rename(repo / name)
    git("add", "--all")
    assert (opened(name), "Monday" in (repo / name).read_text()) == (plan, True)


def test_an_approved_file_that_is_given_a_new_subject_becomes_a_new_plan(me, repo):
    write(repo, {"a.md": PLAN})
    with running("review", "a.md") as review:
        me.sign_off(id=(plan := plan_of(review)), verdict="approve", revision=1)
        write(repo, {"a.md": OTHER})
        assert me.read_plan(id=plan_of(review)).text == OTHER
    assert me.read_plan(id=plan).plan.sign_off.current


def test_only_real_pictures_inside_the_repository_are_taken(me, repo):
    write(repo.parent, {"private.png": png(1)})
    names = [
        "../../private.png",
        "link.png",
        "env.png",
        "none.png",
        "../img/é 1.png",
        "/img/top.png",
    ]
    text = "# A\n\n" + "".join(f"![a](<{name}>)\n" for name in names)
    write(
        repo,
        {"docs/a.md": text, "docs/env.png": "KEY=1", "img/é 1.png": png(), "img/top.png": png()},
    )
    (repo / "docs/link.png").symlink_to(repo.parent / "private.png")
    with running("review", "docs/a.md") as review:
        said = "".join(review.stderr.readline() for _ in range(4))
        plan = plan_of(review)
        assert [each.path for each in me.read_plan(id=plan).plan.pictures] == names[-2:]
        write(repo, {"docs/none.png": png()})
        until(lambda: len(me.read_plan(id=plan).plan.pictures) == 3)
        review.send_signal(signal.SIGINT)
        assert (review.wait(), review.stderr.read()) == (0, "")
    assert [said.count(why) for why in ("outside the repository", "not a PNG", "not a file")] == [
        2,
        1,
        1,
    ]


def test_the_commands_show_every_file_of_a_set_before_it_can_be_approved(me, repo):
    project, agent = me.create_project(name="shop", path=str(repo)).id, me.as_service("Claude")
    files = [{"Path": "a.md", "Text": PLAN}, {"Path": "tasks.md", "Text": "- [ ] Build\n"}]
    sent = agent.submit_set(project=project, key="k", files=files)
    me.thread(id=sent.files[0].id, text="Too late.", anchor="Friday")
    shown = run("show", sent.id).stdout
    assert [each in shown for each in ("Ship on Friday", "Too late.", "[ ] Build")] == [True] * 3
    agent.write_text(id=sent.files[0].id, edits=[Edit("Friday", "Monday")], revision=1)
    run("show", sent.id, "--text")
    assert "you were shown revision 1" in run("sign-off", sent.id, "approve", status=2).stderr
    assert re.search(r"a\.md: Line \d+, changed, for “Too late\.”", run("diff", sent.id).stdout)
    run("sign-off", sent.id, "approve", "--anyway")
    agent.write_text(id=sent.files[1].id, text="- [x] Build\n", revision=1)
    assert "Approved, 1 of 1 done" in run("plans").stdout
