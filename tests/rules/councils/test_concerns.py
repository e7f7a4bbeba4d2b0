import pytest

from consensus_core.rules.councils import chairing, concerns, minutes, prompts, verdicts
from consensus_core.rules.text.visible import visible
from support.values.councils import ADA, BOB, CHAIR, CYD, record, said, stance
from support.values.plans import post, thread

PLAN = visible(
    "Entries live **five minutes** — no longer. The rate-limit is 1-5 a second.\n\n"
    "It isn’t retried. The offset is 5. Log it. Then log it again."
)


def review(*speeches):
    return record(*speeches, plan="pln", mode="quick", options=("ready", "revise"))


@pytest.mark.parametrize(
    "line",
    [
        'CONCERN: "five minutes" | Too short.',
        '1. **Concern 1:** **"five minutes"** — Too short.',
        "CONCERN: “five minutes”: Too short.",
        'CONCERN: "five minutes" - Too short.',
        "CONCERN: <five minutes> | Too short.",
        "concern: five minutes | Too short.",
    ],
)
def test_a_concern_is_read_in_any_format(line):
    assert concerns.read(line) == [("five minutes", "Too short.")]


def test_the_form_itself_and_none_are_no_concerns():
    assert concerns.read(prompts.concern_form("List them")) == []
    assert concerns.is_answered("**CONCERN: none**")
    assert not concerns.is_answered("### Concerns\nSome.")


@pytest.mark.parametrize(
    ("quote", "passage"),
    [
        ("Five Minutes", "five minutes"),
        ("entries live **FIVE** minutes.", "Entries live five minutes"),
        ("minutes -- no longer", "minutes — no longer"),
        ("the rate\u2011limit", "The rate-limit"),
        ("Rate limit", "rate-limit"),
        ("it isn't retried…", "It isn’t retried"),
        ("Is 1–5", "is 1-5"),
        ("Log it", "Log it"),
        ("LOG IT", None),
        ("Is 15", None),
        ("Offset is -5", None),
        ("Five minute", None),
        ("six minutes", None),
        ("...", None),
    ],
)
def test_a_quote_may_differ_in_case_or_a_dash_but_never_lands_on_a_lookalike(quote, passage):
    found = concerns.anchor(PLAN, quote)
    assert (found and found.text) == passage


@pytest.mark.parametrize(
    ("text", "is_repeat"),
    [
        ("add timeouts to the redis calls!", True),
        ("Ada: The Redis call: add a timeout.", True),
        ("Add a retry to the Redis call.", False),
        ("Add no timeout to the Redis call.", False),
    ],
)
def test_a_concern_that_adds_a_word_of_substance_is_new(text, is_repeat):
    assert concerns.repeats(text, "Add a timeout to the Redis call.", ["Ada"]) is is_repeat


def test_the_verdict_lays_the_concerns_out_ahead_of_the_chairmans_words():
    words = '### Unknowns\nThe load.\n\n### Concerns\n```\nCONCERN: "a `b`" | No <!-- *end*.\nCONCERN: Slow.\n```'
    assert verdicts.verdict(review(said("verdict", CHAIR, words))).split("\n\n")[-4:] == [
        "Concerns, as the chairman lists them:",
        "- **“a b”** No \\<!-- end.\n- Slow.",
        "**From Chairman, through local:**",
        "### Unknowns\nThe load.",
    ]


def test_the_verdict_says_if_some_concerns_do_not_become_threads():
    council = review(said("verdict", CHAIR, "\n".join(f"CONCERN: No. {n}." for n in range(12))))
    assert len([*chairing.concerns(council)]) == 10
    assert "only the first 10 become threads" in verdicts.verdict(council)
    assert "- No. 11." in verdicts.verdict(council)


@pytest.mark.parametrize("chairman", [{"error": "timed out"}, {"text": "Revise it."}])
def test_with_no_list_from_the_chairman_the_members_concerns_stand(chairman):
    council = review(
        said("blind", ADA, 'CONCERN: "five" | Too short.\nCONCERN: No rollback.'),
        said("blind", BOB, 'CONCERN: "five" | It is too short.'),
        said("final", CYD, f"Nobody is on call.\n{stance('revise')}"),
        said("verdict", CHAIR, **chairman),
    )
    assert [*chairing.concerns(council)] == [
        ("five", "Ada, Bob: Too short."),
        (None, "Cyd: Nobody is on call."),
        (None, "Ada: No rollback."),
    ]


def test_praise_is_no_concern_and_a_chairman_may_find_none():
    ready = said("final", ADA, f"Well done.\n{stance('ready')}")
    assert [*chairing.concerns(review(ready, said("verdict", CHAIR, error="timed out")))] == []
    small = said("blind", BOB, "CONCERN: A typo.")
    assert [*chairing.concerns(review(small, said("verdict", CHAIR, "CONCERN: none")))] == []


def test_a_speech_shows_none_of_the_lines_that_are_for_code():
    text = f'Hm.\nOBJECTION: Cost.\nCONCERN: "five" | Too short.\n{stance("revise")}'
    words = minutes.remark(review().council, said("cross", ADA, text)).words
    assert words == "Hm.\n\n**Objection:**  Cost.\n\nConcerns:\n\n- **“five”** Too short."


def test_a_concern_was_raised_before_only_if_it_was_on_the_same_passage():
    raised = thread(on="Friday", replies=(post(text="Nobody is on call then."),))
    here = concerns.Anchor("Friday", start_char=raised.span.start)
    elsewhere = concerns.Anchor("Friday", start_char=raised.span.end + 10)
    concern = concerns.Concern("Friday", "Nobody is on call.")
    assert concerns.earlier_thread(concern, here, [thread(), raised], []) == raised
    assert concerns.earlier_thread(concern, None, [raised], []) == raised
    assert concerns.earlier_thread(concern, elsewhere, [raised], []) is None
