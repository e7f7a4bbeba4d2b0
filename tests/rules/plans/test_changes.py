"""Who asked for each change, through one revision or many."""

from collections import Counter

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.plans import (
    cards,
    changes,
    links,
    offers,
    placing,
    responses,
    revising,
    rounds,
    threads,
)
from consensus_core.rules.plans.anchors import place
from consensus_core.rules.plans.plans import Cause, Lines
from consensus_core.rules.text.alignment import align
from consensus_core.rules.text.block_diff import block_diff, block_edits
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.visible import Span, visible
from consensus_core.rules.text.words import WORD
from consensus_core.rules.values import recast
from support.values import caller
from support.values.plans import post
from support.values.rounds import AGENT, History

TEXT = """# Jobs

A job ends after five minutes. It is then marked failed.

1. Add the queue
2. Add the retries
3. Roll it out

| Plan | Limit | Burst |
| --- | --- | --- |
| Free | sixty | 10 |

```python
timeout = 300
retries = 3
```

Logs go to [stderr](logs.md).
"""
END = "(logs.md).\n"
COSTS = "## Costs\n\nVery little."


@pytest.fixture
def history():
    return History(TEXT)


@pytest.mark.parametrize(
    ("on", "edits", "expected"),
    [
        ("sixty", [("sixty", "600"), ("| 10", "| 99")], [("asked", "600"), ("unasked", "99")]),
        (
            "300",
            [("300", "30"), ("= 3\n", "= 0\n")],
            [("asked", "timeout = 30"), ("unasked", "retries = 0")],
        ),
        (
            "five minutes",
            [("five", "ten"), (" It is then marked failed.", "")],
            [("asked", "A job ends after ten minutes."), ("unasked", "It is then marked failed.")],
        ),
        (
            "minutes. It is",
            [("minutes.", "minutes. We log it.")],
            [("asked", "A job ends after five minutes. We log it. It is then marked failed.")],
        ),
        (
            "Add the retries",
            [("2. Add the retries\n3.", "2.")],
            [("asked", "2. Add the retries"), ("asked", "2. Roll it out")],
        ),
        (
            "Add the retries",
            [("3. Roll", "3. Drop the table\n4. Roll")],
            [("unasked", "3. Drop the table"), ("unasked", "4. Roll it out")],
        ),
        ("five minutes", [("logs.md", "evil.md")], [("unasked", "Logs go to [stderr](evil.md).")]),
        (
            "Logs go to stderr.",
            [("Logs go to [stderr](logs.md).", "Nothing is kept.\n\nOr sold.")],
            [("asked", "Nothing is kept."), ("unasked", "Or sold.")],
        ),
    ],
)
def test_only_the_commented_unit_is_asked_for(history, on, edits, expected):
    history.comment("thr", on)
    history.write(*edits)
    assert history.standings() == expected


def test_a_change_in_the_markup_says_so(history):
    history.write(("logs.md", "evil.md"), ("five", "ten"))
    assert [each.in_markup for each in history.changes()] == [False, True]


def test_a_sentence_with_an_unasked_change_stays_flagged_after_an_asked_one(history):
    history.write(("A job", "No job"))
    history.comment("thr", "five minutes")
    history.write(("five", "ten"))
    (change,) = history.changes()
    assert (change.standing, change.threads) == ("unasked", ("thr",))


def test_an_unasked_change_that_was_taken_back_is_forgotten(history):
    history.write(("A job", "No job"))
    history.write(("No job", "A job"))
    history.comment("thr", "five minutes")
    history.write(("five", "ten"))
    assert [each.standing for each in history.changes()] == ["asked"]


def test_a_moved_block_is_flagged_across_revisions(history):
    history.comment("thr", "Logs go")
    logs = "Logs go to [stderr](logs.md).\n"
    history.write((logs, ""), ("# Jobs\n", f"# Jobs\n\n{logs}"))
    history.write(("sixty", "six"), by="owner")
    assert [(c.kind, c.standing, c.beside) for c in history.changes("owner")] == [
        ("moved", "unasked", ("thr",)),
        ("changed", "own", ()),
    ]


