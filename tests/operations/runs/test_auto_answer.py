"""A project that answers new questions and comments with no button pressed."""

import json
import re
from datetime import timedelta

import pytest

import consensus_core
from consensus_core import Forbidden, Invalid
from consensus_core.rules.plans.sets import SubmittedFile
from consensus_core.runtime import factory
from support import PLAN, teams
from support.commands import run as command
from support.commands import until
from support.providers import USAGE, Refusal, Reply, calls
from support.runs import ended, program, results

ADDRESS = "http://127.0.0.1:3500"
# A run asks twice: for its replies, and for its report.
RUN_TOKENS = 2 * sum(USAGE)


def answering(request):
    """Be a model that replies to each thread in its package."""
    package = request["messages"][0]["content"]
    if request["messages"][-1]["role"] == "tool":
        return "Replied."
    plan = re.search(r"\(Id (pln-\S+)\)", package)[1]
    threads = re.findall(r"### Thread (\S+):", package)
    return calls(*(("reply", {"Id": plan, "Thread": each, "Text": "Speed."}) for each in threads))


def switch_on(me, provider, **more):
    provider.otherwise = answering
    return me.set_auto_answer(project="Default", llm="model", **more)


def status(me):
    return me.read_auto_answer(project="Default")


def settled(me):
    """Wait until nothing is pending or running, and give the runs, oldest first."""
    until(lambda: not status(me).pending and not me.list_runs(live=True).runs)
    return [ended(me, run.id) for run in me.list_runs().runs[::-1]]


def speakers(me, plan):
    return [[reply.speaker for reply in each.replies] for each in me.read_plan(id=plan).threads]


@pytest.fixture
def later(monkeypatch):
    """Moves the clock of whatever is opened afterwards."""
    shift, now = [timedelta()], factory._now  # noqa: SLF001
    monkeypatch.setattr(factory, "_now", lambda: now() + shift[0])
    return lambda **span: shift.__setitem__(0, shift[0] + timedelta(**span))


def test_it_is_off_at_first_and_then_answers_each_new_post_of_a_person(me, model, plan, team):
    assert (status(me).llm, status(me).by) == (None, None)
    me.thread(id=plan, text="From before.")
    assert switch_on(team.lead, model).by == "lead"
    me.as_service("Claude").thread(id=plan, text="An agent's.")
    team.bot.thread(id=plan, text="A program's.")
    me.thread(id=plan, text="Settled at once.", resolve=True)
    assert settled(me) == []

    asked = team.member.thread(id=plan, text="Why five?", question=True).id
    settled(me)
    team.member.reply(id=plan, thread=asked, text="And ten?")
    runs = settled(me)
    assert speakers(me, plan) == [
        ["user"], ["Claude by user"], ["bot"], ["user"], ["member", "model by lead"] * 2,
    ]  # fmt: skip
    assert [(run.task.name, run.status, run.note) for run in runs] == [
        ("Answer by itself", "done", None)
    ] * 2
    assert status(me).spent == sum(run.usage.prompt + run.usage.answer for run in runs) > 0

    me.set_auto_answer(project="Default", llm=None)
    me.reply(id=plan, thread=asked, text="Thanks.")
    assert (len(settled(me)), status(me).spent) == (2, 2 * RUN_TOKENS)


def test_it_only_replies_and_suggests_and_only_once_where_it_was_asked(me, model, plan):
    agents = me.as_service("Claude").thread(id=plan, text="An agent's.").id
    agreed = me.thread(id=plan, text="Agreed.", resolve=True).id
    switch_on(me, model)
    edits = [{"Old": "five minutes", "New": "ten minutes"}]

    def overreach(request):
        own = {"Id": plan, "Thread": re.search(r"### Thread (\S+):", str(request))[1], "Text": "A"}
        return calls(
            ("write_text", {"Id": plan, "Text": "Gone", "Revision": 1}),
            ("apply", {"Id": plan, "Thread": agreed, "Outcome": "Done"}),
            ("thread", {"Id": plan, "Text": "More", "Anchor": "five minutes"}),
            ("reply", own | {"Thread": agents}),
            ("reply", own | {"Thread": agreed}),
            ("reply", own | {"Resolve": True}),
            ("reply", own | {"Edits": edits}),
            ("reply", own),
        )

    model.will(overreach)
    thread = me.thread(id=plan, text="Too short.", anchor="five minutes").id
    (run,) = settled(me)
    assert [each.startswith("Error") for each in results(run)] == [True] * 6 + [False, True]
    assert speakers(me, plan) == [["Claude by user"], ["user"], ["user", "model by user"]]
    assert me.read_plan(id=plan).text == PLAN
    me.accept(id=plan, thread=thread)
    assert "ten minutes" in me.read_plan(id=plan).text
    with pytest.raises(Invalid, match="no such task"):
        me.start_run(task=run.task.id, plan=plan)


