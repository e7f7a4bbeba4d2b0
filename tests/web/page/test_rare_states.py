"""States that the tour does not reach. A value that is missing in one must not break its screen."""

import pytest
from markupsafe import Markup

from consensus_core.answers import Member, Research
from consensus_web import create_app
from support.councils import members
from support.governance import assign, guard, making, node, workflow


@pytest.fixture
def shown(me):
    """Give the words of a screen."""
    client = create_app(me).test_client()

    def words(path):
        response = client.get(path)
        assert response.status_code == 200
        return Markup(response.text).striptags()

    return words


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/boards", "None is registered"),
        ("/audit", "No event matches"),
        ("/projects/{project}/decisions", "No thread has been resolved"),
        ("/projects/{project}/explain", "No model is connected"),
        ("/parts/search?text=zebra", "Nothing was found"),
        ("/models/command", "not sandboxed"),
        ("/models/ollama", "If it needs one"),
        ("/tasks", "A new task"),
    ],
)
def test_a_screen_of_an_empty_home_is_drawn(me, shown, path, words):
    assert words in shown(path.format(project=me.list_projects().projects[0].id))


def test_a_member_with_no_persona_and_no_name_is_listed(me, shown):
    me.create_group(name="Odd", members=[{"system": "Doubt it."}, {"system": "Try.", "model": "m"}])
    assert "its own prompt, m " in shown("/councils/groups")


def test_a_members_sources_have_no_stance(me, plan, provider, shown):
    me.create_llm(**provider.connection())
    provider.otherwise = members(research="SEARCH: five minutes")
    reader = Member(id="ada", research=Research(enabled=True))
    me.create_group(name="Readers", members=[reader, "feynman"])
    run = me.run_consensus(question="How long?", group="Readers", plan=plan).run
    assert "Ada Lovelace found 1" in shown(f"/councils/{run.id}")


def test_a_workflow_that_waits_is_cancelled_or_fails_is_drawn(me, shown):
    held = me.workflow_run(workflow_id=workflow(me, node("ask", "hitl", threshold=0), making()))
    assert "Cancel the run" in shown(f"/records/{held.id}")
    me.workflow_cancel(run_id=held.id)
    assert "Cancelled" in shown(f"/records/{held.id}")
    failed = me.workflow_run(workflow_id=workflow(me, making(title="")))
    assert "“make” failed:" in shown(f"/records/{failed.id}")
    me.cron_register(workflow_id=failed.workflow_id, cron_expression="@yearly")
    assert "Remove the schedule" in shown(f"/workflows/{failed.workflow_id}")


def test_a_policy_with_weights_and_a_decision_with_no_approval_are_drawn(me, shown):
    guard(me, "code_merge", {"filesChanged": ["README.md"], "tests_passed": True})
    (decision,) = me.board_get(id="b").board.guard_results
    assert "README.md" in shown(f"/records/{decision.audit_id}").partition("What was proposed")[2]
    assign(me, participants=[{"id": "user", "weight": 2}])
    assert "Participants, with their weights" in shown("/board?id=b")


def test_an_open_job_is_drawn_before_and_after_a_submission(me, shown):
    agent = me.as_service("Claude")
    picked = {"type": "OWNER_PICK"}
    job = me.consensus_post_job(board_id="b", title="Test it", consensus_policy=picked).id
    agent.consensus_claim(job_id=job)
    assert "None yet; claimed by" in shown(f"/records/{job}")
    agent.consensus_submit(job_id=job, summary="Tested.")
    assert "Pick as the winner" in shown(f"/records/{job}")
