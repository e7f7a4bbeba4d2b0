"""A build of a spec folder is checked against every file of it."""

import pytest

from consensus_core import Checkout, Edit, answers, from_wire
from support.builds import DEVIATING, MEND, SERVER, commit, paths

FOLDER = "specs/012-limits"
SPEC = """\
# Rate limits

A client may send 600 requests a minute.

1. Given a busy client, the next request is refused.
2. Given a quiet client, nothing happens.

## Out of scope

Do not change `app/billing.py`.
"""
DESIGN = "### Decision 1: Count in memory\n\nIt is quick.\n\n### Decision 2: No queue\n\n```\nopen"
TASKS = """\
- [ ] Create `app/limits.py`.
- [ ] Update `app/server.py` to refuse a client.
- [ ] Document the limit in `docs/api.md`.
- [ ] Update `tasks.md` as you go.
"""


class Specs:
    """An approved set, whose files are committed. A thread on its spec agreed on 60."""

    def __init__(self, me, folder):
        self.me, self.agent, self.folder = me, me.as_service("Claude"), folder
        self.texts = {"design.md": DESIGN, "spec.md": SPEC, "tasks.md": TASKS}
        sent = self.submit()
        self.id, self.files = sent.id, {each.path: each.id for each in sent.files}
        spec = self.files["spec.md"]
        self.thread = me.thread(id=spec, text="Too many.", edits=[Edit("600", "60")]).id
        me.accept(id=spec, thread=self.thread)
        self.texts["spec.md"] = SPEC.replace("600", "60")
        start = {"app/server.py": SERVER, "app/billing.py": "FEE = 2\n", "docs/api.md": "# API\n"}
        commit(folder, {**start, "specs/001-old/tasks.md": "- [x] Done\n", **self.on_disk})
        self.approved = self.submit().revision
        me.sign_off(id=self.id, verdict="approve", revision=self.approved)

    @property
    def on_disk(self):
        return {f"{FOLDER}/{name}": text for name, text in self.texts.items()}

    def submit(self):
        files = [{"Path": name, "Text": text} for name, text in self.texts.items()]
        return self.agent.submit_set(
            project="Default", key="limits", files=files, origin={"Path": FOLDER}
        )

    def edit(self, old, new):
        self.texts["tasks.md"] = self.texts["tasks.md"].replace(old, new, 1)
        return self.submit().revision

    def report(self, plan, revision):
        given = {"Id": plan, "Revision": revision}
        given = Checkout.around(self.folder).with_evidence(self.agent, "report_build", given)
        return from_wire(self.agent.call("report_build", given), answers.BuildReported)


@pytest.fixture
def specs(me, repo):
    return Specs(me, repo)


@pytest.mark.parametrize("reported_on", [None, "tasks.md"])
def test_a_build_is_checked_against_every_file_and_traced_to_the_set(me, repo, specs, reported_on):
    commit(repo, DEVIATING)
    ticked = specs.edit("[ ]", "[x]")
    commit(repo, specs.on_disk)
    specs.edit("[ ]", "[x]")

    built = specs.report(*((specs.files[reported_on], 2) if reported_on else (specs.id, ticked)))

    assert built.warnings == ()
    assert [(f.key, f.file, f.line) for f in built.flags] == [
        ("forbidden:app/billing.py", f"{FOLDER}/spec.md", 10),
        ("missing:docs/api.md", f"{FOLDER}/tasks.md", 3),
        ("unseen:60", f"{FOLDER}/spec.md", 3),
    ]
    assert built.unseen[0].thread == specs.thread
    assert [step.evidence for step in built.steps] == ["all", "all", "none", "no evidence"]
    assert [(each.path, each.reason) for each in built.incidental] == [
        (f"{FOLDER}/tasks.md", "plan")
    ]

    commit(repo, MEND)
    mended = specs.report(*((specs.files[reported_on], 2) if reported_on else (specs.id, ticked)))
    assert mended.flags == ()
    specs.edit("refuse", "slow down")
    (reason,) = Checkout.around(repo).why(me, "app/limits.py:1").reasons
    assert (reason.plan.id, reason.revision) == (specs.id, ticked)
    assert reason.reported_on == specs.files.get(reported_on)
    assert [(step.file, step.line) for step in reason.steps] == [(f"{FOLDER}/tasks.md", 1)]
    assert [(each.id, each.file) for each in reason.threads] == [
        (specs.thread, f"{FOLDER}/spec.md")
    ]
    assert [each.revision for each in reason.approvals] == [specs.approved]


def test_a_change_to_another_file_of_the_set_is_warned_of_as_unapproved(repo, specs):
    specs.edit("refuse", "slow down")
    commit(repo, DEVIATING)
    (warning,) = specs.report(specs.files["design.md"], 1).warnings
    assert warning.text == f"The plan was not approved at revision {specs.approved + 1}."
    assert specs.report(specs.id, specs.approved).warnings == ()


def test_a_request_outside_the_tasks_is_a_step_only_if_no_task_makes_it(repo, specs):
    specs.texts["design.md"] = "1. Create `app/limits.py`.\n2. Create `app/clock.py`.\n"
    revision = specs.submit().revision
    commit(repo, {**DEVIATING, **MEND})
    built = specs.report(specs.id, revision)
    assert [(s.number, s.title) for s in built.steps[3:]] == [
        (4, "Update tasks.md as you go."),
        (5, "Create app/clock.py."),
    ]
    assert [(f.path, f.step) for f in built.missing] == [("app/clock.py", 5)]


def test_ticking_a_reviewed_file_is_neither_a_flag_nor_evidence(me, repo):
    text = "- [ ] Create `limits.py`.\n- [ ] Update `docs/`.\n"
    commit(repo, {"docs/plan.md": text})
    sent = me.submit(project="Default", key="k", text=text, origin={"Path": "docs/plan.md"})
    commit(repo, {"docs/plan.md": text.replace("[ ]", "[x]"), "limits.py": "LIMIT = 60\n"})
    diff = Checkout.around(repo).snapshot("HEAD")
    built = me.report_build(id=sent.id, revision=1, snapshot=diff)
    assert (paths(built.incidental), built.unplanned) == (["docs/plan.md"], ())
    assert [step.evidence for step in built.steps] == ["all", "none"]


@pytest.mark.parametrize("reported_on", [None, "tasks.md"])
def test_a_set_and_its_files_stand_at_one_stage(me, repo, specs, reported_on):
    def stages():
        listed = {each.id: each.stage for each in me.list_plans().plans}
        ids = (specs.id, *specs.files.values())
        return {stage for id in ids for stage in (listed[id], me.read_plan(id=id).plan.stage)}

    assert stages() == {"approved"}
    commit(repo, DEVIATING)
    specs.report(*((specs.files[reported_on], 1) if reported_on else (specs.id, specs.approved)))
    assert stages() == {"building"}
    revision = specs.edit("Create", "Write")
    assert stages() == {"in-review"}
    me.sign_off(id=specs.id, verdict="approve", revision=revision)
    assert stages() == {"approved"}
