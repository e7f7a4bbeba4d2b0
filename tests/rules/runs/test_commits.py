import pytest

from consensus_core.rules.plans.builds import Build, Committed
from consensus_core.rules.runs import commits
from consensus_core.rules.runs.commits import FileChange, RunChanges
from support.values import later
from support.values.plans import plan, post, resolved, thread
from support.values.runs import run

LOG = thread(build=Build(revision=1, worked=later(10)), git=Committed(pending=True))


def change(before, after):
    return FileChange(path="a.py", before=before, after=after)


def test_a_log_answers_for_the_runs_in_its_folder_up_to_the_last_that_posted_in_it():
    footprints = [
        RunChanges(folder=folder, started=later(at), changes=(change(None, f"{folder} {at}"),))
        for folder, at in (("/src", 5), ("/old", 5), ("/src", 11))
    ]
    assert commits.changes(commits.covered(LOG, footprints, "/src")) == (change(None, "/src 5"),)
    assert commits.covered(thread(build=Build(revision=1)), footprints, "/src") == []


@pytest.mark.parametrize(
    ("log", "live", "due"),
    [
        (resolved(LOG), [run(), run(started=later(11))], True),
        (resolved(LOG), [run(started=later(5))], False),
        (LOG, [], False),
    ],
)
def test_a_commit_waits_for_the_resolve_and_for_its_run_to_end(log, live, due):
    assert commits.is_due(log, live) is due


def test_changes_are_joined_unless_somebody_elses_came_between():
    assert commits.joined([change("1", "2"), change("2", "3"), change("4", "5")]) == [
        change("1", "3"),
        change("4", "5"),
    ]


def test_the_message_is_the_title_and_what_the_runs_posted():
    posts = (
        post("Model by root", "Built.", token="Work run"),
        post("owner", "Mend it."),
        post("Model by root", "Mended.", token="Work run"),
    )
    assert (
        commits.message(plan(title="Two\nlines"), thread(replies=posts))
        == "Two lines\n\nBuilt.\n\nMended.\n"
    )
