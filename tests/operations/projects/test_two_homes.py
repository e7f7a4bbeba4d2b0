"""Two homes work on one project, and merge each other's exports."""

import json
import random
import re
import time

import pytest

import consensus_core
from consensus_core import Edit, Invalid
from consensus_core.rules.plans.pictures import PictureFile
from support import PLAN, commands, everything, sets, shape
from support.pictures import png

only_sqlite = pytest.mark.parametrize("me", ["sqlite"], indirect=True)


def exported(client):
    return client.call("export_project", {"Project": "Default"})


def as_first_release(data):
    """Take out of an export what release 0.1.0 did not write."""
    if isinstance(data, dict):
        return {k: as_first_release(v) for k, v in data.items() if not k.endswith("Changes")}
    return [as_first_release(each) for each in data] if isinstance(data, list) else data


def second_home(me):
    client = consensus_core.open()
    client.update_project(project="Default", name="Theirs")
    client.import_project(export=exported(me))
    return client


@pytest.fixture
def there(me, plan):
    with second_home(me) as client:
        yield client


def merge(client, export):
    """Merge a file, and check that its preview said the same and wrote nothing."""
    before = everything(client)
    preview = client.import_project(export=export, mode="merge", preview=True).preview
    assert everything(client) == before
    report = client.import_project(export=export, mode="merge").report
    assert (preview.merge.outcomes, preview.made) == (report.outcomes, report.made)
    return report.outcomes


def exchange(one, other, *, rewrite=lambda export: export):
    """Have each merge what the other had before either merged."""
    files = [rewrite(exported(each)) for each in (other, one)]
    return merge(one, files[0]), merge(other, files[1])


def edit(client, plan, old, new):
    time.sleep(0.002)  # so that it is later than the last change
    client.write_text(id=plan, edits=[Edit(old, new)], revision=client.read_plan(id=plan).revision)


def new_folder(client, name):
    return client.create_folder(project="Default", name=name).folder.id


def tree(client):
    return shape(next(p for p in client.list_projects().projects if p.name == "Default").items)[1:]


@pytest.mark.parametrize("text_first", [True, False])
def test_an_edit_here_and_a_new_title_and_state_there_are_all_kept(me, there, plan, text_first):
    if text_first:
        edit(me, plan, "five", "ten")
    there.rename_plan(id=plan, title="Caching")
    there.set_state(id=plan, state="Working")
    if not text_first:
        edit(me, plan, "five", "ten")
    (ours,), (theirs,) = exchange(me, there)
    assert ours.summary == (
        "Its title changes from “Cache” to “Caching”.",
        "Its state changes from “Draft” to “Working”.",
    )
    assert theirs.summary == ("Its text changes.", "It gains 1 revision.")
    for read in (me.read_plan(id=plan), there.read_plan(id=plan)):
        assert (read.plan.title, read.plan.state) == ("Caching", "Working")
        assert read.text == PLAN.replace("five", "ten")
    assert exchange(me, there) == ((), ())


def test_folders_and_documents_take_new_names_and_two_new_names_clash(me):
    one, two = new_folder(me, "One"), new_folder(me, "Two")
    notes = me.create_plan(title="Notes", kind="document").id
    with second_home(me) as there:
        me.rename_folder(project="Default", folder=two, name="Earlier")
        there.rename_plan(id=notes, title="Minutes")
        there.rename_folder(project="Default", folder=one, name="First")
        there.rename_folder(project="Default", folder=two, name="Later")
        clash = "The two sides differ on its name: “Later” stays, and “Earlier” does not."
        assert [outcomes[-1].summary[-1] for outcomes in exchange(me, there)] == [clash, clash]
        assert tree(me) == tree(there) == ["First", "Later"]
        assert me.read_plan(id=notes).plan.title == "Minutes"


@only_sqlite
def test_a_change_back_to_an_old_value_is_a_change_and_an_old_file_is_none(me, there, plan):
    me.set_state(id=plan, state="Working")
    merge(there, old := exported(me))
    there.set_state(id=plan, state="Draft")
    (outcome,) = merge(me, exported(there))
    assert (me.read_plan(id=plan).plan.state, outcome.clashes) == ("Draft", ())
    assert merge(me, old) == merge(me, as_first_release(old)) == ()


