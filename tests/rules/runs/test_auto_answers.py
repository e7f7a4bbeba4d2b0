import pytest

from consensus_core.rules.errors import Conflict
from consensus_core.rules.runs import auto_answers
from consensus_core.rules.runs.conversation import Usage
from support.values import NOW, later
from support.values.plans import resolved, thread
from support.values.runs import run

SETTING = auto_answers.AutoAnswerSetting(project="prj", llm="llm", daily_tokens=1000)


def test_a_project_answers_only_with_its_connection_and_its_owner():
    assert (
        auto_answers.obstacle(SETTING, NOW, has_connection=False, has_owner=True)
        == "its connection was deleted"
    )
    assert "no longer an Owner" in auto_answers.obstacle(
        SETTING, NOW, has_connection=True, has_owner=False
    )


def test_a_spent_budget_stops_answers_until_midnight():
    spent, ready = SETTING.charged(1000, NOW), {"has_connection": True, "has_owner": True}
    assert "1,000 tokens is spent" in auto_answers.obstacle(spent, later(86_399), **ready)
    assert auto_answers.obstacle(spent, later(86_400), **ready) is None


def test_a_run_may_reply_only_to_a_post_that_still_waits_for_it():
    auto_answers.check_reply(thread(), ["rep-0"], is_listening=False)
    for moved_on in (thread("owner", "member"), resolved(thread())):
        with pytest.raises(Conflict, match="has moved on"):
            auto_answers.check_reply(moved_on, ["rep-0"], is_listening=False)
    with pytest.raises(Conflict, match="own agent is listening"):
        auto_answers.check_reply(thread(), ["rep-0"], is_listening=True)


@pytest.mark.parametrize(
    ("fields", "tokens"),
    [
        ({"usage": Usage(prompt=7, answer=5), "output_length": 40}, 12),
        ({}, 0),
        ({"usage": Usage(), "output_length": 40, "rounds": 3}, 310),
    ],
)
def test_a_run_costs_what_its_provider_counted_or_else_an_estimate(fields, tokens):
    assert auto_answers.cost(run(**fields), "x" * 400) == tokens
