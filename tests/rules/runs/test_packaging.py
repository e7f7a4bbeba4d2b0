import re

import pytest

from consensus_core import Edit
from consensus_core.rules.plans.decisions import Decision
from consensus_core.rules.plans.reviewers import Team
from consensus_core.rules.plans.views import PlanRef, Viewpoint
from consensus_core.rules.runs import connections, tasks
from consensus_core.rules.runs.conversation import estimate
from consensus_core.rules.runs.packaging import Exchange, Materials, package
from consensus_core.rules.runs.scope import Scope
from consensus_core.rules.values import recast
from support import PLAN
from support.values import ACCOUNTS, NAMES, NOW, ROLES
from support.values.plans import detached, plan, post, project, thread
from support.values.runs import run

BARE = tasks.Task(
    name="Bare", package=tasks.Switches(instructions=False, readme=False, plan=False, threads=False)
)
SCOPE = Scope(folder="/src", exclude=(".env",), commands=("make test",))
DECISION = Decision(
    plan=recast(plan(), PlanRef), thread="thr", state="applied", quote="five", comment="Longer?",
    agreed="Ten.", outcome="Ten.", by="owner", at=NOW,
)  # fmt: skip
SUMMARY = Viewpoint([], (), "owner", Team(ACCOUNTS, ROLES)).summary(plan(state=None, archived=True))


def packaged(task="answer", tool_tokens=0, **fields):
    usual = {
        "connection": connections.new("llm", {}), "project": project(), "scope": None, "box": "",
        "plan": plan(), "text": PLAN, "readme": "We sell shoes.",
    }  # fmt: skip
    usual |= dict.fromkeys(
        ("threads", "documents", "decisions", "verdicts", "overview", "runs", "talk"), ()
    )
    task = tasks.lookup([*tasks.SHIPPED, BARE], task)
    return package(
        Materials(task=task, speaker="Model by root", names=NAMES, **usual | fields), tool_tokens
    )


@pytest.mark.parametrize(
    ("task", "fields", "headings"),
    [
        ("answer", {}, "This run; Instructions; Readme; The plan; Threads that wait on you; Your task"),
        ("explain", {"plan": None, "box": "Why?", "talk": [Exchange("Who?", "Ada.")]}, "This run; Instructions; Readme; The conversation so far; Your task; From the person who pressed it"),
        ("bare", {}, "This run"),
    ],
)  # fmt: skip
def test_a_package_has_what_its_task_switches_on_in_a_fixed_order(task, fields, headings):
    assert (
        "; ".join(re.findall("^## (.*)", packaged(task, text="Text", **fields).text, re.MULTILINE))
        == headings
    )


@pytest.mark.parametrize(
    ("task", "fields", "part"),
    [
        ("critique", {}, "- You post as Model by Root, and may read, and open threads on passages."),
        ("work", {"scope": SCOPE}, "- Folder: /src\n- Leave alone: .env\n- Commands that you may run: make test\n"),
        ("answer", {"scope": SCOPE}, "- Leave alone: .env\n\n"),
        ("answer", {"connection": connections.new("llm", {"kind": "command", "command": "x"})}, "Bearer $CONSENSUS_TOKEN"),
        ("answer", {"threads": [thread()]}, "Next: reply, because Owner commented, and nobody has replied.\nOn the whole plan."),
        ("answer", {"threads": [detached(thread(on="Friday"))]}, "Detached. It was on:\n```\nFriday\n```"),
        ("answer", {"threads": [thread(replies=(post(edits=(Edit("a", "b"),)),))]}, 'Suggested Edits: [{"Old":"a","New":"b"}]'),
        ("answer", {"decisions": [DECISION]}, '- Cache, on "five": Longer? → Ten.\n'),
        ("explain", {"overview": [SUMMARY]}, "- Cache (pln): a document; archived"),
        ("explain", {"runs": [run(plan="cache")]}, "Answer on Cache, by member: queued"),
    ],
)  # fmt: skip
def test_a_run_is_told_its_limits_and_its_materials(task, fields, part):
    assert part in packaged(task, **fields).text


def test_a_package_takes_two_thirds_of_what_the_tools_leave_and_the_plan_goes_before_the_readme():
    small = connections.new("llm", {"context": 4000})
    text, left_out = packaged(tool_tokens=1000, connection=small, readme="A line.\n" * 5000)
    assert estimate(text) <= 2000
    assert PLAN in text
    assert [each.partition(":")[0] for each in left_out] == ["Readme"]
