"""Tasks, their packages, and connections as settings."""

import attrs
import pytest

from consensus_core import Conflict, Edit, Invalid, NotFound
from consensus_core.rules.runs.conversation import estimate
from consensus_core.rules.runs.tasks import SHIPPED, TaskChanges
from support import PLAN
from support.providers import calls
from support.runs import pressed, program, results


def test_the_package_holds_the_plan_its_threads_and_what_was_decided(
    me, agent, plan, thread, model
):
    project = me.list_projects().projects[0]
    me.write_text(id=project.context.id, text="We use ```fences``` here.", revision=1)
    kept, dropped = (
        me.create_plan(title=t, kind="document", text="Body").id for t in ("Kept", "Dropped")
    )
    earlier = me.create_plan(title="Earlier", text="Use Redis.").id
    me.thread(id=earlier, text="No Redis, ever.", anchor="Redis", resolve=True)
    agent.reply(id=plan, thread=thread, edits=[Edit("five", "ten")])
    hidden = me.thread(id=plan, text="Not for the model.").id
    me.update_llm(
        id="model",
        prompts={"Session": "Be brief."},
        unchecked={"Documents": [dropped], "Threads": [hidden]},
    )

    package = me.package_run(task="answer", plan=plan, text="Ignored.")

    wanted = ["model by User", "````markdown\nWe use", f"Kept ({kept})", "No Redis, ever.", PLAN, thread, "Too short.", '"New":"ten"', "Be brief."]  # fmt: skip
    places = [package.prompt.index(text) for text in wanted]
    assert places == sorted(places)
    assert [
        text for text in ("Dropped", "Body", "Not for the", "Ignored") if text in package.prompt
    ] == []
    assert (package.tokens, package.left_out) == (estimate(package.prompt), ())
    lists = me.run_lists(project="Default", plan=plan, llm="model")
    assert ({d.id for d in lists.documents}, [t.id for t in lists.threads]) == (
        {kept, dropped},
        [thread, hidden],
    )
    assert (
        "Be long."
        in me.package_run(task="session", overrides={"Prompts": {"Session": "Be long."}}).prompt
    )
    model.will("I did nothing.")
    run = pressed(me, "answer", plan=plan)
    assert run.prompt == package.prompt == model.requests[0]["messages"][0]["content"]
    assert run.note == "1 thread still waits on it."


def test_a_package_fits_its_context_or_says_what_it_left_out(me, model):
    plan = me.create_plan(
        title="Long", text="".join(f"第{n}行 is a line.\n" for n in range(3000))
    ).id
    for number in range(30):
        me.thread(id=plan, text=f"Comment {number}. " * 40)

    package = me.package_run(task="answer", plan=plan, overrides={"Context": 12_000})

    assert package.tokens < 12_000 * 2 // 3
    text, threads = package.left_out
    first_lacking = int(text.split()[6])
    assert f"第{first_lacking - 2}行 is a line.\n```" in package.prompt
    assert f"{30 - package.prompt.count('### Thread')} of 30" in threads
    assert all(line in package.prompt for line in package.left_out)
    with pytest.raises(Invalid, match="does not fit the connection's Context"):
        me.package_run(task="answer", plan=plan, overrides={"Context": 1024})


def test_explain_remembers_your_own_conversation_until_it_is_cleared(me, team, model):
    model.will("Five minutes.", "Because of load.")
    first = pressed(me, "explain", text="How long do entries live?")
    second = pressed(me, "explain", text="Why?")
    assert (
        second.prompt.index("How long")
        < second.prompt.index("Five minutes.")
        < second.prompt.rindex("Why?")
    )
    assert (
        "Five minutes."
        not in team.member.package_run(task="explain", project="Default", text="Why?").prompt
    )
    me.delete_run(id=first.id)
    assert "Five minutes." not in me.package_run(task="explain", text="Why?").prompt


def test_critique_only_opens_threads_on_passages(me, plan, model):
    comment = {"Id": plan, "Text": "Nobody is on call."}
    anchored = comment | {"Anchor": "Friday"}
    model.will(
        calls(("thread", comment), ("thread", anchored | {"Resolve": True}), ("thread", anchored)),
        "One.",
    )
    loose, resolved, _ = results(pressed(me, "critique", plan=plan))
    assert ("on passages only" in loose, "cannot resolve" in resolved) == (True, True)
    (thread,) = me.read_plan(id=plan).threads
    assert (thread.anchor.text, thread.turn) == ("Friday", ("user",))


