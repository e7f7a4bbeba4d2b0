import pytest

from consensus_core.rules.runs import queue
from consensus_core.rules.runs.runs import Behind
from support.values.runs import run


@pytest.mark.parametrize(
    ("one", "other", "clash"),
    [
        ({}, {}, False),
        ({"plan": "p"}, {"plan": "p"}, True),
        ({"plan": "p"}, {"plan": "q"}, False),
        ({"llm": "m"}, {"llm": "m"}, True),
        ({"folder": "/src/shop/"}, {"folder": "/src/shop/web"}, True),
        ({"folder": "/src/shop"}, {"folder": "/src/shopping"}, False),
        ({"folder": "/src/shop"}, {}, False),
    ],
)
def test_there_is_one_run_to_a_plan_a_connection_and_a_written_folder(one, other, clash):
    assert queue.clash(run("a", **one), run("b", **other)) is clash


def test_nothing_is_overtaken_and_unrelated_runs_pass():
    live = [
        run("a", plan="p", claimed=True),
        run("b", plan="p", llm="m"),
        run("c", llm="m"),
        run("d"),
    ]
    assert [each.id for each in queue.due(live)] == ["d"]
    assert (queue.behind(live[2], live).id, queue.behind(live[3], live)) == ("b", None)


@pytest.mark.parametrize(("project", "title"), [("prj", "Cache"), ("another", None)])
def test_the_plan_that_a_run_waits_behind_is_named_only_within_its_project(project, title):
    waiting = queue.behind(run("b", llm="m", project=project), [run("a", llm="m", plan="cache")])
    assert waiting == Behind(id="a", task="Answer", plan=title)
