"""A set of files through the plain commands."""

from support import sets
from support.commands import run


def test_a_sets_changes_name_their_files_and_link_to_their_threads(me, agent):
    ids = sets.second_round(me, agent)
    assert "012-export/spec.md" in run("waiting", "--all").stdout
    assert ids.spec in run("show", "012-export/spec.md").stdout
    said = run("diff", ids.lead, "--unreviewed").stdout
    assert [line for line in said.splitlines() if line[1:2] == "."] == [
        "1. Line 2, added, not asked for",
        "2. design.md: Picture flow.png, changed, not asked for",
        "3. notes.md: Whole file, added, not asked for",
        "4. spec.md: Line 3, changed, not asked for",
        "5. spec.md: Line 3, changed, for “Too short.”",
    ]
    run("link", ids.lead, 1, 4)
    assert not any(each.unasked for each in me.unreviewed(id=ids.spec).changes)


def test_a_verdict_on_a_file_gives_the_command_for_its_set(agent):
    ids = sets.send(agent)
    refusal = run("sign-off", ids.spec, "approve", status=2).stderr
    assert f"consensus sign-off {ids.lead} approve" in refusal


def test_a_tick_after_approval_is_progress(me, agent):
    ids = sets.send(agent)
    assert "In review, 0 of 2 done" in run("plans", "--all").stdout
    me.sign_off(id=ids.lead, verdict="approve", revision=1)
    sets.send(agent, ("[ ] Add", "[x] Add"))
    assert "tasks.md: Line 3, changed, progress on a task" in run("diff", ids.lead).stdout