def test_revisions_that_are_not_in_one_line_credit_nobody(history):
    history.comment("thr", "five minutes")
    history.write(("five", "ten"), parent="elsewhere")
    assert [each.standing for each in history.changes()] == ["unasked"]
    with pytest.raises(NotFound, match="cannot be linked"):
        links.locate(history.revisions, links.read_id(history.changes()[0].id)[2])


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"causes": (Cause(thread="thr", old_lines=Lines(3, 3)),)}, ["asked", "unasked"]),
        ({"thread": "thr", "causes": (Cause(thread="thr"),)}, ["claimed", "claimed"]),
        ({"thread": "thr"}, ["claimed", "claimed"]),
    ],
)
def test_a_revision_from_an_earlier_release_is_judged_by_its_lines(history, fields, expected):
    history.write(("five", "ten"), ("sixty", "six"), **fields)
    assert [each.standing for each in history.changes()] == expected


def test_a_diff_can_be_read_backwards_and_by_block(history):
    history.write((END, f"{END}\n{COSTS}\n"))
    backwards = changes.changes(history.revisions, 2, 1)
    assert [(c.kind, c.old, c.new_lines) for c in backwards] == [
        ("removed", "## Costs", None),
        ("removed", "Very little.", None),
    ]


def test_each_new_section_is_a_change_of_its_own_and_is_claimed_whole(history):
    thread = history.comment("thr")
    history.threads["thr"] = links.claim_ahead(thread, "costs", history.stamp(AGENT))
    history.write((END, f"{END}\n{COSTS}\n\n## Risks\n\nNone.\n"))
    assert history.standings() == [("claimed", COSTS), ("unasked", "## Risks\n\nNone.")]
    thread = history.threads["thr"]
    assert (thread.claims, rounds.shows_change(thread)) == ((), False)
    history.threads["thr"] = links.confirmed(
        thread, offers.made_change(thread), history.stamp(AGENT)
    )
    assert history.standings()[0][0] == "claimed"
    history.threads["thr"] = links.confirmed(thread, offers.made_change(thread), history.stamp())
    assert history.standings()[0][0] == "asked"


def test_a_claim_finds_only_its_makers_sentence(history):
    history.write(("five", "ten"), ("marked", "left"))
    history.write(("sixty", "six"), by="owner")
    assert links.search(history.revisions, "six", AGENT) is None
    found = links.search(history.revisions, "ten minutes", AGENT)
    history.threads["thr"] = links.claimed(
        history.comment("thr"), found, history.stamp(AGENT), "rep"
    )
    assert [each.standing for each in history.changes()] == ["claimed", "unasked", "unasked"]


def test_claims_ahead_are_limited(history):
    thread = attrs.evolve(history.comment("thr"), claims=(None,) * 20)
    with pytest.raises(Invalid, match="20 claims"):
        links.claim_ahead(thread, "more", history.stamp(AGENT))


def test_the_last_link_or_unlink_stands(history):
    history.write(("five", "ten"))
    history.write(("ten", "nine"))
    parts = links.locate(history.revisions, links.read_id(history.changes()[0].id)[2])
    thread, seen = history.comment("thr"), []
    for link in (True, False, True):
        thread = history.threads["thr"] = links.linked(thread, parts, history.stamp(), link=link)
        seen.append((history.changes()[0].standing, bool(offers.made_change(thread))))
    assert seen == [("asked", True), ("unasked", False), ("asked", True)]
    with pytest.raises(Invalid, match="Id of a change"):
        links.read_id("1-2")


@pytest.mark.parametrize(("by", "standing"), [("owner", "asked"), (AGENT, "claimed")])
def test_a_suggestion_is_asked_for_unless_only_its_writer_made_it(history, by, standing):
    history.comment("thr", "five", by=by, edits=[Edit("sixty", "six")])
    accepted = responses.to_accepted(history.draft(("sixty", "six")), history.threads["thr"], AGENT)
    history.write(("sixty", "six"))
    assert ([each.standing for each in history.changes()], bool(accepted.claimed)) == (
        [standing],
        by == AGENT,
    )