@only_sqlite
def test_a_file_of_the_first_release_brings_its_changes_and_undoes_none(me, there, plan):
    me.set_state(id=plan, state="Working")
    edit(me, plan, "five", "ten")
    there.rename_plan(id=plan, title="Caching")
    (outcome,) = merge(me, as_first_release(exported(there)))
    merged = me.read_plan(id=plan).plan
    assert (merged.title, merged.state, merged.revision) == ("Caching", "Working", 2)
    # Neither side has a record of the title, so the choice is by time, and is pointed out.
    assert [(each.kept, each.dropped) for each in outcome.clashes] == [("Caching", "Cache")]


@only_sqlite
def test_a_record_that_is_not_fit_to_store_is_refused(me, there, plan):
    there.rename_plan(id=plan, title="Caching")
    file = exported(there)
    file["Plans"][1]["Plan"]["TitleChanges"][0]["Old"] = "x" * 501
    with pytest.raises(Invalid, match="TitleChanges"):
        me.import_project(export=file, mode="merge")


@pytest.mark.parametrize("section_is_later", [True, False])
def test_a_clash_over_a_word_keeps_the_section_below_it(me, there, plan, section_is_later):
    section = "\n\n## Risks\n\nStale prices."
    edits = [(me, "Monday."), (there, f"Sunday.{section}")]
    for client, words in edits if section_is_later else edits[::-1]:
        edit(client, plan, "Friday.", words)
    assert [len(outcome.conflicts) for (outcome,) in exchange(me, there)] == [1, 1]
    expected = PLAN.replace("Friday.", ("Sunday." if section_is_later else "Monday.") + section)
    assert me.read_plan(id=plan).text == there.read_plan(id=plan).text == expected


@only_sqlite
@pytest.mark.parametrize(("old", "new"), [("ten", "five"), ("Monday", "Friday")])
def test_a_change_that_is_undone_after_merges_have_crossed_stays_undone(me, there, plan, old, new):
    edit(me, plan, "five", "ten")
    edit(there, plan, "Friday", "Monday")
    exchange(me, there)
    edit(me, plan, old, new)
    expected = me.read_plan(id=plan).text
    exchange(me, there)
    assert me.read_plan(id=plan).text == there.read_plan(id=plan).text == expected


@only_sqlite
def test_a_suggestion_from_there_names_its_revision_by_our_number(me, there, plan):
    edit(me, plan, "five", "ten")
    edit(there, plan, "Friday", "Monday")
    there.thread(id=plan, text="Later?", anchor="Monday", edits=[Edit("Monday", "Tuesday")])
    merge(me, exported(there))
    (thread,) = me.read_plan(id=plan).threads
    assert "Monday" in me.read_revision(id=plan, revision=thread.replies[0].made_from).revision.text


@only_sqlite
def test_each_sides_pictures_are_kept(me, there, plan):
    for shade, (client, words) in enumerate(((me, "five minutes"), (there, "Friday"))):
        client.submit(
            project="Default",
            key="k",
            plan=plan,
            text=PLAN.replace(words, f"{words} ![]({shade}.png)"),
            revision=1,
            pictures=[PictureFile.of(f"{shade}.png", png(shade))],
        )
    exchange(me, there)
    for client in (me, there):
        assert {each.path for each in client.read_plan(id=plan).plan.pictures} == {"0.png", "1.png"}


@only_sqlite
def test_each_sides_new_files_stay_in_a_set_and_its_approval_ends(me):
    lead = sets.send(me).lead
    with second_home(me) as there:
        sets.send(me, files={**sets.FILES, "ours.md": "Ours.\n", "both.md": "Earlier.\n"})
        me.sign_off(id=lead, verdict="approve", revision=2)
        files = {**sets.FILES, "theirs.md": "Theirs.\n", "both.md": "Later.\n"}
        listed = [sets.SubmittedFile(path=path, text=text) for path, text in files.items()]
        there.submit_set(project="Default", key="k", plan=lead, files=listed)
        ours, _ = exchange(me, there)
        assert "Its approval no longer holds." in ours[0].summary
        assert [(each.field, each.kept) for each in ours[0].clashes] == [("file", "both.md")]
        for client in (me, there):
            pins = [pin for pin in client.read_plan(id=lead).plan.files if not pin.removed]
            assert [pin.path for pin in pins] == sorted({*files, "ours.md"})
            assert client.read_plan(id=pins[0].id).text == "Later.\n"
            assert all(pin.revision == client.read_plan(id=pin.id).revision for pin in pins)