def test_a_programs_token_is_held_to_the_same_and_its_cost_is_estimated(me, plan):
    source = """
thread = api("GET", f"/plans/{PLAN}/threads")["Threads"][0]["Id"]
try:
    api("POST", f"/plans/{PLAN}/threads", Text="More", Anchor="five minutes")
except urllib.error.HTTPError as refusal:
    print(refusal.code)
api("POST", f"/plans/{PLAN}/threads/{thread}/replies", Text="Speed.")
"""
    me.create_llm(**program(source))
    me.set_auto_answer(project="Default", llm="agent")
    me.thread(id=plan, text="Why?")
    (run,) = settled(me)
    assert (run.answer, speakers(me, plan)) == ("403", [["user", "agent by user"]])
    assert status(me).spent >= len(run.prompt) // 4 > 0


def test_a_post_made_during_a_run_gets_the_next_run_and_a_failure_is_not_repeated(me, model, plan):
    switch_on(me, model)

    def overtaken(request):
        thread = me.read_plan(id=plan).threads[0].id
        me.reply(id=plan, thread=thread, text="I mean: why not ten?")
        return answering(request)

    model.will(overtaken)
    me.thread(id=plan, text="Why?")
    first, second = settled(me)
    assert ("moved on" in results(first)[0], "why not ten" in second.prompt) == (True, True)
    assert speakers(me, plan) == [["user", "user", "model by user"]]

    model.will(Refusal(401, "bad key"))
    me.thread(id=plan, text="And this?")
    assert [run.status for run in settled(me)] == ["done", "done", "failed"]


def test_it_leaves_a_plan_or_a_set_to_its_own_agent_while_that_listens(later, provider):
    with consensus_core.open() as me:
        me.create_llm(**provider.connection())
        switch_on(me, provider)
        agent = me.as_service("Claude")
        plan = agent.submit(project="Default", key="k", text=PLAN).id
        files = [SubmittedFile(path=name, text=PLAN) for name in ("a.md", "b.md")]
        lead = agent.submit_set(project="Default", key="set", title="Set", files=files).id
        file = me.read_plan(id=lead).plan.files[-1].id

        def listen(*plans):
            for each in plans:
                agent.wait(after=agent.waiting().cursor, plan=each, timeout=0.05)

        me.thread(id=plan, text="Before it listens, and before a server runs.")
        listen(plan, lead)
        for each in (plan, file):
            me.thread(id=each, text="While it listens.")
        me.serve_at(ADDRESS)
        assert settled(me) == []

        later(minutes=1)
        me.thread(id=file, text="Once it has gone.")
        settled(me)
        provider.will(lambda request: listen(plan) or answering(request))
        me.thread(id=plan, text="It comes back during the run.")
        assert "is listening now" in results(settled(me)[1])[0]
        assert speakers(me, plan) == [["user"]] * 3
        assert speakers(me, file) == [["user"], ["user", "model by user"]]


def test_each_post_is_answered_once_by_two_servers_and_after_a_restart(database, provider):
    with consensus_core.open(database) as me:
        me.create_llm(**provider.connection())
        switch_on(me, provider)
        plans = [me.create_plan(title=f"Plan {n}", text=PLAN).id for n in range(3)]
        me.thread(id=plans[0], text="While no server runs.")
    for _ in range(2):
        with consensus_core.open(database) as one, consensus_core.open(database) as two:
            for server in (one, two):
                server.serve_at(ADDRESS)
            for server in (one, two):
                for plan in plans:
                    server.thread(id=plan, text="Why?")
            runs = settled(one)
            threads = [each for plan in plans for each in speakers(two, plan)]
    assert threads == [["user", "model by user"]] * 13
    assert sum(run.prompt.count("### Thread") for run in runs) == 13