@pytest.mark.parametrize(("on", "exceeds", "shown"), [("five", True, 1), (None, False, 2)])
def test_an_apply_shows_its_own_part_or_on_the_whole_plan_all(history, on, exceeds, shown):
    new = history.draft(("five", "ten"), ("sixty", "six"))
    response = responses.to_applied(new, history.comment("thr", on), AGENT)
    assert (response.exceeds, sum(each.op == "added" for each in response.words)) == (
        exceeds,
        shown,
    )


@pytest.mark.parametrize(
    ("on", "edit", "lands_on"),
    [
        ("five minutes", ("five minutes", "one hour"), "one hour"),
        ("marked failed", ("marked failed.", "retried.\n\nOr not."), "retried"),
        ("after five minutes", (" after five minutes", ""), None),
        ("It is then marked failed.", (" It is then marked failed.", ""), None),
    ],
)
def test_a_thread_moves_with_its_answer_and_returns_with_a_restore(history, on, edit, lands_on):
    history.comment("thr", on)
    history.write(edit)
    thread = history.threads["thr"]
    assert (thread.found and thread.anchor.text, rounds.shows_change(thread)) == (lands_on, True)
    history.write((history.text, TEXT), by="owner", restores=True)
    thread = history.threads["thr"]
    assert (thread.found and thread.anchor.text, rounds.shows_change(thread)) == (on, False)


def test_a_thread_from_an_earlier_release_returns_to_its_first_words(history):
    history.comment("thr", "five minutes")
    history.write(("five minutes", "one hour"))
    history.threads["thr"] = attrs.evolve(history.threads["thr"], former=())
    history.write(("one hour", "five minutes"), by="owner")
    assert history.threads["thr"].anchor.text == "five minutes"


def test_a_suggestion_is_on_offer_again_when_the_change_for_it_is_undone(history):
    history.comment("thr", "five minutes", edits=[Edit("five", "ten")])
    history.write(("five", "nine"))
    assert offers.suggestion(history.threads["thr"]) is None
    history.write(("nine", "five"), by="owner")
    thread = threads.reply(history.threads["thr"], post(text="fine", at=900))
    assert (offers.suggestion(thread).edits, offers.made_change(thread)) == (
        (Edit("five", "ten"),),
        None,
    )


@pytest.mark.parametrize(
    ("edit", "current", "is_made"),
    [
        (Edit("five", "ten"), "Keep ten old entries.", True),
        (Edit("five", "ten"), "Keep six old entries.", False),
        (Edit("five", "ten"), "Keep five old entries, not ten.", False),
        (Edit("five", "five more"), "Keep **five** more old entries.", True),
        (Edit("five old", "five"), "Keep five entries.", True),
        (Edit("five old", "five"), "Keep five new entries.", False),
        (Edit("five", "**five**"), "Keep **five** old entries.", True),
    ],
)
def test_an_edit_that_someone_has_made_is_left_out(edit, current, is_made):
    assert offers.still_to_make([edit], "Keep five old entries.", current) == (
        [] if is_made else [edit]
    )


@pytest.mark.parametrize(("old", "passage"), [("[stderr](logs.md)", "stderr"), ("logs.md", None)])
def test_a_suggestions_passage_is_what_shows_of_its_old_words(old, passage):
    span = offers.passage_of(TEXT, document := visible(TEXT), Edit(old, "x"))
    assert (span and document.text[slice(*span)]) == passage


def test_changes_are_placed_in_the_later_text_with_or_without_their_own_place(history):
    history.write(("five", "ten"), ("2. Add the retries\n3.", "3."))
    alignment, found = align(visible(TEXT), new := visible(history.text)), history.changes()
    for listed in (found, [attrs.evolve(each, found=None) for each in found]):
        changed, removed = placing.placed(listed, alignment)
        assert [new.text[slice(*each)] for each in changed.added] == ["ten"]
        assert new.text[: removed.span.end].rstrip().endswith("Add the queue")


