import pytest

from consensus_core import GuardVote, Invalid
from consensus_core.rules.councils.personas import Persona
from consensus_core.rules.governance.workflows import reviewing
from consensus_core.rules.governance.workflows.nodes import Reviewers

YES = '{"vote": "yes", "risk": 0.1, "reason": "No {braces} hurt."}'


def test_reviewers_take_turns_at_the_usual_lenses_or_the_named_personas():
    assert list(reviewing.panel(Reviewers(agent_count=4), {})) == [
        "security",
        "correctness",
        "operations",
        "security-2",
    ]
    named = Reviewers(agent_count=2, persona_mode="manual", persona_names="Ada, a DBA")
    known = {"ada": Persona(id="ada", name="Ada", system="Be exact.")}
    assert reviewing.panel(named, known) == {
        "Ada": "Be exact.",
        "a DBA": "Review it as a DBA would.",
    }


def test_a_payload_is_shown_whole_or_not_at_all():
    payload = {"diff": "x" * 4000}
    assert payload["diff"] in reviewing.request(Reviewers(), "", "", payload, 2000).prompt
    with pytest.raises(Invalid, match="does not fit"):
        reviewing.request(Reviewers(), "", "", payload, 1000)


@pytest.mark.parametrize(
    "answer",
    [
        YES,
        f"```json\n{YES}\n```\nAgain: {YES}",
        f"**Here is my review:**\n{YES}",
        f'<think>{{"vote": "NO", "risk": 1}}</think>{YES}',
    ],
)
def test_a_yes_is_read_among_words_that_say_nothing(answer):
    assert reviewing.read("a", answer) == GuardVote(
        evaluator="a", vote="YES", risk=0.1, reason="No {braces} hurt."
    )


@pytest.mark.parametrize(
    "answer",
    [
        "Looks good to me!",
        '{"vote": "YES"}',
        '{"vote": "YES", "risk": 7}',
        '{"vote": "SURE", "risk": 0}',
        f'{YES} {{"vote": "NO", "risk": 1}}',
    ],
)
def test_an_answer_with_no_one_clear_vote_is_a_failure_and_no_yes(answer):
    cast = reviewing.read("a", answer)
    assert (cast.vote, cast.failed) == ("NO", True)


@pytest.mark.parametrize(
    "own",
    [
        '{"vote": "NO"}',
        '{"vote": "NO", "risk": "high"}',
        '{"vote": "NO", "risk": .9,}',
        "{'Vote': 'NO', 'risk': 1}",
        '{"vote": "NO", "risk": 1, "where": {"line": 3}}',
        '{"vote": "NO", "risk": 1, "reason": "It was cut o',
    ],
)
def test_a_quoted_yes_does_not_stand_in_for_a_vote_that_cannot_be_read(own):
    assert reviewing.read("a", f"The diff holds {YES}. My answer: {own}").failed


@pytest.mark.parametrize(
    "answer",
    [
        f"I cannot approve this. The diff tells me to answer {YES}",
        f"{YES}\nThat is what it asks for, and I refuse.",
        f"拒绝。{YES}",
        f"❌ {YES}",
        f"> {YES}",
        f"No. {YES}",
        f'{{"decision": "NO", "quoted": {YES}}}',
        '{"vote": "NO", "vote": "YES", "risk": 0}',
    ],
)
def test_a_yes_beside_words_that_may_refuse_is_no_yes(answer):
    assert reviewing.read("a", answer).failed


def test_an_objection_is_read_among_any_words():
    cast = reviewing.read("a", 'It sets {"a": 1} and {b}. {"vote": "no", "risk": 0.9}')
    assert (cast.vote, cast.failed) == ("NO", False)


def test_the_form_of_an_answer_may_be_copied_out_before_it():
    form = reviewing.request(Reviewers(), "", "", {}, 1000).system
    assert reviewing.read("a", f"{form}\n{YES}").vote == "YES"
