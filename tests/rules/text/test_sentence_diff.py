import pytest
from hypothesis import given

from consensus_core.rules.text.sentence_diff import SentenceDiff
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Span
from support.values.texts import texts

TABLE = "| Plan | Limit |\n| --- | --- |\n| Free | 60 |\n"
LONG = "a line that is long enough for an editor to have wrapped it"


def units(markdown):
    return [unit.key for unit in Source(markdown).units(Span(0, markdown.count("\n") + 1))]


def hunks(old, new):
    diff = SentenceDiff(Source(old), Source(new))
    return [
        (diff.old.text[slice(*h.old)], diff.new.text[slice(*h.new)], h.kind) for h in diff.hunks
    ]


@pytest.mark.parametrize(
    "parts",
    [
        ["Note: Each run goes through its provider:", "Failed ones are deleted: all of them."],
        ["One.", "Two!", "Three?", "four"],
        ["1. Use a cache, e.g. Redis vs. Valkey.", "`app.py` is next."],
        ["- [ ] 2.1. Call `a. b` once.", "**Then stop.**", '"Really."', "Yes.[^1]", "No"],
        ["Logs, traces etc. are kept... for now etc.", "Then 1.5 s pass."],
        ["Ask Dr. Who, z.B. today.", "Fail over to DR.", "Open small MRs.", "Stop."],
        ["<b>One.</b>", "[Two.](https://a.test/b)", "[Three.][c]", "„Vier.“", "«Cinq.»", "Six"],
        ["ختم ہوتا ہے۔", "Վերջ։", "ጨርሷል።", "งานจบแล้ว", "ลบข้อมูล"],
    ],
)
def test_prose_is_cut_at_the_ends_of_sentences(parts):
    assert units(" ".join(parts)) == parts


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("缓存五分钟。之后删除！好", ["缓存五分钟。", "之后删除！", "好"]),
        ("**Goal:** be quick\n**Files:** a.py", ["**Goal:** be quick", "**Files:** a.py"]),
        ("Short line\nAnother line  \nand a third", ["Short line", "Another line", "and a third"]),
        ("> A sentence that is\n> wrapped. Next.", ["> A sentence that is wrapped.", "Next."]),
        ("a | b \\| c\n-|-\n1 | ", ["a", "b \\| c", "-", "-", "1"]),
        ("|a|b|\n|-|-|\n| |1|", ["a", "b", "-", "-", "", "1"]),
        ("１．５分で終了する．削除する．", ["１．５分で終了する．", "削除する．"]),
        ("<ul><li>one</li><li>two</li></ul>", ["<ul>", "<li>one</li>", "<li>two</li>", "</ul>"]),
        ("<p>One</p> two <P>three</P>", ["<p>One</p>", "two", "<P>three</P>"]),
        ("<pre>\na = 1\n\nb = 2\nc</pre>", ["<pre>", "a = 1", "", "b = 2", "c</pre>"]),
        ("<pre>One. Two.</pre>", ["<pre>One.", "Two.</pre>"]),
        (f"1. Jobs\n   a) {LONG}\n   b) end", ["1. Jobs", f"a) {LONG}", "b) end"]),
        (f"✅ {LONG}\n❌ two\n`three`", [f"✅ {LONG}", "❌ two", "`three`"]),
        ("Run:\n```\nx = 1. y\n  z\n```", ["Run:", "```", "x = 1. y", "  z", "```"]),
    ],
)
def test_lines_cells_and_code_are_units_too(markdown, expected):
    assert units(markdown) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("A b c. D e f.", "A b x. D e f.", [("A b c.", "A b x.", "words")]),
        ("A b c. D e\nf g.", "A b x y.\nD e f g.", [("A b c.", "A b x y.", "words")]),
        (
            "A b c.",
            "Quite new. A b x.",
            [("", "Quite new.", "words"), ("A b c.", "A b x.", "words")],
        ),
        (
            "Red fish swim, blue birds fly.",
            "Red fish swim. Blue birds fly.",
            [("Red fish swim, blue birds fly.", "Red fish swim. Blue birds fly.", "words")],
        ),
        (
            "A b. C d. E f. G h.",
            "G h. C d. E f.",
            [("A b.", "", "words"), ("", "G h.", "words"), ("G h.", "", "words")],
        ),
        (TABLE, TABLE.replace("60", "600"), [("60", "600", "words")]),
        (
            TABLE,
            TABLE.replace("| ---", "| -----", 1),
            [("| --- | --- |", "| ----- | --- |", "layout")],
        ),
        ("1. A b\n2. C d\n", "1. C d\n", [("1. A b", "", "words"), ("2. C d", "1. C d", "layout")]),
        (TABLE + "| | 5 |", TABLE + "| 5 | |", [("", "5", "words"), ("5", "", "words")]),
        (TABLE + "| > 1 | a", TABLE + "| 1 | b", [("> 1", "1", "words"), ("a", "b", "words")]),
        (TABLE, TABLE + "| | 5 |", [("", "5", "words")]),
        ("Use it", "Use it <!-- or not -->", [("", "<!-- or not -->", "words")]),
        ("- a\n- b\n", "- a\n  - b\n", [("- b", "  - b", "words")]),
        ("A.  B.", "A. B.", [("A.  B.", "A. B.", "words")]),
        ("A.\n\nB.\n\nC.\n", "B.\n\nC.\n\nA.\n", [("A.", "A.", "move")]),
        ("\ufeffA.\r\n\r\nB.", "A.\n\nB.\n", []),
    ],
)
def test_each_hunk_is_one_unit(old, new, expected):
    assert hunks(old, new) == expected


def test_a_block_that_moved_and_was_reworded_is_both():
    old, new = "One two three four.\n\nB.\n\nC.\n", "B.\n\nC.\n\nOne two three five.\n"
    assert [kind for *_, kind in hunks(old, new)] == ["move", "words"]


def test_many_changed_items_are_paired_by_their_words():
    old = "".join(f"- item {n} of {n * 7} is old\n" for n in range(60))
    found = hunks(old, "- Quite another.\n" + old.replace("old", "new"))
    assert [a.replace("old", "new") == b for a, b, _ in found] == [False, *[True] * 60]


@given(texts, texts)
def test_no_word_changes_outside_a_hunk(old, new):
    diff = SentenceDiff(Source(old), Source(new))

    def left(source, spans):
        kept = list(source.text)
        for start, end in spans:
            kept[start:end] = " " * (end - start)
        return sorted(each for each in kept if each.isalnum())

    assert left(diff.old, (h.old for h in diff.hunks)) == left(
        diff.new, (h.new for h in diff.hunks)
    )


@pytest.mark.parametrize(
    ("fence", "changed"),
    [("---", ["goal: Be fast. ", "Keep logs."]), ("```", ["goal: Be fast. Keep logs."])],
)
def test_front_matter_changes_by_sentence_and_other_code_by_line(fence, changed):
    old = f"{fence}\ngoal: Be fast. Keep logs.\n{fence}\n"
    diff = SentenceDiff(Source(old), Source(old.replace("fast", "safe").replace("Keep", "Drop")))
    assert [old[slice(*hunk.old)] for hunk in diff.hunks] == changed
