import pytest

from consensus_core import Edit, Invalid
from consensus_core.rules.text.edits import Splice, apply_edits, edit_for, lines_of, source_of
from support.values.texts import marked, unmarked


def test_edits_are_all_sought_in_the_text_as_it_was():
    assert apply_edits("left right", [Edit("right", "left"), Edit("left", "right")]) == "right left"


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ([Edit("aa", "b")], "more than once"),
        ([Edit("aaa", ""), Edit("a b", "")], "overlap"),
        ([Edit("", "x")], "is empty"),
        ([], "from 1 to 1000"),
    ],
)
def test_an_edit_must_mean_one_place(edits, cause):
    with pytest.raises(Invalid, match=cause):
        apply_edits("aaa b", edits)


@pytest.mark.parametrize(
    ("text", "edit", "expected"),
    [
        ("a\r\nb\r\nc\r\n", Edit("a\nb", "x\ny"), "x\r\ny\r\nc\r\n"),
        ("a\nb\n", Edit("a\r\nb", "x\r\ny"), "x\ny\n"),
        ("a\r\nb", Edit("b", "x\ny"), "a\r\nx\r\ny"),
        ("", Edit("", "x\r\n"), "x\r\n"),
    ],
)
def test_an_edit_takes_the_line_endings_of_its_text(text, edit, expected):
    assert apply_edits(text, [edit]) == expected


@pytest.mark.parametrize(
    ("old", "nearest"), [("live six minutes", "live ten minutes"), ("zzz", None)]
)
def test_a_miss_names_its_edit_and_the_nearest_text(old, nearest):
    with pytest.raises(Invalid, match=r"Edits\[1\].Old was not found") as refusal:
        apply_edits("Entries live ten minutes.", [Edit("Entries", "Keys"), Edit(old, "")])
    assert refusal.value.extra == {"Edit": 1, "Nearest": nearest}


@pytest.mark.parametrize(
    ("text", "splice", "edit"),
    [
        ("one\ntwo\n", Splice(4, 7, "2"), Edit("two", "2")),
        ("a\nx\nb\nx\nc\n", Splice(6, 8, "y\n"), Edit("b\nx\nc\n", "b\ny\nc\n")),
        ("a\nb\n", Splice(2, 2, "new\n"), Edit("a\nb\n", "a\nnew\nb\n")),
    ],
)
def test_a_splice_is_quoted_with_enough_around_it_to_be_unique(text, splice, edit):
    assert edit_for(text, splice) == edit


@pytest.mark.parametrize(("old", "lines"), [("b", (1, 2)), ("b\nc\n", (1, 3)), ("z", (0, 0))])
def test_an_edit_knows_the_lines_that_it_quotes(old, lines):
    assert lines_of("a\r\nb\r\nc\r\nd", Edit(old, "")) == lines


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("# T\n\nGo **on** and «on».\n", "# T\n\nGo **on** and «on».\n"),
        ("# T\n\nWait «five **long** days» more.\n", "# T\n\n«Wait five **long** days more.»\n"),
    ],
)
def test_a_passage_is_found_in_the_markdown_by_its_words_or_else_its_lines(markdown, expected):
    text = markdown.replace("«", "").replace("»", "")
    assert marked(text, source_of(text, *unmarked(markdown))) == expected
