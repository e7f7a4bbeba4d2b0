"""Each mode, against a provider on loopback."""

import re
from collections import Counter

import pytest
from flask import request

import consensus_core
from consensus_core import Conflict, Invalid
from consensus_core.answers import GroupSettings, Member, Research
from consensus_core.rules.councils.personas import PANELS, SHIPPED
from consensus_core.rules.text.visible import visible
from support import servers
from support.commands import until
from support.councils import asked, members, prompts, stance
from support.providers import KINDS, Refusal, Reply
from support.runs import program

QUESTION = "Should we keep it?"
TRIAD = ["ada", "feynman", "taleb"]
PHASES = {
    "panel": {"blind": 3},
    "council": {"restate": 3, "blind": 3, "cross": 3, "check": 2, "final": 3},
    "quick": {"blind": 3, "final": 3},
    "duo": {"blind": 2, "cross": 2, "final": 2},
}
MODES = pytest.mark.parametrize("mode", PHASES)


def convene(me, mode="quick", **given):
    given = {"members": TRIAD[: 2 if mode == "duo" else 3], **given}
    return me.run_consensus(question=QUESTION, mode=mode, **given).run


@MODES
def test_a_mode_takes_its_rounds_within_the_calls_that_it_stated(me, model, mode):
    stated = me.preview_consensus(
        question=QUESTION, mode=mode, members=TRIAD[: 2 if mode == "duo" else 3]
    )
    assert model.requests == []

    run = convene(me, mode)

    assert Counter(each.phase for each in run.speeches) == PHASES[mode] | {"verdict": 1}
    assert stated.calls.least <= len(model.requests) <= stated.calls.most
    assert (run.status, run.calls, run.tokens, run.notes) == (
        "done",
        stated.calls,
        18 * len(model.requests),
        (),
    )
    assert (run.vote and run.vote.carried) == ("yes" if mode in ("council", "quick") else None)
    assert run.verdict.index("The load.") < run.verdict.index("Go on.")


@MODES
@pytest.mark.parametrize(
    "trouble",
    [Reply("Well", trouble="stall"), Refusal(500), b"\xff garbage", " "],
    ids=["timeout", "500", "garbage", "blank"],
)
def test_a_member_that_fails_is_named_and_abstains(me, model, mode, trouble):
    model.otherwise = members(ada_blind=trouble)

    run = convene(
        me, mode, settings=GroupSettings(timeout=2 if isinstance(trouble, Reply) else None)
    )

    assert run.status == ("failed" if mode == "duo" else "done")
    assert "Ada Lovelace failed" in (run.verdict or run.error)
    assert "ada" not in dict(prompts(model, "cross", "check", "final"))
    if run.vote:
        assert (run.vote.total, run.vote.ballots[0].label, run.vote.options[0].weight) == (
            3,
            None,
            2,
        )


@MODES
def test_after_a_kill_it_goes_on_and_repeats_no_finished_call(home, provider, mode):
    provider.otherwise = members(feynman_blind=Reply("Well", trouble="stall"))
    with servers.in_process(home) as server, consensus_core.connect(server.url) as me:
        me.create_llm(**provider.connection())
        plan = me.create_plan(title="Cache", text="Keep it.").id
        thread = me.thread(id=plan, text="Why?").id
        run = convene(me, mode, wait=0, plan=plan, thread=thread).id
        blind = lambda: sum(s.phase == "blind" for s in me.read_consensus_run(id=run).run.speeches)  # noqa: E731
        until(lambda: blind() == PHASES[mode]["blind"] - 1 and provider.stalled.is_set())
        server.kill()
    provider.otherwise = members()
    with consensus_core.home() as me:
        assert me.read_consensus_run(id=run, wait=120).run.status == "done"
        assert len(me.read_plan(id=plan).threads[0].replies) == 2
    calls = Counter(asked(each)[:2] for each in provider.requests)
    assert [call for call, count in calls.items() if count > 1] == [("feynman", "blind")]


