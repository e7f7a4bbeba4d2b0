import pytest

from consensus_core.rules.councils import prompts, research
from support.values.councils import ADA, BOB, CYD, QUESTION, record, said, stance

FIRST = [
    said("blind", BOB, f"As Bob, I say tables.\n{stance('SQL')}"),
    said("blind", ADA, f"Ada likes speed.\n{stance('Redis')}"),
]


def test_a_first_answer_is_blind_to_the_others():
    prompt = prompts.blind(record(said("restate", BOB, "Where to count?"), *FIRST), CYD, 400).prompt
    assert "Where to count?" in prompt
    assert "tables" not in prompt
    assert "SQL" not in prompt


@pytest.mark.parametrize(
    "ask",
    [
        prompts.cross(record(*FIRST, members=(BOB, ADA, CYD)), CYD, ()),
        prompts.final(record(*FIRST, mode="quick"), CYD),
    ],
)
def test_members_read_each_other_under_letters_and_in_their_order(ask):
    assert ask.prompt.index("Member A\n\n```\n[name] likes") < ask.prompt.index(
        "Member B\n\n```\nAs [name],"
    )
    assert "Ada" not in ask.prompt
    assert "Bob" not in ask.prompt


def test_names_are_restored_for_the_last_round_and_the_labels_so_far_are_shown():
    prompt = prompts.final(record(*FIRST), CYD).prompt
    assert "### Bob (Member B)" in prompt
    assert "Labels so far: Redis; SQL." in prompt


def test_given_options_are_the_only_labels():
    prompt = prompts.final(record(*FIRST, options=("Redis", "Files")), CYD).prompt
    assert "exactly one of: Redis; Files; abstain." in prompt


def test_a_member_sees_its_own_sources_only():
    found = research.source("Limits", "/plans/pln", "Ten a second.")
    council = record(said("sources", ADA, sources=(found,)))
    assert f"[{found.id}] Limits (/plans/pln)" in prompts.blind(council, ADA, 400).prompt
    assert found.id not in prompts.blind(council, BOB, 400).prompt


@pytest.mark.parametrize(
    ("text", "query"), [("SEARCH: redis limits", "redis limits"), ("Hm.", QUESTION)]
)
def test_a_member_searches_for_what_it_named_or_else_the_question(text, query):
    assert prompts.query(record(said("research", ADA, text)), ADA, 0) == query