def test_a_task_of_ones_own_is_pressed_like_any_other(me, plan, model):
    task = me.save_task(name="Estimate cost", prompt="Guess the cost.", writes="none").task
    model.will("Two days.")
    run = pressed(me, "estimate COST", plan=plan)
    assert (task.id, run.token, "Guess the cost." in run.prompt) == (
        "estimate-cost",
        "Estimate cost run",
        True,
    )
    me.update_project(project="Default", tasks=["answer"])
    assert [each.id for each in me.list_tasks(project="Default").tasks] == ["answer"]
    with pytest.raises(Invalid, match="not enabled"):
        me.start_run(task=task.id, plan=plan)
    with pytest.raises(Invalid, match="two tasks have the Name answer"):
        me.save_task(id=task.id, name="ANSWER")
    me.delete_task(id="work")
    me.write_settings(tasks=me.list_tasks().tasks[::-1])
    assert [each.id for each in me.read_settings().settings.tasks][:3] == [
        task.id,
        "verify",
        "session",
    ]
    assert me.save_task(id="work").task in me.list_tasks().defaults


def test_a_release_brings_its_tasks_but_not_those_that_were_deleted_or_changed():
    own = attrs.evolve(SHIPPED[1], prompt="Mine.")
    stored = TaskChanges(own=(own,), removed=(SHIPPED[0].id,), order=(SHIPPED[3].id, own.id))
    assert stored.tasks == (SHIPPED[3], own, SHIPPED[2], *SHIPPED[4:])
    assert TaskChanges.giving(stored.tasks).own == (own,)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"task": "dance"}, "no such task; the tasks are answer"),
        ({"llm": "other"}, "no such connection; the connections are model"),
        ({"project": "Nowhere"}, "no such project"),
        ({"plan": "pln-none"}, "no such plan"),
        ({"plan": None}, "Answer needs a plan"),
        ({"plan": "readme"}, "that is a document"),
        ({"task": "explain"}, "Text is required"),
    ],
)
def test_a_bad_press_is_refused_by_its_cause(me, plan, model, given, cause):
    if given.get("plan") == "readme":
        given = {"plan": me.list_projects().projects[0].context.id}
    with pytest.raises(Invalid, match=cause):
        me.start_run(**{"task": "answer", "plan": plan, **given})
    assert me.list_runs().runs == ()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"kind": "gpt"}, "Kind must be one of"),
        ({"kind": "ollama"}, "Model is required"),
        ({"kind": "command"}, "Command is required"),
        ({"kind": "openai-compatible", "model": "m"}, "Url must be"),
        ({"kind": "ollama", "model": "m", "url": "http://me:pw@host"}, "no password"),
        ({"kind": "ollama", "model": "m", "url": "http://host:99999"}, "Url must be"),
        ({"name": "two words"}, "Name must be"),
        ({"name": "MODEL"}, "another connection has the Name"),
        ({"key": "two\nlines"}, "Key must be"),
        ({"key_env": "sk-abc"}, "not the key itself"),
        ({"timeout": 0}, "Timeout must be from 1"),
        ({"model": "--help"}, "Model must be"),
        ({"arguments": "'open"}, "no closing quotation"),
    ],
)
def test_a_bad_connection_is_refused_by_its_cause(me, model, given, cause):
    with pytest.raises(Invalid, match=cause):
        me.create_llm(**given)
    assert len(me.list_llms().llms) == 1


def test_connections_take_their_kinds_defaults_speak_and_can_be_deleted(me, plan, thread):
    claude, ollama = (
        me.create_llm().llm,
        me.create_llm(kind="ollama", model="qwen3/8b", key="abc").llm,
    )
    assert (claude.name, claude.command, ollama.name) == ("claude-cli", "claude", "ollama-qwen3-8b")
    assert me.read_plan(id=plan).threads[0].turn == (claude.speaker, ollama.speaker)
    changed = me.update_llm(id=ollama.id, kind="anthropic", model="m").llm
    assert (changed.url, changed.key_set) == ("https://api.anthropic.com/v1", False)
    me.update_project(project="Default", llm=ollama.name)
    assert me.package_run(task="answer", plan=plan).speaker == ollama.speaker
    me.write_settings(llms=[{"Id": claude.id, "Model": "opus"}, {"Kind": "codex-cli"}])
    assert [(c.name, c.model) for c in me.list_llms().llms] == [
        ("claude-cli", "opus"),
        ("codex-cli", ""),
    ]
    assert me.list_projects().projects[0].llm is None
    with pytest.raises(Invalid, match="Llm is required"):
        me.package_run(task="answer", plan=plan)
    with pytest.raises(NotFound):
        me.delete_llm(id=ollama.id)


def test_a_programs_end_is_recorded(me, plan):
    me.create_llm(**program("sys.stdout.buffer.write(b'caf\\xe9\\0'); sys.exit('no login')"))
    run = pressed(me, "answer", plan=plan)
    assert (run.status, run.exit, run.output) == ("failed", 1, "caf\ufffd\ufffd\n\nno login")
    assert run.error == "the program ended with code 1: no login"
    me.update_llm(id="agent", command="no-such-program")
    assert "cannot start no-such-program" in pressed(me, "answer", plan=plan).error
    assert "not a program on the server's PATH" in me.check_saved_llm(id="agent").error
    me.archive_item(id=plan)
    with pytest.raises(Conflict, match="archived"):
        me.start_run(task="answer", plan=plan)
