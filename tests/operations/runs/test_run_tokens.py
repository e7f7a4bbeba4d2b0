"""What a run's token may do, and who may press and see a run."""

import json

import httpx
import pytest

import consensus_core
from consensus_core import ConsensusError, Credentials, Forbidden, registry
from support.commands import until
from support.runs import ended, program

READS = {
    "me", "instructions", "list_projects", "find_project", "list_plans", "read_plan", "list_threads",
    "list_revisions", "read_revision", "diff", "waiting", "search", "decisions",
    "read_set", "read_build", "check_build", "why",
}  # fmt: skip
NOT_TOOLS = {
    "me",
    "instructions",
    "list_projects",
    "find_project",
    "read_build",
    "check_build",
    "why",
}
WRITES = {
    "thread",
    "reply",
    "reanchor",
    "apply",
    "write_text",
    "set_state",
    "create_plan",
    "claim_change",
    "report_build",
}


@pytest.fixture
def hold(me, tmp_path):
    """Press a task whose program waits, and give a client with the run's token."""
    file = tmp_path / "token"
    source = f"token = os.environ['CONSENSUS_TOKEN']; print(token, PACKAGE); open({str(file)!r}, 'w').write(token)"
    me.create_llm(**program(f"{source}; wait_for({str(tmp_path / 'go')!r})"))

    def press(presser, task, plan):
        run = presser.start_run(task=task, plan=plan, text="Why?").id
        client = me.acting_as(Credentials(token=until(lambda: file.exists() and file.read_text())))
        client.run = run
        return client

    return press


def is_admitted(client, name):
    try:
        client.call(name, {})
    except ConsensusError as refusal:
        return "this run may not" not in refusal.message
    return True


@pytest.mark.parametrize(
    ("task", "allowed"),
    [
        ("explain", READS),
        ("critique", READS | {"thread"}),
        ("answer", READS | WRITES),
        ("work", READS | WRITES),
    ],
)
def test_even_the_owners_run_calls_only_what_is_open_to_it(me, plan, hold, task, allowed):
    run = hold(me, task, plan)
    assert {name for name in registry.operations() if is_admitted(run, name)} == allowed
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    headers = {"Authorization": f"Bearer {run.credentials.token}"}
    answer = httpx.post(f"{me.url}/api/mcp", json=listing, headers=headers, trust_env=False)
    tools = {tool["name"] for tool in answer.json()["result"]["tools"]}
    assert tools == allowed - NOT_TOOLS
    with pytest.raises(Forbidden):
        run.events()


def test_a_run_stays_in_its_project_and_under_its_byline(me, plan, thread, hold, tmp_path):
    other = me.create_project(name="Other").id
    foreign = me.create_plan(title="Zebra", text="five", project=other).id
    me.thread(id=foreign, text="Zebra?")
    run = hold(me, "answer", plan)

    seen = [run.list_projects(), run.list_plans(), run.waiting(), run.search(text="five"), run.me()]
    assert other not in json.dumps(consensus_core.to_wire(seen))
    for call in (
        lambda: run.read_plan(id=foreign),
        lambda: run.create_plan(title="A", project=other),
        lambda: run.create_plan(title="A", parent=foreign),
        lambda: run.reply(id=plan, thread=thread, text="Agreed.", resolve=True),
    ):
        with pytest.raises(Forbidden):
            call()
    said = run.as_service("someone-else").reply(id=plan, thread=thread, text="Yes.")
    assert said.thread.replies[-1].speaker == "agent by user"
    (tmp_path / "go").touch()
    record = ended(me, run.run)
    assert record.output.startswith("[secret]")
    assert run.credentials.token not in json.dumps(consensus_core.to_wire(record))


def test_a_program_cannot_write_the_mask_over_a_secret_in_a_plan(me, plan, hold):
    run = hold(me, "answer", plan)
    with pytest.raises(consensus_core.Invalid, match="a secret that you were not shown"):
        run.write_text(id=plan, text="The key is [secret].", revision=1)
    assert me.write_text(id=plan, text="Write [secret] for a key.", revision=1).revision == 2


def test_a_run_has_no_more_rights_than_its_presser(me, team, plan, hold):
    run = hold(team.member, "work", plan)
    with pytest.raises(Forbidden, match="for Owners"):
        run.set_state(id=plan, state="Working")
    me.set_role(project="Default", id="member", role=None)
    with pytest.raises(Forbidden, match="no role"):
        run.read_plan(id=plan)


def test_a_run_shows_only_to_those_who_read_its_project(me, team, plan, hold):
    other = me.create_project(name="Other").id
    me.set_role(project=other, id="outsider", role="Members")
    cursor = me.waiting().cursor
    hold(me, "answer", plan)

    queued = team.outsider.start_run(task="explain", project=other, text="Why?").run

    assert (queued.behind.task, queued.behind.plan) == ("Answer", None)
    (llm,) = team.outsider.list_llms().llms
    assert (llm.running, llm.command, team.outsider.list_runs(llm="agent").running) == (
        None,
        None,
        None,
    )
    assert [run.id for run in team.outsider.list_runs().runs] == [queued.id]
    with team.outsider.events(cursor) as events:
        assert next(event.run for event in events if event.kind == "run") == queued.id
