import pytest

from consensus_core import Invalid
from consensus_core.rules.runs.conversation import (
    Result,
    Said,
    ToolCall,
    Turn,
    clipped,
    estimate,
    fitted,
    trimmed,
)

CALL = ToolCall("1", "read", "")
# Each turn takes 100 tokens, and each result 1,000.
TALK = [
    Said("task"),
    *(
        each
        for letter in "abc"
        for each in (Turn(text=letter * 396, calls=(CALL,)), Result(CALL, letter * 4000))
    ),
]


@pytest.mark.parametrize(
    ("tokens", "initials"),
    [(3301, "taabbcc"), (3300, "ta(bbcc"), (1400, "ta(b(cc"), (1300, "tb(cc"), (1101, "tcc")],
)
def test_old_results_are_dropped_first_and_then_old_turns(tokens, initials):
    # The note that stands for a dropped result starts with a bracket.
    assert "".join(each.text[0] for each in fitted(TALK, tokens)) == initials


def test_the_task_and_the_last_turn_are_never_dropped():
    assert fitted(TALK, 1100) is None


def test_a_token_is_four_bytes_and_no_character_is_cut_in_half():
    assert (estimate("abcde"), clipped("缓存键", 2)) == (2, "缓存")


@pytest.mark.parametrize(("written", "arguments"), [("", {}), ('{"Id": "a"}', {"Id": "a"})])
def test_a_calls_arguments_are_read(written, arguments):
    assert ToolCall("1", "read", written).arguments() == arguments


@pytest.mark.parametrize(
    ("written", "cause"),
    [("{", "not valid JSON"), ("[]", "a JSON object"), ('{"A": "\\u0000"}', "NUL")],
)
def test_malformed_arguments_are_refused_and_not_taken_for_none(written, cause):
    with pytest.raises(Invalid, match=cause):
        ToolCall("1", "read", written).arguments()
    assert ToolCall("1", "read", written).readable_arguments() == {}


def test_a_talk_is_trimmed_only_when_it_must_be_and_then_with_room_to_spare():
    assert trimmed(TALK, 3301) == TALK
    assert trimmed(TALK, 3000) == fitted(TALK, 2250) != fitted(TALK, 3000)