@pytest.mark.parametrize(
    ("mode", "unnamed"),
    [
        ("council", ("restate", "blind", "cross", "check")),
        ("quick", ("blind", "final")),
        ("panel", ("blind",)),
        ("duo", ("blind",)),
    ],
)
def test_no_blind_or_anonymous_prompt_reveals_who_wrote_what(me, provider, mode, unnamed):
    seats = {
        "ada": ("Ada Lovelace", "qwen3:8b"),
        "sun-tzu": ("Sun Tzu", "org/mistral-large"),
        "taleb": ("Taleb", "gemma"),
    }
    seats = dict(list(seats.items())[: 2 if mode == "duo" else 3])
    for who, (_, model) in seats.items():
        me.create_llm(**provider.connection(name=f"via-{who}", model=model))

    def signed(body):
        who, phase, _ = asked(body)
        name, model = seats.get(who, ("", ""))
        signature = f"As {name}, I, {name.split(' ')[-1].upper()} ({model}; via-{who}; _{name.lower()}_), said in {phase}"
        return f"{signature}\n{stance(f'{name} way')}"

    provider.otherwise = signed
    run = convene(me, mode, members=[f"{who}@via-{who}" for who in seats])

    telling = "ada|lovelace|sun|tzu|taleb|qwen|mistral|gemma|via-"
    for _, prompt in prompts(provider, *unnamed):
        assert re.findall(telling, prompt, re.IGNORECASE) == []
        for letters in (re.findall(r"### Member (\w)", part) for part in prompt.split("\n## ")):
            assert letters == sorted(letters)
    assert not any("said in blind" in prompt for _, prompt in prompts(provider, "blind"))
    assert all(seat.name in prompts(provider, "verdict")[0][1] for seat in run.members)


def test_the_letters_are_shuffled_afresh(me, model):
    orders = {
        "".join(seat.letter for seat in me.preview_consensus(question="A", group="classic").members)
        for _ in range(3)
    }
    assert len(orders) == 3
    assert all(sorted(order) == [*"ABCDEFGHIJKLMNOPQR"] for order in orders)


@pytest.mark.parametrize(("count", "heard"), [(4, [0, 1, 2, 3]), (5, [0] * 5)])
def test_a_few_cross_examine_in_turn_and_more_at_once(me, model, count, heard):
    convene(me, "council", members=PANELS["classic"][:count])
    assert [prompt.count("My cross") for _, prompt in prompts(model, "cross")] == heard


def test_the_checks_send_back_conformity(me, model):
    stale = f"Is it so?\nNEW: nothing\n[empirical] [empirical] (empirical)\n{stance('yes')}"
    model.otherwise = members(
        {"taleb": stance("yes", "low")},
        socrates_restate="Bananas ripen quickly.",
        socrates_blind=f"Is it so?\n{stance('yes')}",
        socrates_cross=stale,
        ada_blind=stance("no"),
        ada_cross=f"NEW: latency\n{stance('yes')}",
    )

    run = convene(me, "council", members=["socrates", "ada", "taleb"])

    wanted = [
        "Too few objections",
        "added nothing",
        "Name your error",
        "for the opposite",
        "asked that before",
    ]
    sent = {who: [w for w in wanted if w in prompt] for who, prompt in prompts(model, "check")}
    assert sent == {
        "socrates": [wanted[n] for n in (0, 1, 3, 4)],
        "ada": [wanted[2]],
        "taleb": [wanted[3]],
    }
    assert run.notes == (
        "Ada Lovelace changed its position, and named no error of its own.",
        "Socrates's restatement has little in common with the question.",
        "3 of the 3 tagged claims are of one kind: empirical.",
    )
    assert [(b.blind, b.label, b.moved) for b in run.vote.ballots][:2] == [
        ("yes", "yes", False),
        ("no", "yes", True),
    ]


def test_an_unreadable_vote_is_asked_for_once_more_and_then_abstains(me, model):
    model.otherwise = members(ada_final="Yes!", feynman_final="Yes!", feynman_repeat="Yes, I said.")
    run = convene(me)
    assert sorted(who for who, _ in prompts(model, "repeat")) == ["ada", "feynman"]
    assert [each.label for each in run.vote.ballots] == ["yes", None, "yes"]
    assert "Feynman abstains: its vote could not be read, twice." in run.verdict


@pytest.mark.parametrize(
    "chairman", ["All agree: yes, with no objection.\n<!--", "```\nSTANCE: yes", Refusal(500)]
)
def test_the_chairman_cannot_hide_a_split_or_a_dealbreaker(me, model, chairman):
    objects = f"It loses <!-- data.\n{stance('no', dealbreaker='yes')}"
    model.otherwise = members(
        {"feynman": stance("yes", "med")}, taleb_final=objects, verdict=chairman
    )

    run = convene(me, settings=GroupSettings(seat="ada"))

    read = visible(run.verdict).text
    assert read.startswith("The council is split. Yes has 2.25; no has 1; 2.33 of 3.5 was needed.")
    assert "A dealbreaker for Taleb: It loses <!-- data." in read
    assert ("The chairman gave no verdict" in read) == isinstance(chairman, Refusal)