def test_a_trashed_plan_comes_back_only_for_something_new(me, plan):
    me.move_item(id=plan, project="Default", parent=new_folder(me, "Work"))
    me.create_plan(title="Part", parent=plan)
    with second_home(me) as there:
        me.delete_plan(id=plan)
        assert merge(me, exported(there)) == ()
        assert len(me.list_trash().plans) == 2
        there.thread(id=plan, text="Still needed.")
        assert [each.summary for each in merge(me, exported(there))] == [
            ("It gains 1 thread.", "It comes back from the trash."),
            ("It comes back from the trash.",),
        ]
    assert tree(me) == [("Work", [("Cache", ["Part"])])]
    assert me.read_plan(id=plan).threads[0].replies[0].text == "Still needed."


@only_sqlite
def test_a_merge_says_where_a_plan_is_if_that_is_out_of_sight(me, there, plan):
    me.archive_item(id=plan)
    there.thread(id=plan, text="One.")
    assert merge(me, exported(there))[0].summary[-1] == "It is in the archive."
    me.restore_item(id=plan)
    me.move_item(id=plan, project=me.create_project(name="Private").id)
    me.delete_plan(id=plan)
    me.delete_project(project="Private")
    there.thread(id=plan, text="Two.")
    assert merge(me, exported(there))[0].summary[-1] == "It is in the trash."
    assert tree(me) == []


@only_sqlite
def test_a_preview_says_why_a_file_cannot_be_merged_and_still_offers_a_copy(me, plan):
    file = exported(me)
    del file["Plans"][1]["Revisions"][0]["Id"]
    preview = me.import_project(export=file, preview=True).preview
    assert "has revisions with no Id" in preview.merge.problems[0]
    assert me.import_project(export=file, mode="copy", preview=True).preview.merge is None


@only_sqlite
def test_the_command_previews_a_merge_plan_by_plan(me, there, plan, tmp_path):
    edit(me, plan, "Friday", "Monday")
    edit(there, plan, "Friday", "Sunday")
    there.create_plan(title="Queue", project="Default")
    (file := tmp_path / "theirs.json").write_text(json.dumps(exported(there)))
    preview = commands.run("import", file, "--mode", "merge", "--preview").stdout
    assert re.search(
        r"Cache\n  Its text changes\..*Kept: .*Sunday.*Not kept: .*Monday.*Queue\n  A new plan\.",
        preview,
        re.DOTALL,
    )
    done = commands.run("import", file, "--mode", "merge").stdout
    assert done.partition("\n")[2] == preview.partition("\n")[2]
    assert "A merge would change nothing." in commands.run("import", file, "--preview").stdout


class Worker:
    """Makes random changes in one home. Each has a word of its own, by which it is found again."""

    def __init__(self, client, name, chance):
        self.client, self.name, self.chance, self.count = client, name, chance, 0
        self.posts = set()

    def step(self):
        time.sleep(0.002)
        self.count += 1
        client, word = self.client, f"{self.name}{self.count}"
        plan = self.chance.choice(sorted(seen(client)["plans"]))
        read = client.read_plan(id=plan)
        thread = self.chance.choice(read.threads) if read.threads else None
        old = self.chance.choice(re.findall(r"^Use (\w+)\.$", read.text, re.MULTILINE))
        changes = {
            "reword": Edit(f"Use {old}.", f"Use {word}."),
            "section": Edit(f"Use {old}.", f"Use {old}.\n\n## About {word}\n\nUse {word}x."),
        }
        kinds = [*changes, *changes, "title", "state", "folder", "plan", "thread", "approve"]
        match self.chance.choice(kinds + ["reply", "resolve"] * bool(thread)):
            case "title":
                client.rename_plan(id=plan, title=word)
            case "state":
                client.set_state(id=plan, state=self.chance.choice(["Draft", "Plan", "Working"]))
            case "folder":
                folder = self.chance.choice(sorted(seen(client)["folders"]))
                client.rename_folder(project="Default", folder=folder, name=word)
            case "plan":
                client.create_plan(project="Default", title=word, text=f"Use {word}.\n")
            case "thread":
                client.thread(id=plan, text=word, anchor=f"Use {old}.")
                self.posts.add(word)
            case "reply":
                client.reply(id=plan, thread=thread.id, text=word)
                self.posts.add(word)
            case "resolve":
                if thread.status == "contested":
                    client.resolve(id=plan, thread=thread.id)
            case "approve":
                client.sign_off(id=plan, verdict="approve", revision=read.revision, anyway=True)
            case kind:
                client.write_text(id=plan, edits=[changes[kind]], revision=read.revision)


