"""What a screen offers is exactly what the operation allows."""

import pytest

from consensus_core import Forbidden
from consensus_core.rules.plans.abilities import Abilities

LOGINS = ["lead", "member", "bot", "watcher"]


def abilities(client):
    identity = client.me()
    return Abilities(identity.me, identity.roles)


def is_allowed(operation, **arguments):
    try:
        operation(**arguments)
    except Forbidden:
        return False
    return True


@pytest.mark.parametrize("me", ["sqlite"], indirect=True)
@pytest.mark.parametrize("login", LOGINS)
def test_resolving_is_offered_where_it_is_allowed(me, team, plan, login):
    me.thread(id=plan, text="The owner's.")
    team.member.thread(id=plan, text="The member's.")
    # An import keeps names as labels, so nobody here started these threads.
    project = me.read_plan(id=plan).project.id
    file = me.call("export_item", {"Id": plan})
    me.call("import_project", {"Export": file, "Into": {"Project": project}})
    client = getattr(team, login)
    threads = [(p.id, t) for p in me.list_plans().plans for t in client.read_plan(id=p.id).threads]
    offered = [abilities(client).can_resolve(project, thread) for _, thread in threads]
    assert offered == [is_allowed(client.resolve, id=p, thread=t.id) for p, t in threads]
    assert sum(offered) == {"lead": 4, "member": 1}.get(login, 0)


@pytest.mark.parametrize("me", ["sqlite"], indirect=True)
@pytest.mark.parametrize("asked", [[], ["member"]])
@pytest.mark.parametrize("login", LOGINS)
def test_a_verdict_is_offered_where_it_is_allowed(me, team, plan, login, asked):
    me.request_review(id=plan, reviewers=asked)
    client = getattr(team, login)
    offered = abilities(client).can_judge(client.read_plan(id=plan).plan)
    assert offered == is_allowed(client.sign_off, id=plan, verdict="revise", revision=1)
    assert offered == (login in ("lead", *asked))
