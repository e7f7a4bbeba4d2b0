import pytest

from consensus_core import Forbidden, Invalid
from consensus_core.rules.runs import tasks
from consensus_core.rules.runs.tasks import SHIPPED, Task, TaskChanges
from support.values import caller
from support.values.plans import project

ANSWER, EXPLAIN = (tasks.lookup(SHIPPED, name) for name in ("answer", "EXPLAIN"))


def test_each_shipped_task_has_its_writes():
    assert {each.id: each.writes for each in SHIPPED} == {
        "answer": "consensus", "enhance": "consensus", "critique": "consensus",
        "work": "files", "explain": "none", "session": "files", "verify": "none",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("name", "task", "error", "cause"),
    [
        ("watcher", ANSWER, Forbidden, "a Watcher reads only"),
        ("service", EXPLAIN, Forbidden, "cannot start a task"),
        ("owner", tasks.lookup(SHIPPED, "work"), Invalid, "Work is not enabled"),
    ],
)
def test_members_press_any_enabled_task_and_watchers_those_that_write_nothing(
    name, task, error, cause
):
    shop = project(tasks=("answer", "explain"))
    tasks.check_press(ANSWER, caller("member"), shop)
    tasks.check_press(EXPLAIN, caller("watcher"), shop)
    with pytest.raises(error, match=cause):
        tasks.check_press(task, caller(name), shop)


def test_only_what_differs_from_the_shipped_tasks_is_kept():
    changes, own = (
        TaskChanges.giving([Task(name=" Fix typos! "), ANSWER]),
        Task(id="fix-typos", name="Fix typos!"),
    )
    assert (changes.own, changes.tasks) == ((own,), (own, ANSWER))


def test_a_newly_shipped_task_goes_last_unless_its_name_is_taken():
    changes = TaskChanges(own=(Task(id="mine", name="critique"),), order=("work", "mine"))
    assert [each.id for each in changes.tasks] == [
        "work",
        "mine",
        "answer",
        "enhance",
        "explain",
        "session",
        "verify",
    ]


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (Task(id="a b", name="A"), "Id must be"),
        (Task(id="b", name="ANSWER"), "the Name answer"),
        (Task(id="answer", name="B"), "the Id answer"),
    ],
)
def test_a_task_has_an_id_and_a_name_of_its_own(task, cause):
    with pytest.raises(Invalid, match=cause):
        TaskChanges.giving([ANSWER, task])


def test_the_shipped_tasks_differ_in_what_they_need_and_remember():
    assert [each.id for each in SHIPPED if not each.needs_plan] == ["explain", "session"]
    assert [each.id for each in SHIPPED if each.builds] == ["work"]
    assert [each.id for each in SHIPPED if each.converses] == ["explain"]
