"""Councils on plans and threads, groups, and every way to ask for one."""

import json

import httpx
import pytest

import consensus_core
from consensus_core import Conflict, Forbidden, Invalid
from consensus_core.answers import GroupSettings
from consensus_mcp import create_server
from consensus_web import create_app
from support import servers
from support.commands import run
from support.councils import VERDICT, members, prompts, stance
from support.providers import KEY, Reply

QUICK = {"question": "Keep it?", "mode": "quick", "members": ["ada", "taleb"]}


@pytest.fixture
def http(me):
    with (
        servers.in_thread(create_app(me)) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as client,
    ):
        yield client


def test_on_a_thread_the_verdict_is_a_reply_that_resolves_nothing(database, provider):
    provider.otherwise = members(verdict=f"{VERDICT} {KEY}")
    with consensus_core.open(database) as me:
        me.create_llm(**provider.connection())
        plan = me.create_plan(title="Cache", text="Entries live five minutes. Ship on Friday.").id
        thread = me.thread(id=plan, text="Too short.", anchor="five minutes").id

        council = me.run_consensus(plan=plan, thread=thread, mode="quick").run

        (after,) = me.read_plan(id=plan).threads
        assert [each.id for each in me.list_consensus_runs(plan=plan).runs] == [council.id]
    assert all(
        text in prompts(provider, "blind")[0][1]
        for text in ("on Friday", "```\nfive minutes\n```", "Too short.")
    )
    assert (after.replies[-1].speaker, after.replies[-1].text) == (
        "Council by user",
        council.verdict,
    )
    assert (after.state, after.waiting_on_me, KEY in council.verdict) == ("contested", True, False)


def test_on_a_plan_each_concern_becomes_a_thread(me, plan, model):
    concerns = [
        'CONCERN: "five minutes" | Too short.',
        "- **Concern:** “Ship on Friday” | Nobody is on call.",
        'CONCERN: "not in the plan" | Made up.',
    ]
    objects = f"It loses data.\n{stance('revise', dealbreaker='yes')}"
    model.otherwise = members(
        {"ada": stance("ready")}, taleb_final=objects, verdict="\n".join(concerns)
    )

    council = me.run_consensus(plan=plan, mode="quick", members=["ada", "taleb"]).run

    threads = me.read_plan(id=plan).threads
    assert [(each.anchor and each.anchor.text, each.replies[0].text) for each in threads] == [
        ("five minutes", "Too short."),
        ("Ship on Friday", "Nobody is on call."),
        (None, "On “not in the plan”: Made up."),
        (None, "A dealbreaker for Taleb: It loses data."),
    ]
    assert council.posted == tuple(each.id for each in threads)


def test_a_verdict_that_can_no_longer_be_posted_is_kept(me, team, plan, thread, model):
    me.update_user(id="member", councils=True)
    model.otherwise = members(verdict=Reply(VERDICT, trouble="stall"))
    council = team.member.run_consensus(**QUICK, plan=plan, thread=thread, wait=0).id
    model.stalled.wait()
    me.set_role(project="Default", id="member", role="Watchers")
    model.let_go.set()
    ended = team.member.read_consensus_run(id=council, wait=60).run
    assert (ended.status, ended.error) == (
        "done",
        "the verdict could not be posted: a Watcher reads only",
    )
    assert "Go on." in ended.verdict


def test_a_council_with_no_project_is_its_conveners_alone(me, team, model):
    me.update_user(id="outsider", councils=True)
    cursor = me.waiting().cursor
    own = team.outsider.run_consensus(**QUICK).id
    shared = me.run_consensus(**QUICK, project="Default").id
    for client, seen in ((team.outsider, [own]), (team.member, [shared]), (me, [shared, own])):
        assert [each.id for each in client.list_consensus_runs().runs] == seen
        with client.events(cursor) as events:
            assert next(event.council for event in events if event.council) == seen[-1]
    with pytest.raises(Forbidden):
        team.member.read_consensus_run(id=own)
    with pytest.raises(Forbidden, match="no role"):
        team.outsider.run_consensus(**QUICK, project=me.list_projects().projects[0].id)


