"""A custom evaluator that does not answer in time."""

import subprocess
import sys
import threading

import pytest

from consensus_core import GuardVote
from support.governance import assign, guard, making, node, vote, workflow

BUSY_UNDER_GEVENT = """
from gevent import monkey
monkey.patch_all()
import os, consensus_core

def spin(payload):
    while True:
        pass

me = consensus_core.open()
me.register_evaluator("refund", spin)
action = consensus_core.Action(type="refund", payload={})
print(me.guard_evaluate(board_id="b", action=action).decision, flush=True)
os._exit(0)
"""


@pytest.fixture
def slow(me, monkeypatch):
    """An evaluator of publications, which says yes once it is let go."""
    monkeypatch.setenv("CONSENSUS_EVALUATOR_SECONDS", "0.05")
    free = threading.Event()
    free.calls = 0

    def evaluate(_):
        free.calls += 1
        free.wait()
        return GuardVote(vote="YES", risk=0, reason="Fine")

    me.register_evaluator("publish", evaluate, name="slow")
    yield free
    free.set()


def test_past_the_limit_the_action_is_held_and_a_no_then_stands(me, slow, monkeypatch):
    held = guard(me, "publish", {"text": "Hello"}, runId="r1")
    assert (held["decision"], held["reason"]) == (
        "REQUIRE_HUMAN",
        "slow did not answer within 0.05 s",
    )
    vote(me, "no")
    slow.set()
    monkeypatch.delenv("CONSENSUS_EVALUATOR_SECONDS")
    again = [guard(me, "publish", {"text": "Hello"}, runId=run)["decision"] for run in ("r1", "r2")]
    assert again == ["BLOCK", "ALLOW"]


def test_no_weight_passes_over_it_and_it_lifts_no_block(me, slow):
    assign(me, participants=[{"id": "slow", "weight": 0}], quorum=0)
    assert guard(me, "publish", {"text": "Hello"})["decision"] == "REQUIRE_HUMAN"
    assert guard(me, "publish", {"text": "Hello", "blockedWords": "hello"})["decision"] == "BLOCK"
    flow = workflow(me, node("check", "guard", guardType="publish"), node("ask", "hitl"), making())
    assert me.workflow_run(workflow_id=flow).status == "waiting"


def test_one_that_never_answers_takes_only_so_many_threads(me, slow):
    decided = {guard(me, "publish", {})["decision"] for _ in range(10)}
    assert (decided, slow.calls <= 8) == ({"REQUIRE_HUMAN"}, True)


def test_a_limit_that_cannot_be_read_blocks_and_says_why(me, slow, monkeypatch):
    monkeypatch.setenv("CONSENSUS_EVALUATOR_SECONDS", "soon")
    result = guard(me, "publish", {})
    assert (result["decision"], "a number of seconds" in result["reason"]) == ("BLOCK", True)


def test_a_busy_loop_does_not_stop_a_server_on_gevent(monkeypatch):
    monkeypatch.setenv("CONSENSUS_EVALUATOR_SECONDS", "0.05")
    output = subprocess.check_output([sys.executable, "-c", BUSY_UNDER_GEVENT], timeout=120)
    assert output == b"REQUIRE_HUMAN\n"
