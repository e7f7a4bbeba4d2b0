"""A plan's stage says "Approved" or "Built" only when that is so."""

from consensus_core import Edit
from consensus_core.rules.plans import stages
from support.builds import DEVIATING, Shop


def standing(me, plan):
    """Give a plan's label, which must be the same wherever the plan is shown."""
    (listed,) = (each for each in me.list_plans().plans if each.id == plan)
    (node,) = (each for each in me.list_projects().projects[0].items if each.id == plan)
    (label,) = {stages.label(each) for each in (listed, node, me.read_plan(id=plan).plan)}
    return label.text


def test_a_plan_goes_from_review_to_built_and_back(me, agent):
    def submit(text):
        return agent.submit(project="Default", key="k", text=text).id

    plan = submit("Ship on Friday.")
    assert standing(me, plan) == "In review"
    me.sign_off(id=plan, verdict="revise", revision=1)
    assert standing(me, plan) == "Sent back"
    agent.record_go_ahead(id=submit("Ship on Monday."))
    assert standing(me, plan) == "Went ahead without approval"
    assert me.sign_off(id=plan, verdict="approve", revision=2).plan.stage == "approved"

    of_old_text = agent.report_build(id=plan, revision=1).id
    me.accept(id=plan, thread=of_old_text)
    assert standing(me, plan) == "Approved"
    log = agent.report_build(id=plan, revision=2).id
    assert standing(me, plan) == "Building"
    assert me.accept(id=plan, thread=log).plan.stage == "built"
    assert (standing(me, plan), me.read_plan(id=plan).plan.state) == ("Built", "Draft")
    me.reply(id=plan, thread=log, text="It crashes.")
    assert standing(me, plan) == "Building"

    me.accept(id=plan, thread=log)
    me.write_text(id=plan, edits=[Edit("Monday", "Tuesday")], revision=2)
    assert standing(me, plan) == "Changed since approval"
    me.sign_off(id=plan, verdict="approve", revision=3)
    assert standing(me, plan) == "Approved"


def test_a_build_is_not_built_while_a_flag_is_open(me, repo):
    shop = Shop(me, repo)
    built = shop.report(Commits=shop.commit(DEVIATING))
    me.accept(id=shop.plan, thread=built.id)
    assert standing(me, shop.plan) == "Build has open flags"
    for flag in built.flags:
        me.dismiss_flag(id=shop.plan, flag=flag.key, reason="It is fine.")
    assert standing(me, shop.plan) == "Built"


def test_a_projects_state_never_passes_for_a_stage(me, plan):
    me.update_project(project="Default", states=["Draft", "Blocked", "approved"])
    me.thread(id=plan, text='Not a log: "build":{"revision":1}')
    for state, label in (("Blocked", "Blocked"), ("approved", "Draft")):
        me.set_state(id=plan, state=state)
        assert standing(me, plan) == label
    me.request_review(id=plan)
    assert standing(me, plan) == "In review"
    readme = me.list_projects().projects[0].context.id
    assert stages.label(me.read_plan(id=readme).plan) is None
