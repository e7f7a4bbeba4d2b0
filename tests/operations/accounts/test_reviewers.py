import pytest

from consensus_core import Forbidden, Invalid
from consensus_core.rules.plans.rounds import verdict_on
from support import PLAN


def awaited(team):
    return [
        login
        for login in ("user", "lead", "member", "watcher")
        if getattr(team, login).waiting().reviews
    ]


def submit(team, reviewers=(), text=PLAN):
    return team.member.as_service("Claude").submit(
        project="Default", key="k", text=text, reviewers=reviewers
    )


def judge(client, plan, verdict="approve", revision=1, **more):
    return client.sign_off(id=plan, verdict=verdict, revision=revision, **more).plan


def test_a_plan_is_approved_only_when_all_who_were_asked_have_approved(me, team):
    sent = submit(team, ["lead", "member"])
    assert awaited(team) == ["lead", "member"]

    assert verdict_on(judge(team.lead, sent.id, note="Mind the cost.")) is None
    assert team.bot.wait(after=sent.cursor, timeout=0).sign_offs == ()
    assert awaited(team) == ["member"]

    plan = judge(team.member, sent.id)
    assert verdict_on(plan).verdict == "approve"
    assert team.bot.wait(after=sent.cursor, timeout=0).sign_offs
    assert [(each.login, each.sign_off.note) for each in plan.reviewers] == [
        ("lead", "Mind the cost."),
        ("member", ""),
    ]
    assert awaited(team) == []


def test_members_cannot_approve_a_plan_without_an_owner(team):
    plan = submit(team, ["member"]).id
    assert verdict_on(judge(team.member, plan)) is None
    assert awaited(team) == ["user", "lead"]
    assert verdict_on(judge(team.lead, plan)).verdict == "approve"


def test_one_reviewer_sends_it_back_and_no_other_approval_overrules_that(team):
    plan = submit(team, ["lead", "member"]).id
    judge(team.member, plan, "revise")
    approval = team.lead.sign_off(id=plan, verdict="approve", revision=1)
    assert (verdict_on(approval.plan).verdict, approval.awaited) == ("revise", ("member",))


def test_the_next_round_asks_the_same_people_afresh(team):
    plan = submit(team, ["lead", "member"]).id
    judge(team.lead, plan)
    submit(team, text=f"{PLAN}\nMore.\n")
    assert awaited(team) == ["lead", "member"]
    assert verdict_on(judge(team.member, plan, revision=2)) is None


def test_only_an_owner_drops_a_reviewer_and_that_approves_nothing(team):
    plan = submit(team, ["lead", "member"]).id
    judge(team.lead, plan)
    for dropper in (team.member, team.lead.as_service("Claude")):
        assert len(dropper.request_review(id=plan, reviewers=[]).plan.reviewers) == 2
    assert verdict_on(team.lead.request_review(id=plan, reviewers=["lead"]).plan) is None
    with pytest.raises(Forbidden, match="asked to review"):
        judge(team.member, plan)
    assert verdict_on(judge(team.lead, plan))


def test_a_reviewer_who_loses_their_role_is_not_waited_for(me, team):
    plan = submit(team, ["lead", "member"]).id
    judge(team.lead, plan)
    me.set_role(project="Default", id="member", role="Watchers")
    assert awaited(team) == ["user", "lead"]
    assert verdict_on(judge(team.lead, plan))


def test_asking_someone_new_reopens_an_approved_plan(team):
    plan = submit(team).id
    judge(team.lead, plan)
    assert verdict_on(team.lead.request_review(id=plan, reviewers=["member"]).plan) is None
    assert verdict_on(judge(team.member, plan))


@pytest.mark.parametrize("login", ["watcher", "bot", "outsider", "nobody"])
def test_only_owners_and_members_can_be_asked(me, team, login):
    with pytest.raises(Invalid, match=f"{login} is not"):
        submit(team, [login])
    assert [plan.title for plan in me.list_plans().plans] == ["Readme"]


def test_two_peoples_agents_may_use_the_same_key(team):
    assert submit(team).id != team.bot.submit(project="Default", key="k", text=PLAN).id


def test_a_partial_approval_stays_partial_through_an_export(me, team):
    judge(team.lead, submit(team, ["lead", "member"]).id, note="Fine.")
    copy = me.import_project(
        export=me.export_project(project="Default"), mode="copy"
    ).report.project.id
    assert [plan.sign_off for plan in me.list_plans(project=copy).plans] == [None, None]
    assert [each.sign_off.partial for each in me.decisions(project=copy).sign_offs] == [True]
