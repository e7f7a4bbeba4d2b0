"""What the governance screens say, in states that the tour does not reach."""

import re

import pytest
from markupsafe import Markup

from consensus_web import create_app
from support.governance import assign, guard, hold, making, node, vote, workflow

CODE = re.compile(
    r"\b[a-z]{3}-\w{3}-\w{3}-\w{3}\b|\w_\w|\b[a-z]+[A-Z]\w*|\b(?:YES|NO|REWRITE|BLOCK|ALLOW)\b"
)


@pytest.fixture
def html(me):
    client = create_app(me).test_client()

    def get(path):
        response = client.get(path.replace("&amp;", "&"))
        assert response.status_code == 200
        return response.text

    return get


def words(page):
    """Give what a screen says, but for stored records and JSON that its reader wrote."""
    main = page.partition("<main")[2].partition(">")[2]
    return Markup(re.sub(r"(?s)<(pre|textarea)\b.*?</\1>", "", main).replace("<", " <")).striptags()


def link(page, text):
    return re.search(rf'href="([^"#]+)[^"]*">{text}', page)[1]


def test_no_id_or_code_is_on_any_screen(me, html):
    project, agent = me.list_projects().projects[0].id, me.as_service("Claude")
    me.agent_register(id="bot", name="Bot", kind="internal", scopes=["code_merge"])
    assign(me, approvers=["user"])
    hold(agent, board=project)
    hold(agent, "r2")
    vote(me, "rewrite", "user", run="r2")
    hold(agent, "r2")
    guard(agent, "deployment", {"ci_passed": False})
    guard(me.as_agent("bot"), "support_reply", {})
    arbiter = {"type": "TRUSTED_ARBITER", "trustedArbiterAgentId": "judge"}
    job = me.consensus_post_job(title="Name it", consensus_policy=arbiter).id
    agent.consensus_submit(job_id=job, summary="Larder")
    flow = me.workflow_create(name="Review", definition={}, template_id="plan_review").id
    plan = me.create_plan(title="Cache", text="password=" + "tr0ub4dor33").id
    run = me.workflow_run(workflow_id=flow, input={"plan": plan}).id
    me.cron_register(workflow_id=flow, cron_expression="@yearly", input={"plan": plan})
    paths = [
        "/", "/boards", "/audit", f"/workflows/{flow}", f"/records/{job}", f"/records/{run}",
        *(f"/board?id={each.id}" for each in me.board_list().boards),
        *(f"/records/{row.audit_id}" for row in me.audit_summary().rows),
    ]  # fmt: skip
    assert CODE.search(plan)
    found = {path: CODE.findall(words(html(path))) for path in paths}
    assert {path: codes for path, codes in found.items() if codes} == {}


def test_a_board_starts_with_its_policy_and_lists_each_action_once_as_it_ended(me, html):
    for run, reply in (("a", "yes"), ("b", "no"), ("c", None)):
        hold(me, run)
        hold(me, run)
        if reply:
            vote(me, reply, run=run)
            hold(me, run)
    page = html("/board?id=b")
    assert re.findall(r'class="chip \w*">([^<]+)', page.partition('id="decisions"')[2]) == [
        "Waits for an answer",
        "Blocked",
        "Approved",
    ]
    assert page.index('id="policy"') < page.index('id="decisions"')


def test_long_lists_say_so_and_go_on(me, html):
    for number in range(35):
        guard(me, "deployment", {"service": "checkout" if number else "search", "env": "prod"})
    for number in range(11):
        me.consensus_post_job(board_id="b", title=f"Job {number}")
    seen, page = [], html("/board?id=b")
    assert "Job 0" not in page
    assert "Job 0" in html(link(page, "Show more jobs"))
    while True:
        seen += re.findall(r' id="(aud-[^"]+)"', page)
        if "Older decisions" not in page:
            break
        page = html(link(page, "Older decisions"))
    assert seen == [row.audit_id for row in me.audit_summary().rows]
    first = html("/audit")
    pages = first, html(link(first, "Older events"))
    assert [each.count(' id="evt-') for each in pages] == [100, 16]
    assert "search bound for production" in html("/audit?query=PRODUCTION+search")
    assert "checkout" not in words(html("/audit?query=production+search"))


def test_a_job_shows_its_tally_quorum_and_expiry_and_why_it_has_no_winner(me, html):
    job = me.consensus_post_job(
        title="T", consensus_policy={"type": "MAJORITY_VOTE", "quorum": 2}
    ).id
    me.consensus_submit(job_id=job, agent_id="ada")
    me.consensus_vote(job_id=job, score=3, agent_id="bob")
    short = words(html(f"/records/{job}"))
    for fact in ("1 of the 2 votes that it needs", "Score 3 from 1 vote", "It expires"):
        assert fact in short
    me.consensus_vote(job_id=job, score=1, agent_id="cy")
    enough = words(html(f"/records/{job}"))
    assert ["Resolve" in each for each in (short, enough)] == [False, True]
    assert "Would win now Score 4 from 2 votes" in enough


def test_a_run_says_why_it_stopped(me, html):
    steps = [node("check", "guard", guardType="deployment"), node("ask", "hitl")]
    flow = workflow(me, *steps, making(requireGuardPass=True) | {"label": "Ship"})
    blocked = me.workflow_run(workflow_id=flow, input={"ci_passed": False}).id
    refused, cancelled = (me.workflow_run(workflow_id=flow, input={"env": "prod"}).id for _ in "ab")
    vote(me, "no", run=refused)
    me.workflow_cancel(run_id=cancelled)
    me.workflow_delete(workflow_id=flow)
    for run, sentence in {
        blocked: "The run stopped without doing “Ship”. Found failing checks.",
        refused: "The run stopped without doing “Ship”. It was not approved.",
        cancelled: "Its run was stopped before it was decided",
    }.items():
        said = words(html(f"/records/{run}"))
        assert (sentence in said, "Time ran out" in said) == (True, False)
    assert "A deleted workflow" in html("/board?id=b")
