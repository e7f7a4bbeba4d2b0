import pytest

from consensus_core import Invalid
from consensus_core.rules.councils import groups, personas, seating
from consensus_core.rules.councils.groups import Group, GroupSettings, Research
from consensus_core.rules.runs import connections

KNOWN = {each.id: each for each in personas.SHIPPED}
MODELS = [
    connections.new("llm-1", {"kind": "claude-cli", "name": "claude"}),
    connections.new("llm-2", {"kind": "ollama", "name": "local", "model": "qwen3"}),
]


def seated(members, question="Well?", mode="council", secret="secret", **settings):
    listed = tuple(map(groups.member, members.split()))
    group = Group(id="grp", name="G", members=listed, mode=mode, settings=GroupSettings(**settings))
    return seating.seat(group, question, KNOWN, MODELS, MODELS[0], secret)[0]


@pytest.mark.parametrize(
    ("question", "mode", "panel"),
    [
        ("Well?", "council", "kahneman munger aurelius"),
        ("Which schema and algorithm, and how to measure?", "quick", "aristotle ada feynman"),
        ("Well?", "duo", "socrates feynman"),
        ("Launch now, or refactor?", "duo", "musashi torvalds"),
    ],
)
def test_the_panel_is_chosen_by_the_questions_keywords(question, mode, panel):
    assert seating.best_panel(question, mode) == tuple(panel.split())


@pytest.mark.parametrize(
    ("question", "options", "weights"),
    [
        ("What is the risk?", {}, [1, 1.5]),
        ("What is the algorithm's risk?", {}, [1, 1]),
        ("What is the risk?", {"seat": "Ada Lovelace"}, [1.5, 1]),
        ("What is the algorithm?", {"seat": "taleb"}, [1, 1.5]),
        ("What is the risk?", {"seat": ""}, [1, 1]),
        ("What is the risk?", {"mode": "panel"}, [1, 1]),
    ],
)
def test_the_domain_seat_is_the_one_named_or_the_only_best_fit(question, options, weights):
    assert [each.weight for each in seated("ada taleb", question, **options)] == weights


def test_connections_are_shared_out_with_opposed_personas_apart():
    members = seated("socrates taleb feynman rams@ollama", providers=("claude", "llm-2"))
    assert [each.provider for each in members] == ["claude", "local", "local", "local"]


def test_members_have_distinct_names_and_letters_that_the_secret_shuffles():
    assert [each.name for each in seated("ada ada @local")] == [
        "Ada Lovelace",
        "Ada Lovelace 2",
        "qwen3",
    ]
    orders = {"".join(each.letter for each in seated("ada rams", secret=str(n))) for n in range(9)}
    assert orders == {"AB", "BA"}


@pytest.mark.parametrize(
    ("members", "settings", "cause"),
    [
        ("ada plato", {}, "no persona has the id plato"),
        ("ada rams@gpt", {}, "choose from claude, local"),
        ("ada rams", {"seat": "taleb"}, "must name a member"),
    ],
)
def test_a_name_that_means_nobody_is_refused(members, settings, cause):
    with pytest.raises(Invalid, match=cause):
        seated(members, **settings)


@pytest.mark.parametrize(
    ("mode", "research", "calls"),
    [
        ("council", None, "9 to 15 calls"),
        ("quick", None, "5 to 9 calls"),
        ("duo", None, "7 calls"),
        ("panel", Research(enabled=False, loops=2), "3 calls"),
        ("panel", Research(enabled=True, loops=2), "7 calls"),
    ],
)
def test_the_calls_are_counted_beforehand(mode, research, calls):
    assert seating.count_calls(mode, seated("ada rams", research=research)).said == calls