def test_it_stops_at_the_budget_says_so_and_goes_on_the_next_day(later, provider):
    with consensus_core.home() as me:
        team, plan = teams.gather(me), me.create_plan(title="Cache", text=PLAN).id
        me.create_llm(**provider.connection())
        me.serve_at(ADDRESS)
        switch_on(me, provider, daily_tokens=RUN_TOKENS)
        me.thread(id=plan, text="First?")
        me.delete_run(id=settled(me)[0].id)
        me.set_auto_answer(project="Default", llm=None)
        switch_on(me, provider)
        me.thread(id=plan, text="Second?")
        said = f"Default has stopped answering by itself: today's budget of {RUN_TOKENS} tokens"
        assert team.member.waiting().auto_answer_pauses[0].sentence.startswith(said)
        assert said in command("waiting", "--all").stderr
        assert (status(me).pending, len(provider.requests)) == (1, 2)
        assert team.outsider.waiting().auto_answer_pauses == ()

        later(days=1)
        switch_on(me, provider)
        assert len(settled(me)) == 1
        assert speakers(me, plan) == [["user", "model by user"]] * 2

        # A model that goes round in circles is stopped as soon as the budget is spent.
        switch_on(me, provider, daily_tokens=2 * RUN_TOKENS)
        provider.otherwise = calls(read_plan={"Id": plan})
        me.thread(id=plan, text="Third?")
        run = settled(me)[-1]
        assert (run.status, run.error) == ("stopped", "the project's daily budget is spent")
        assert (run.rounds, status(me).spent) == (2, 2 * RUN_TOKENS)

        me.thread(id=plan, text="This one waits too long.")
        later(days=3)
        switch_on(me, provider)
        assert len(settled(me)) == 2


def test_it_says_when_its_owner_or_its_connection_is_gone(me, model, plan, team):
    switch_on(team.lead, model)
    me.set_role(project="Default", id="lead", role="Members")
    me.thread(id=plan, text="Why?")
    assert "no longer an Owner" in status(me).pause.sentence
    me.delete_llm(id="model")
    assert ("connection was deleted" in status(me).pause.sentence, model.requests) == (True, [])
    off = me.set_auto_answer(project="Default", llm=None)
    assert (off.pending, off.pause) == (0, None)


def test_a_stopped_run_is_charged_once(me, model, plan):
    switch_on(me, model)
    model.will(calls(read_plan={"Id": plan}), Reply("Hm", trouble="stall"))
    me.thread(id=plan, text="Why?")
    model.stalled.wait()
    until(lambda: me.list_runs().runs[0].usage)
    me.stop_run(id=me.list_runs().runs[0].id)
    assert (settled(me)[0].status, status(me).spent) == ("stopped", sum(USAGE))


def test_only_an_owner_in_person_switches_it_on_with_a_real_connection_and_budget(me, model):
    with pytest.raises(Forbidden, match="for people only"):
        switch_on(me.as_service("Claude"), model)
    with pytest.raises(Invalid, match="no such connection"):
        me.set_auto_answer(project="Default", llm="none")
    with pytest.raises(Invalid, match="DailyTokens must be from 1"):
        switch_on(me, model, daily_tokens=0)
    assert status(me).llm is None


def test_no_import_or_folder_switches_it_on_or_is_answered(me, model, plan, thread, folder):
    llm = switch_on(me, model).llm
    me.save_project(project="Default")
    export = me.call("export_project", {"Project": "Default"})
    assert llm not in json.dumps(export)
    on = {"Llm": llm, "AutoAnswer": {"Llm": llm}, "DailyTokens": 9}
    export["Project"] |= on
    file = folder / ".consensus/project.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | on))
    for bring_in in (
        lambda other: other.call("import_project", {"Export": export}),
        lambda other: other.create_project(path=str(folder)),
    ):
        with consensus_core.open() as other:
            other.create_llm(**model.connection())
            switch_on(other, model)
            other.update_project(project="Default", name="Here")
            bring_in(other)
            found = [other.read_auto_answer(project=p.id) for p in other.list_projects().projects]
            assert [(bool(each.llm), each.pending) for each in found] == [(True, 0), (False, 0)]