def test_the_functions_of_the_first_release_answer_a_thread_from_a_bare_draft(history):
    thread, full = (
        history.comment("thr", "five minutes"),
        history.draft(("five minutes", "an hour")),
    )
    history.write(("five minutes", "an hour"))
    new = revising.Draft(full.text, True, full.alignment)
    answered, cause = rounds.answer(thread, new, history.revisions[-1], "rep")
    assert answered.span == revising.answered_passage(thread, new)
    assert (answered.anchor.text, cause.new_lines) == ("an hour", Lines(3, 3))
    assert revising.cause(thread, full, answered.span) == history.revisions[-1].causes[0]
    assert (
        rounds.answer(
            history.comment("other", "sixty"), history.draft(), history.revisions[-1], "r"
        )
        is None
    )


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (("five", "ten"), False),
        (("failed.", "failed.\n\nMore."), False),
        (("sixty", "six"), True),
        ((END, f"{END}\nMore.\n"), True),
    ],
)
def test_a_block_away_from_a_passage_is_elsewhere(edit, expected):
    cause = Cause(thread="thr", old_lines=Lines(3, 3), new_lines=Lines(3, 3))
    assert changes.reaches_elsewhere(block_diff(TEXT, TEXT.replace(*edit)), cause) == expected


def test_block_edits_pair_what_was_reworded():
    assert block_edits("A b c.\n\nGone.\n", "New.\n\nA b d.\n") == [
        Edit("", "New."),
        Edit("A b c.", "A b d."),
        Edit("Gone.", ""),
    ]


def test_a_thread_stays_in_its_sentence_when_a_new_one_shares_a_word():
    history = History(
        "# Plan\n\nRun it in a test folder and see that the files are created\n\n## Next\n"
    )
    history.comment("thr", "files are")
    history.write(("files are created", "tables get created\n\nFailed jobs are purged overnight."))
    assert history.threads["thr"].anchor.text == "tables get created"


PIECES = [
    *("Red fish swim. ", "Blue birds fly! ", "red", "swim", " ", "\n", "\n\n", "\n\n", "缓存。", "1,800"),
    *("\n# ", "\n- ", "\n1. ", "\n> ", "\n```\n", "\n| a | b |\n|-|-|\n", " | ", "**", "`", "\r\n"),
    *("<!-- c -->", "[a](b.md)", "\n[d]: e\n", "\n---\n", "&amp;", "    ", "|\n"),
]  # fmt: skip
SPLICES = st.tuples(
    st.integers(0, 30), st.integers(0, 4), st.lists(st.sampled_from(PIECES), max_size=4)
)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), min_size=5, max_size=30),
    st.lists(SPLICES, min_size=1, max_size=4),
    st.integers(0, 99),
)
def test_in_any_markdown_every_word_that_came_or_went_is_in_a_change(pieces, splices, at):
    history = History("Start " + "".join(pieces))
    first, document = history.text, visible(history.text)
    if words := list(WORD.finditer(document.text)):
        span = Span(*words[at % len(words)].span())
        history.threads["thr"] = threads.start_on(history.comment("thr"), document, span, 1)
    for start, size, new in splices:
        pieces[start : start + size] = new
        history.write((history.text, "Start " + "".join(pieces)))
    for found in (history.changes(), changes.changes(history.revisions, 1, len(history.revisions))):
        balance = Counter(WORD.findall(first))
        for change in (each for each in found if not each.undoes):
            balance.update(WORD.findall(change.new))
            balance.subtract(WORD.findall(change.old))
        assert +balance == Counter(WORD.findall(history.text))


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(PIECES), min_size=5, max_size=30),
    st.lists(SPLICES, min_size=1, max_size=3),
)
def test_in_any_markdown_an_agent_that_undoes_a_reviewers_words_is_flagged(pieces, splices):
    history = History(first := "Start " + "".join(pieces))
    for start, size, new in splices:
        pieces[start : start + size] = new
        history.write((history.text, "Start " + "".join(pieces)), by="owner")
    differs = Counter(WORD.findall(history.text)) != Counter(WORD.findall(first))
    history.write((history.text, first))
    assert not differs or any(each.unasked for each in history.changes("owner"))


