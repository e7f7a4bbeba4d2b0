"""A mistake in an operation fails loudly. Each test declares operations of its own."""

import attrs
import pytest

import consensus_core
from consensus_core import Forbidden, registry
from consensus_core.kernel import registry as table
from consensus_core.operations.common import Deleted, PlanId
from consensus_core.rules.access.roles import Right


@pytest.fixture
def me(monkeypatch):
    monkeypatch.setattr(table, "_declared", dict(registry.operations()))
    with consensus_core.open() as client:
        yield client


def retitle(call, plan_id):
    call.db.plans.save(attrs.evolve(call.db.plans.get(plan_id), title="Changed"))
    return Deleted(deleted=plan_id)


@pytest.mark.parametrize(
    ("right", "looks"),
    [
        (Right.MANAGE, lambda _call: None),
        (Right.READ, lambda _call: None),
        (Right.OWN_ACCOUNT, lambda call: call.projects()),
        (Right.MANAGE, lambda call: call.projects()),
        (Right.MANAGE, lambda call: call.check(call.db.projects.all()[0].roles, Right.WRITE)),
    ],
)
def test_an_operation_that_never_checks_its_right_is_refused_and_undone(
    me, team, plan, right, looks
):
    @registry.operation("POST /api/careless", who=right)
    def careless(call, *, id: PlanId) -> Deleted:
        looks(call)
        return retitle(call, id)

    for caller in (team.member, me):
        with pytest.raises(Forbidden, match="careless did not check"):
            caller.call("careless", {"Id": plan})
    assert me.read_plan(id=plan).title == "Cache"


def test_checking_a_greater_right_counts(me, plan):
    @registry.operation("POST /api/strict", who=Right.WRITE)
    def strict(call, *, id: PlanId) -> Deleted:
        call.check(call.db.projects.all()[0].roles, Right.MANAGE)
        return retitle(call, id)

    me.call("strict", {"Id": plan})
    assert me.read_plan(id=plan).title == "Changed"


def test_every_step_after_the_commit_runs_in_order_and_amends_the_answer(me):
    done = []

    @registry.operation("POST /api/twice", who=Right.ACCOUNT)
    def twice(call) -> Deleted:
        for step in "ab":
            call.then(
                lambda step=step: done.append(step),
                amend=lambda _, answer, step=step: Deleted(deleted=answer.deleted + step),
            )
        return Deleted(deleted="")

    assert (me.call("twice"), done) == ({"Deleted": "ab"}, ["a", "b"])


@pytest.mark.parametrize(
    ("name", "route", "tool", "taken"),
    [
        ("read_plan", "GET /api/other", "other", "name read_plan"),
        ("other", "GET /api/other", "guard.evaluate", "tool guard.evaluate"),
        ("other", "GET /api/plans/{Id}", None, "route GET /api/plans/{Id}"),
    ],
)
def test_two_operations_cannot_share_a_name_a_tool_or_a_route(me, name, route, tool, taken):
    def handler(call) -> Deleted: ...

    handler.__name__, before = name, dict(registry.operations())
    with pytest.raises(ValueError, match=f"the {taken} is taken"):
        registry.operation(route, who=Right.READ, tool=tool)(handler)
    assert registry.operations() == before