def seen(client):
    """Give all that two homes must agree on. Revision numbers are each home's own."""
    file = exported(client)
    plans = {
        each["Plan"]["Id"]: {
            "title": each["Plan"]["Title"],
            "state": each["Plan"]["State"],
            "text": each["Text"],
            "verdicts": [(v["At"], v["Current"]) for v in each["Plan"].get("SignOffs", ())],
            "written": {r["Id"]: r["Text"] for r in each["Revisions"] if r["Reason"] != "merge"},
            "threads": {
                t["Id"]: (t["Status"], t["Resolved"], [r["Text"] for r in t["Replies"]])
                for t in each["Threads"]
            },
        }
        for each in file["Plans"][1:]
    }
    nodes = file["Project"]["Items"][1:]
    return {"plans": plans, "folders": {n["Id"]: n["Name"] for n in nodes if n["Kind"] == "folder"}}


def check_field(base, one, other, merged, outcome, field):
    """A field that one side changed has that value. If both did, the loser is reported."""
    dropped = (
        {each.dropped for each in outcome.clashes if each.field == field} if outcome else set()
    )
    assert merged in (one, other)
    assert {one, other} - {base} <= {merged, *dropped}


def check_text(base, one, other, merged, outcome):
    """Each side's new lines are in the text or in a conflict, and no dropped line is back."""
    was, first, second, now = ({*text.splitlines()} for text in (base, one, other, merged))
    conflicts = outcome.conflicts if outcome else ()
    offered = {line for each in conflicts for line in each.yours.splitlines()}
    assert (first | second) - was <= now | offered
    assert {line for line in first | second if line.startswith("#")} <= now
    assert not (was - (first & second)) & now


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_merge_with_nothing_lost_and_both_directions_agree(seed):
    chance = random.Random(seed)
    with consensus_core.open() as me:
        new_folder(me, "Work")
        for name in "pq":
            me.create_plan(title=name, text="\n".join(f"## {n}\n\nUse {name}{n}.\n" for n in "xy"))
        with second_home(me) as there:
            workers = [Worker(me, "a", chance), Worker(there, "b", chance)]
            for _ in range(3):
                base = seen(me)
                for _ in range(10):
                    chance.choice(workers).step()
                sides, files = [seen(me), seen(there)], [exported(there), exported(me)]
                reports = [
                    client.import_project(export=file, mode="merge").report
                    for client, file in zip((me, there), files, strict=True)
                ]
                merged, outcomes = seen(me), {each.id: each for each in reports[0].outcomes}
                assert seen(there) == merged
                for folder, name in merged["folders"].items():
                    names = (each["folders"][folder] for each in (base, *sides))
                    check_field(*names, name, outcomes.get(folder), "name")
                for side in sides:
                    for plan, had in side["plans"].items():
                        assert had["written"].items() <= merged["plans"][plan]["written"].items()
                for plan in base["plans"]:
                    versions = [each["plans"][plan] for each in (base, *sides, merged)]
                    for field in ("title", "state"):
                        check_field(*(v[field] for v in versions), outcomes.get(plan), field)
                    check_text(*(each["text"] for each in versions), outcomes.get(plan))
                threads = [t for each in merged["plans"].values() for t in each["threads"].values()]
                posts = [post for *_, replies in threads for post in replies]
                assert sorted(posts) == sorted(workers[0].posts | workers[1].posts)
                assert me.import_project(export=files[0], mode="merge").report.outcomes == ()
                assert seen(me) == merged
