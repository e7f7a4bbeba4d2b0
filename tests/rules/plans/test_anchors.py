import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus_core import Anchor, Invalid
from consensus_core.rules.plans.anchors import Found, carry, matches, place
from consensus_core.rules.text.alignment import align
from consensus_core.rules.text.visible import Span, visible
from support.values.texts import marked, unmarked


def follow(old, new):
    """Carry the passage marked in `old`, and mark it in the visible text of `new`."""
    (before, span), after = unmarked(old), visible(new)
    return marked(after.text, carry(align(before, after), Anchor.at(before, span), span))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "Keep «the logs» a week.",
            "First.\n\nKeep the logs a week.",
            "First. Keep «the logs» a week.",
        ),
        ("- «Add a queue»", "- Add a queue (bounded)", "«Add a queue» (bounded)"),
        (
            "We «poll the server each minute» now.",
            "We poll the server each hour now.",
            "We «poll the server each hour» now.",
        ),
        (
            "Mend the «recieve» path today.",
            "Mend the receive path today.",
            "Mend the «receive» path today.",
        ),
        (
            "«Back up nightly.»\n\nTest restores.",
            "Test restores.\n\nBack up nightly.",
            "Test restores. «Back up nightly.»",
        ),
        ("up up «up»", "up up up", "up up «up»"),
        (
            "缓存«保留五分钟的时间»然后过期。",
            "缓存保留十分钟的时间然后过期。",
            "缓存«保留十分钟的时间»然后过期。",
        ),
        ("Use «plain words» here.", "Use **plain** [words](x) here.", "Use «plain words» here."),
        ("The web tier «logs errors». The worker logs errors.", "The worker logs errors.", None),
        ("MySQL for reads, «MySQL» for writes", "MySQL for reads, Spanner for writes", None),
        ("# A\n\n«None.»\n\n# B\n\nNone.", "# A\n\n# B\n\nNone.", None),
        ("Intro.\n\n«Delete all the old rows.»", "Intro.\n\nWrite a migration guide.", None),
    ],
)
def test_an_anchor_stays_on_its_words_or_detaches(old, new, expected):
    assert follow(old, new) == expected


@pytest.mark.parametrize(("lead", "fence"), [("- ", ""), ("", ""), ("", "```\n")])
def test_an_anchor_keeps_its_own_line_among_repeats(lead, fence):
    lines = [f"{lead}try again\n"] * 300
    old = [*lines[:200], f"{lead}«try again»\n", *lines[201:]]
    new = [*lines[:100], f"{lead}something new\n", *lines[100:]]
    found = follow(*(fence + "".join(each) + fence for each in (old, new)))
    assert found.partition("«")[0].count("try again") == 200


@pytest.mark.parametrize("quote", ["Set ttl to “60”", "Set **ttl** to “60”", 'Set  `ttl`\nto "60"'])
def test_marks_spacing_and_curly_quotes_in_a_quote_are_forgiven(quote):
    document = visible("Then: Set **ttl** to “60” now.")
    assert marked(document.text, place(document, quote)) == "Then: «Set ttl to “60”» now."


def test_context_chooses_among_repeats():
    document = visible("Read the file. Write the file.")
    assert place(document, Anchor("the file", prefix="Write ")).start == 21
    with pytest.raises(Invalid, match="more than one place") as refusal:
        place(document, "the file")
    assert [each["StartChar"] for each in refusal.value.extra["Candidates"]] == [5, 21]


def test_a_miss_shows_the_nearest_passage():
    with pytest.raises(Invalid, match="not found") as refusal:
        place(
            visible("Logs go to stderr.\n\nEntries live for five minutes."),
            "Entries live for six minutes",
        )
    assert refusal.value.extra["Nearest"][0]["Text"].startswith("Entries live for five")


texts = st.lists(
    st.sampled_from(["a ", "bb ", "cat ", "設", "🚀", ". ", "\n\n", "\n- ", "\n# ", "`"]),
    max_size=40,
).map("".join)


@given(texts, texts, st.data())
def test_a_carried_anchor_is_always_a_real_passage_and_never_moves_in_the_same_text(old, new, data):
    before, after = visible(f"x {old}"), visible(new)
    edges = [i for i, character in enumerate(before.text) if character != " "]
    start, last = sorted(data.draw(st.tuples(*[st.sampled_from(edges)] * 2)))
    span = Span(start, last + 1)
    anchor = Anchor.at(before, span)
    assert carry(align(before, before), anchor, span) == span
    for known in (span, None):
        if moved := carry(align(before, after), anchor, known):
            words = after.text[moved.start : moved.end]
            assert 0 <= moved.start < moved.end <= len(after.text)
            assert words == words.strip()


def test_a_candidates_position_chooses_among_repeats_with_the_same_context():
    document = visible("go go go")
    assert place(document, Anchor("go", start_char=3)) == (3, 5)
    assert place(document, Anchor("go", suffix=" go go", start_char=3)) == (0, 2)


def test_a_quote_means_the_whole_word_before_a_part_of_one():
    assert place(visible("It is unlikely, or likely."), "likely") == (19, 25)


def test_context_that_is_partly_wrong_still_chooses_if_it_clearly_leads():
    document = visible("First we carefully read the file. Later they write the file.")
    assert place(document, Anchor("the file", prefix="You carefully read ")).start == 24


@pytest.mark.parametrize("quote", [" ", "**"])
def test_a_quote_with_no_words_matches_nothing(quote):
    assert matches(visible("Some words."), Anchor(quote)) == []


def test_offsets_are_given_in_utf16_and_in_code_points():
    document = visible("🚀 Go now")
    assert Found.at(document, place(document, "Go")) == Found(
        start=3, end=5, start_char=2, end_char=4
    )


@pytest.mark.parametrize(
    ("meanwhile", "new", "expected"),
    [
        ("Other.", "Entries live for five minutes in all.", "Entries live for «five minutes» in all."),
        ("Other.", "Builds take five minutes each.", None),
        ("Entries live for five minutes in all.", "Entries live for five minutes in all.\n\nMore.", None),
    ],
)  # fmt: skip
def test_a_detached_anchor_attaches_only_when_its_words_return_in_context(meanwhile, new, expected):
    anchor = Anchor.at(*unmarked("Entries live for «five minutes» in all."))
    span = carry(align(visible(meanwhile), visible(new)), anchor, None)
    assert marked(visible(new).text, span) == expected