def test_a_card_gets_the_changes_that_its_posts_do_not_show(history):
    history.comment("thr", "five minutes")
    history.write(("five", "ten"), ("marked", "left"), ("sixty", "six"))
    thread, (asked, beside, _) = history.threads["thr"], history.changes()
    assert cards.related(thread, history.changes(), cards.posted(thread)) == ([], [beside])
    assert cards.related(thread, history.changes(), []) == ([asked], [beside])


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([("| 10", "| 99")], ["Under “Burst”, in the row “Free”"]),
        ([("sixty | 10", "600 |")], ["Under “Limit” and “Burst”, in the row “Free”"]),
        ([("Free", "**Free**")], ["Under “Plan”, in the row “Free”"]),
        ([("Burst", "Peak"), ("| 10", "| 99")], [None, None]),
        ([("| 10 |", "| 10 | extra |")], [None]),
        ([("| 10 |\n", "| 10 |\n| Paid | 600 | 99 |\n")], [None]),
        ([("timeout = 300", "timeout = a | b")], [None]),
    ],
)
def test_a_change_in_a_row_names_its_columns_only_where_they_are_sure(history, edits, expected):
    history.write(*edits)
    assert [each.cells and each.cells.describe() for each in history.changes()] == expected


def test_each_part_of_a_row_names_its_own_column(history):
    history.comment("t", "sixty")
    history.write(("sixty", "600"), ("| 10", "| 99"))
    assert [each.cells.columns for each in history.changes()] == [("Limit",), ("Burst",)]


def test_a_value_that_moves_to_an_empty_cell_is_flagged():
    history = History("| Role | Read | Delete | Note |\n|-|-|-|-|\n| Guest | x | | five days |\n")
    history.comment("t", "five days")
    history.write(("| x | | five", "| | x | ten"))
    assert [(each.standing, each.cells.columns) for each in history.changes()] == [
        ("unasked", ("Read", "Delete")),
        ("asked", ("Note",)),
    ]


def test_a_reworded_item_that_leaves_its_parent_is_shown_as_it_is_written():
    history = History("- Out of scope\n  - Billing\n  - Pages for five teams\n- In scope\n")
    history.comment("t", "five teams")
    history.write(("  - Pages for five", "- Pages for ten"))
    assert [each.in_markup for each in history.changes()] == [True]


STEPS = "1. Add the queue\n2. Add the retries\n"
FAILED = " It is then marked failed."


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (("sixty", "600"), ("changed", "600", "sixty")),
        ((FAILED, f"{FAILED} Keep its data."), ("changed", "Keep its data.", "")),
        ((f"minutes.{FAILED}", "minutes."), ("changed", "", FAILED.strip())),
        ((END, f"{END}\n{COSTS}\n"), ("removed", COSTS, "")),
        (("# Jobs\n\nA job", "A job"), ("added", "", "# Jobs")),
        ((STEPS, "2. Add the retries\n1. Add the queue\n"), ("moved", "", "")),
    ],
)
def test_an_edit_that_an_agent_takes_back_is_flagged_though_nothing_differs(
    history, edit, expected
):
    history.write(edit, by="owner")
    history.write(("retries = 3", "retries = 4"), by="owner")
    history.write(edit[::-1])
    (undoing,) = [each for each in history.changes("owner") if each.standing != "own"]
    gone, come = (
        "".join(w.text for w in undoing.words if w.op == op) for op in ("removed", "added")
    )
    assert (undoing.kind, gone.strip(), come.strip()) == expected
    assert undoing.undoes
    assert undoing.unasked


@pytest.mark.parametrize("writer", [AGENT, "owner"])
def test_taking_back_ones_own_change_is_no_change(history, writer):
    history.write(("sixty", "600"), by=writer)
    history.write(("600", "sixty"), by=writer)
    assert history.changes("owner") == history.changes("another") == ()


