"""A check as the description of a pull request."""

import pytest

from consensus_core.rules.builds.descriptions import pull_request, work_check
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.discussion import ThreadBrief
from consensus_core.rules.builds.results import BuildCheck, CheckedStep, IncidentalFile, StepFile
from consensus_core.rules.builds.snapshots import Snapshot
from support.values.plans import applied, thread

DIFF = Snapshot(files=(FileDiff("a.py", "added"),))


@pytest.mark.parametrize(
    ("plan", "added"),
    [
        ("# Plan", ""),
        ("```\na\n```", ""),
        ("```py\na", "\n```"),
        ("````\n```", "\n````"),
        ("~~~ `a`", "\n~~~"),
    ],
)
def test_the_check_follows_the_plan_outside_any_code_fence(plan, added):
    assert pull_request(plan, work_check(BuildCheck(), DIFF)) == (
        f"{plan}{added}\n\n---\n\n## Check against the plan\n\nNothing is flagged.\n"
    )


def test_steps_are_a_table_and_incidental_files_a_list():
    step = CheckedStep(number=1, title="A|B", line=1, files=(StepFile("b.py"),), evidence="none")
    check = BuildCheck(steps=(step,), incidental=(IncidentalFile("uv.lock", "lock file"),))
    text = pull_request("# Plan", work_check(check, DIFF))
    assert "| 1. A\\|B | its files did not change | `b.py` (unchanged) |\n" in text
    assert text.endswith("Also changed: `uv.lock` (lock file).\n")


def test_a_decision_gives_its_outcome_if_it_has_one():
    decisions = map(ThreadBrief.of, [applied(thread()), thread()])
    text = pull_request("# Plan", work_check(BuildCheck(), DIFF, decisions=decisions))
    assert "- On the whole plan: Why? → Done.\n- On the whole plan: Why?\n" in text