@pytest.mark.parametrize("kind", [*KINDS, "command"])
def test_one_connection_of_any_kind_is_enough(me, provider, kind):
    provider.otherwise = members()
    me.create_llm(
        **(program(f"print({stance('yes')!r})") if kind == "command" else provider.connection(kind))
    )
    inline = [
        Member(system="Think like a pessimist", model="other"),
        Member(name="Hope", system="optimist"),
    ]
    run = convene(me, members=inline)
    assert (run.vote.carried, [each.name for each in run.members]) == ("yes", ["other", "Hope"])
    sent = {(asked(each)[0], each["model"]) for each in provider.requests}
    assert sent == (
        set()
        if kind == "command"
        else {("pessimist", "other"), ("optimist", "m"), ("chairman", "m")}
    )


def test_the_panel_the_seat_and_the_connections_are_chosen_before_anyone_speaks(me, model):
    for name in ("second", "third"):
        me.create_llm(**model.connection(name=name))

    def seated(question, **given):
        found = me.preview_consensus(question=question, **given)
        return [(s.persona, s.weight, s.provider) for s in (*found.members, found.chairman)]

    assert [s[:2] for s in seated("What is the risk of an irreversible outage?")][:2] == [
        ("taleb", 1.5),
        ("sun-tzu", 1),
    ]
    assert {s[1] for s in seated("Is the risk worth the cost?", members=["taleb", "munger"])} == {1}
    spread = seated(
        "Why?", mode="duo", settings=GroupSettings(providers=("model", "second", "third"))
    )
    assert spread == [("socrates", 1, "model"), ("feynman", 1, "second"), (None, 1, "third")]
    assert (len(SHIPPED), len(PANELS)) == (18, 22)
    assert {each for panel in PANELS.values() for each in panel} == {each.id for each in SHIPPED}


def test_it_keeps_to_its_budget_and_can_be_stopped(me, model):
    assert (convene(me, settings=GroupSettings(token_budget=100)).error, model.requests) == (
        "the token budget was spent",
        [],
    )
    convene(me, settings=GroupSettings(token_budget=3000))
    assert 400 <= model.requests[0]["max_tokens"] < 1000
    model.otherwise = Reply("Well", trouble="stall")
    run = convene(me, wait=0)
    model.stalled.wait()
    with pytest.raises(Conflict, match="stop it first"):
        me.delete_consensus_run(id=run.id)
    stopped = me.read_consensus_run(id=me.stop_consensus_run(id=run.id).stopped).run
    assert (stopped.status, stopped.verdict, stopped.vote) == ("stopped", None, None)
    me.delete_consensus_run(id=run.id)
    assert len(me.list_consensus_runs().runs) == 2


def test_a_member_researches_the_project_and_cites_it(me, model):
    notes = me.create_plan(
        title="Notes", kind="document", text="Unrelated.\n\nThe cache holds 4 GB."
    ).id
    me.create_plan(
        title="Foreign", text="Our cache is private.", project=me.create_project(name="Other").id
    )
    cites = lambda prompt: f"See {re.search(r'.src-.{6}', prompt)[0]}.\n{stance('yes')}"  # noqa: E731
    model.otherwise = members(ada_blind=cites)
    reader = Member(id="ada", research=Research(enabled=True, loops=2))

    run = convene(me, members=[reader, "taleb"], project="Default")

    first = dict(prompts(model, "blind"))
    assert ["4 GB" in first["ada"], "private" in first["ada"], "4 GB" in first["taleb"]] == [
        True,
        False,
        False,
    ]
    assert (len(prompts(model, "research")), len(model.requests)) == (2, run.calls.least)
    assert f"\\[1\\] [Notes](/plans/{notes})" in run.verdict


def test_research_on_the_web_needs_the_administrators_searxng(me, model):
    def results():
        if request.args["format"] != "json" or request.args["q"] != "cache":
            return "", 403
        return {
            "results": [
                {"url": "https://example.com/a", "title": "A", "content": "Caches go stale."}
            ]
        }

    model.app.get("/search")(results)
    settings = GroupSettings(research=Research(enabled=True, search_api="searxng"))
    with pytest.raises(Invalid, match="no SearXNG server is set"):
        convene(me, settings=settings)
    me.write_settings(searxng=model.url)
    model.otherwise = members(taleb_research="SEARCH: other")

    run = convene(me, settings=settings)

    assert "Caches go stale." in dict(prompts(model, "blind"))["ada"]
    assert "Ada Lovelace searched, and cites nothing." in run.notes
    assert "A search by Taleb failed: SearXNG refused; add json" in run.notes[-1]