def test_what_is_undone_and_then_changed_again_is_one_change(history):
    history.write(("sixty", "600"), by="owner")
    history.write(("600", "sixty"))
    history.write(("sixty", "7"))
    assert [(each.undoes, each.unasked) for each in history.changes("owner")] == [(False, True)]


@pytest.mark.parametrize(
    ("later", "undone"),
    [
        (("ten minutes", "five minutes"), True),
        (("ten", "tenth"), True),
        (("ten m", "ten whole m"), False),
    ],
)
def test_an_applied_thread_says_when_its_wording_is_lost(history, later, undone):
    history.comment("t", "five minutes")
    history.write(("five", "ten"))
    thread = threads.resolve(history.threads["t"], history.stamp())
    done = recast(history.stamp(), threads.Applied, shown=thread.replies[-1].change.words)
    history.threads["t"] = threads.apply(thread, done)
    history.write(later, by="owner")
    assert history.threads["t"].undone == undone


@pytest.mark.parametrize(("service", "standing"), [("Claude", "claimed"), (None, "asked")])
def test_a_thread_that_an_agent_moved_only_claims_its_new_passage(history, service, standing):
    thread = history.comment("t", "five minutes")
    document = visible(history.text)
    history.threads["t"] = threads.reanchor(
        thread, document, place(document, "Roll it out"), caller("root", service), thread.created
    )
    history.write(("Roll it out", "Roll it back"))
    assert [each.standing for each in history.changes()] == [standing]


def test_a_link_adds_to_the_change_on_offer_and_an_unlink_puts_all_back(history):
    history.comment("t", "five minutes")
    history.write(("five", "ten"), ("marked failed", "dropped"))
    before, made = history.changes(), offers.made_change(history.threads["t"])
    parts = links.locate(history.revisions, links.read_id(before[1].id)[2])

    def press(*, link):
        history.threads["t"] = links.linked(history.threads["t"], parts, history.stamp(), link=link)
        return offers.made_change(history.threads["t"])

    assert [each.text for each in press(link=True).words if each.op == "added"] == [
        "ten",
        "dropped",
    ]
    assert (press(link=False), history.changes()) == (made, before)


@pytest.mark.parametrize(
    ("answer", "mends", "flagged"),
    [
        ("A job ends after five minutes.", False, True),
        ("Each batch ends after five minutes.", False, True),
        ("Each batch ends after ten minutes.", False, False),
        ("Each batch ends after an hour.", False, False),
        ("Each batch ends after five minutes.", True, False),
    ],
)
def test_a_comment_on_a_sentence_does_not_cover_undoing_an_edit_of_it(
    history, answer, mends, flagged
):
    history.comment("t", "ends after")
    history.write(("five", "ten"), by="owner")
    history.write(("A job ends after ten minutes.", answer))
    if mends:
        history.write(("five", "ten"), by="owner")
    assert [(c.undoes, "ten" in c.old) for c in history.changes("owner") if c.unasked] == [
        (True, True)
    ] * flagged


@pytest.mark.parametrize(
    ("made", "later", "undone"),
    [
        (("failed", "as stale"), [[("It is then", "Then it is")]], False),
        (("failed", "as stale"), [[("It is then", "Then it is")], [("as stale", "failed")]], True),
        (
            ("failed", "stale"),
            [[("then marked", "soon marked"), ("Roll it", "If failed, roll it")]],
            False,
        ),
        (("then marked", "never marked"), [[("never", "now"), ("Roll it", "never roll it")]], True),
        (("then marked", "marked"), [[("It is", "All is"), ("Roll it", "then roll it")]], False),
        (("failed", "stale"), [[("It is", "All is"), ("stale", "old")], [("old", "stale")]], False),
        (("then marked", "marked"), [[("is marked", "is then marked")]], True),
        (("failed.", "failed!"), [[("failed!", "failed.")]], True),
    ],
)
def test_a_change_is_undone_only_if_its_own_words_are(history, made, later, undone):
    history.comment("t", "It is then marked failed.")
    history.write(made)
    for edits in later:
        history.write(*edits, by="owner")
    assert history.threads["t"].undone == undone