def test_groups_are_kept_at_both_addresses_in_the_contracts_spelling(http, model):
    persona = {"name": "On call", "system": "Think of the night shift", "topics": ["Keep"]}
    assert http.post("/api/consensus/personas", json=persona).json()["persona"]["id"] == "on-call"
    inline = {"provider": "openai-compatible", "model": "big", "system": "optimist"}
    chatbot = {
        "kind": "chatbot",
        "id": "on-call",
        "research": {"enabled": False, "loops": 2, "searchApi": "project"},
    }
    made = http.post(
        "/db/consensus_groups",
        json={"name": "Ops", "members": [chatbot, inline], "chairman": "rams"},
    )
    group = made.json()["group"]
    assert (made.status_code, group["members"][0]["research"]) == (201, chatbot["research"])
    http.put(
        f"/api/consensus/groups/{group['id']}",
        json={"mode": "quick", "settings": {"tokenBudget": 50_000}},
    )

    ran = http.post("/api/consensus/run", json={"group": "ops", "question": "Keep it?"}).json()[
        "run"
    ]

    assert (ran["mode"], ran["tokenBudget"], ran["chairman"]["name"], ran["vote"]["total"]) == (
        "quick",
        50_000,
        "Rams",
        2.5,
    )
    assert http.get(f"/db/consensus_runs/{ran['id']}").json() == {"run": ran}
    assert http.delete("/api/consensus/personas/on-call").status_code == 409
    assert http.delete(f"/db/consensus_groups/{group['id']}").json() == {"deleted": group["id"]}
    assert http.get("/api/consensus/groups").json()["groups"] == []


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"question": " "}, "question is required"),
        ({"members": ["ada"]}, "members must be from 2 to 18"),
        ({"members": ["ada", "nobody"]}, "no persona has the id nobody"),
        ({"members": ["ada", "taleb@http://example.com"]}, "is not a connection of this server"),
        ({"mode": "duo", "members": ["ada", "taleb", "rams"]}, "a duo has two members"),
        ({"chairman": "ada"}, "cannot also be a member"),
        ({"group": "nope"}, "no group or panel"),
        ({"options": ["Yes", "yes."]}, "different answers"),
        ({"settings": GroupSettings(seat="rams")}, "must name a member"),
        ({"thread": "thr-1"}, "plan is required"),
        ({"question": "x" * 60_000}, "does not fit the Context"),
    ],
)
def test_a_bad_request_is_refused_by_its_cause(me, model, given, cause):
    with pytest.raises(Invalid, match=cause):
        me.run_consensus(**QUICK | given)
    assert me.list_consensus_runs().runs == ()


def test_a_shipped_persona_stays_as_it_is(me):
    with pytest.raises(Conflict, match="built-in"):
        me.save_persona(id="ada", name="Ada", system="Other.")
    with pytest.raises(Invalid, match="differ from other personas"):
        me.save_persona(name="Taleb", system="Other.")


def test_the_stream_tells_each_phase_and_speech(http, model):
    with http.stream("POST", "/api/consensus/run/stream", json=QUICK) as response:
        lines = [
            line.split(": ", 1)[1]
            for line in response.iter_lines()
            if line.startswith(("event", "data"))
        ]
    frames = [(name, json.loads(data)) for name, data in zip(lines[::2], lines[1::2], strict=True)]
    assert [name if name != "phase" else data["phase"] for name, data in frames] == [
        "convened", "blind", "speech", "speech", "final", "speech", "speech", "verdict", "speech", "done",
    ]  # fmt: skip
    assert (frames[0][1]["calls"], frames[-1][1]["vote"]["carried"]) == (
        {"least": 5, "most": 9},
        "yes",
    )
    assert http.post("/api/consensus/run/stream", json={}).status_code == 400


def test_the_mcp_tool_has_the_contracts_name(me, model):
    call = {"name": "run-consensus", "arguments": QUICK}
    server = create_server(me, tools="councils", project="Default")
    reply = server.handle({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    ran = json.loads(reply["result"]["content"][0]["text"])["run"]
    assert (ran["vote"]["carried"], ran["project"]) == ("yes", me.list_projects().projects[0].id)


def test_the_command_states_its_calls_shows_progress_and_ends_by_the_vote(me, model, tmp_path):
    model.otherwise = members(taleb_final=f"No \x1b[2J.\n{stance('no')}")
    ended = run(
        "council",
        "Keep it?",
        "--mode",
        "quick",
        "--member",
        "ada",
        "--member",
        "taleb",
        status=1,
        cwd=tmp_path,
    )
    assert (
        ended.stderr.index("5 to 9 calls")
        < ended.stderr.index("Ada Lovelace: yes")
        < ended.stderr.index("Taleb: no")
    )
    assert ("The council is split" in ended.stdout, "\x1b" in ended.stdout) == (True, False)
    assert "Keep it?" in run("councils", "list", cwd=tmp_path).stdout
