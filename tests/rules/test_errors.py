import pytest

from consensus_core.rules import errors


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (400, errors.Invalid),
        (401, errors.Unauthorized),
        (403, errors.Forbidden),
        (404, errors.NotFound),
        (409, errors.Conflict),
        (413, errors.TooLarge),
        (429, errors.TooMany),
        (503, errors.Unavailable),
        (502, errors.ConsensusError),
    ],
)
def test_a_refusal_is_the_same_on_both_sides_of_the_wire(status, kind):
    rebuilt = errors.ConsensusError.from_wire(status, kind("no", last_reply="rep").to_wire())
    assert (type(rebuilt), rebuilt.message, rebuilt.extra) == (kind, "no", {"LastReply": "rep"})


def test_a_list_of_problems_names_the_first_and_counts_the_rest():
    refusal = errors.Invalid.listing([f"fault {n}" for n in range(60)], "bad file")
    assert refusal.message == "bad file: fault 0 (and 59 more)"
    assert len(refusal.extra["Problems"]) == 50
