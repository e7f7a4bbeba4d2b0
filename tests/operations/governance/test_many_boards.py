"""Lists that are about one board, or about the boards of some projects."""

import pytest

from consensus_core import Action
from consensus_core.adapters.sql import bodies
from consensus_core.rules.governance.boards import Board


@pytest.fixture
def jobs(me, team):
    """A claimed job on each of four boards. The team has no role in the project of the last two."""
    me.create_project(name="Other")
    posted = {}
    for board, project in {"a": "Default", "b": "Default", "y": "Other", "z": "Other"}.items():
        posted[board] = me.consensus_post_job(title=board, board_id=board, project=project).id
        me.consensus_claim(job_id=posted[board], agent_id=board)
    return posted


def test_a_question_about_one_board_loads_no_other(me, jobs, monkeypatch):
    loaded, load = set(), bodies.load

    def watched(body, kind, **columns):
        value = load(body, kind, **columns)
        loaded.update([value.id] if kind is Board else [])
        return value

    monkeypatch.setattr(bodies, "load", watched)
    assert [each.id for each in me.consensus_list_jobs(board_id="b").jobs] == [jobs["b"]]
    assert me.run_get(id=jobs["b"]).events == me.audit_search(board_id="b").events != ()
    for listing in (me.consensus_ledger, me.policy_list, me.workflow_list, me.cron_list):
        listing(board_id="b")
    assert len(me.consensus_list_jobs().jobs) == 4
    assert loaded == {"b"}


def test_a_member_reads_only_the_boards_of_their_projects(me, team, jobs):
    member = team.member
    assert [each.title for each in member.consensus_list_jobs().jobs] == ["a", "b"]
    for board in ("z", "missing"):
        assert member.consensus_list_jobs(board_id=board).jobs == ()
        assert member.audit_search(board_id=board).events == ()
    assert member.audit_search(query=f"jobId:{jobs['z']}").events == ()
    for board in "az":
        me.guard_publish(board_id=board, run_id="shared", action=Action(payload={"text": "Hi"}))
    for reader, boards in ((me, {"a", "z"}), (member, {"a"}), (team.outsider, set())):
        events = reader.audit_search(query="runId:shared").events
        assert {each.details["boardId"] for each in events} == boards
