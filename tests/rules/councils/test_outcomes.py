import pytest

from consensus_core.rules.councils import citations, minutes, protocol, research, tally, verdicts
from support.values.councils import ADA, BOB, CHAIR, CYD, record, said, stance

SPOKE = said("verdict", CHAIR, "Go on.")


def votes(*cast):
    """Give each member's last word. None is a member that fails."""
    return [
        said("final", seat, stance(*vote.split())) if vote else said("final", seat, error="down")
        for seat, vote in zip((ADA, BOB, CYD), cast, strict=True)
    ]


@pytest.mark.parametrize(
    ("cast", "result", "tone", "sentence"),
    [
        (("A", "A", "B"), "Carried: A", "good", "The council says: A."),
        (("A low",) * 3, "Agreed, but unsure: A", "accent", "The council agrees, but is unsure: A. It has 1.5; 2 of 3 was needed."),
        (("A low", "A low", "B low"), "Split", "warning", "The council is split."),
        (("A low", "A low", "abstain"), "Split", "warning", "The council is split."),
        (("A med", "A", None), "Too few votes", "bad", "The council has too few votes. 2 of 3 members voted, for A."),
        (("abstain", "abstain", None), "Too few votes", "bad", "The council has no answer. Nobody voted."),
    ],
)  # fmt: skip
def test_a_council_is_split_only_if_its_members_differ(cast, result, tone, sentence):
    whole = record(*votes(*cast), SPOKE)
    council, vote = (
        verdicts.concluded(record(*votes(*cast), SPOKE, status="done")),
        tally.vote_of(whole),
    )
    assert (council.result, council.tone) == (result, tone)
    assert verdicts.outcome(vote).startswith(sentence)
    assert bool(vote.carried) == (tone == "good")


@pytest.mark.parametrize(
    ("mode", "chairman", "result", "tone"),
    [
        ("panel", SPOKE, "Answered", "good"),
        ("panel", said("verdict", CHAIR, error="down"), "No verdict", "bad"),
        ("quick", said("verdict", CHAIR, error="down"), "Carried: A", "bad"),
    ],
)
def test_a_council_whose_chairman_failed_never_looks_good(mode, chairman, result, tone):
    council = verdicts.concluded(record(*votes(*"AAA"), chairman, mode=mode, status="done"))
    assert (council.result, council.tone) == (result, tone)
    assert council.error == (chairman.error and "the chairman failed: down")


def test_a_first_stance_is_asked_for_again_blind_and_with_a_schema():
    firsts = [said("blind", ADA, "Redis, I think."), said("blind", BOB, stance("Tables"))]
    (ask,) = protocol.next_asks(record(*firsts, mode="quick", members=(ADA, BOB)))
    assert ("Redis, I think." in ask.prompt, "Tables" in ask.prompt) == (True, False)
    assert ask.schema(["A", "B"])["properties"]["stance"]["enum"] == ["A", "B", "abstain"]
    assert protocol.next_asks(record(mode="quick"))[0].schema(()) is None

    again = '{"stance": "Redis", "confidence": "low", "dealbreaker": false}'
    answered = record(*firsts, said("repeat", ADA, again, loop=ask.loop))
    assert (answered.stance("blind", ADA).label, answered.vote(ADA)) == ("Redis", None)
    assert ADA in record(*firsts, said("repeat", ADA, error="down", loop=ask.loop)).present


def test_a_person_reads_sources_by_number():
    first, second = (research.source(title, f"https://example.com/{title}", "") for title in "AB")
    speeches = [
        said("sources", ADA, sources=(first, second)),
        said("blind", ADA, f"See [{second.id}] and [src-00000]."),
    ]
    council = record(*speeches, said("verdict", CHAIR, f"As [{second.id}] says."), mode="panel")
    (found,), (blind,) = minutes.rounds(council.council, speeches).values()
    assert [each.id for each in found.speech.sources] == ["1", "2"]
    assert blind.words == "See [2] and [unknown source]."
    assert "\\[2\\] B: https://example.com/B" in verdicts.verdict(council)
    assert verdicts.verdict(council).endswith("As [2] says.")
    assert citations.numbered("src-00000", {}) == "src-00000"
