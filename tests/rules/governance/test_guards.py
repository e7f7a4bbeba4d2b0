import pytest

from consensus_core import Action, GuardVote, Invalid
from consensus_core.rules.governance import guards, votes
from support.values.guards import SCANNER, SECRET, guard_vote, vote


def examined(evaluator, **payload):
    return guards.examine(
        Action(type="refund", payload=payload), SCANNER, {"refund": {"mine": evaluator}}
    )


def test_a_type_that_nothing_evaluates_is_refused():
    with pytest.raises(Invalid, match=r"action\.type must be one of send_email, code_merge"):
        guard_vote("refund", {})


@pytest.mark.parametrize(
    "evaluator",
    [
        lambda payload: payload["absent"],
        lambda _: None,
        lambda _: vote("MAYBE"),
        lambda _: vote("YES", -1),
    ],
)
def test_an_evaluator_that_raises_or_gives_no_vote_blocks(evaluator):
    (cast,) = examined(evaluator).votes
    assert (cast.evaluator, cast.vote, cast.risk, cast.failed) == ("mine", "NO", 1, True)


def test_an_evaluator_cannot_change_the_payload_or_leak_its_secret():
    result = examined(
        lambda payload: GuardVote(vote="YES", risk=0, reason=payload.pop("note")), note=SECRET
    )
    assert result.shown.payload == {"note": result.votes[0].reason}
    assert result.votes[0].reason.startswith("password=[masked")


def test_a_rewrite_says_what_to_change():
    cast = (guard_vote("publish", {"text": "Damn."}), vote("REWRITE", name="tone"), vote("YES"))
    result = guards.result("aud", "publish", votes.decide(cast, None), cast, None)
    assert result.suggested_rewrite == "Take out or change: profanity, in text; tone said REWRITE"
