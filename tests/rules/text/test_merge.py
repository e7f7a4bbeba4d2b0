import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus_core.rules.text.merge import Merged, merge
from support.values.texts import texts


@pytest.mark.parametrize(
    ("base", "current", "yours", "merged"),
    [
        (
            "One red hat and one cap.",
            "One blue hat and one cap.",
            "One red hat and two caps.",
            "One blue hat and two caps.",
        ),
        ("- a\n- b\n", "- A\n- b\n", "- a\n- B\n", "- A\n- B\n"),
        ("a\n", "a\nb\n", "a\nb\nc\n", "a\nb\nc\n"),
        ("a\n\nb\n", "\ufeffA\r\n\r\nb\r\n", "a\n\nB\n", "\ufeffA\r\n\r\nB\r\n"),
        ("a\n\nb\n", "A\n\nb\n", "A\n\nB\n", "A\n\nB\n"),
        ("| a | b |\n", "| A | b |\n", "| a | B |\n", "| A | B |\n"),
    ],
)
def test_changes_that_do_not_meet_are_both_kept(base, current, yours, merged):
    result = merge(base, current, yours)
    assert (result.text, result.conflicts) == (merged, ())


@pytest.mark.parametrize(
    ("base", "current", "yours"),
    [
        ("Wait five minutes.\n", "Wait ten minutes.\n", "Wait five hours.\n"),
        ("a\nb c d\ne\n", "a\ne\n", "a\nb C d\ne\n"),
        ("a\n", "a\nb\n", "a\nc\n"),
        ("Wait 1.5 s.\n", "Wait 2.5 s.\n", "Wait 1.8 s.\n"),
        ("At 10:30.\n", "At 11:30.\n", "At 10:45.\n"),
        ("Wait **five** minutes.\n", "Wait **ten** minutes.\n", "Wait **five** hours.\n"),
        ("Drop it.\nb\nc\n", "b\nc\n", "b\nc\nDrop it.\n"),
        ("Drop it.\nb\nc\n", "b\nc\nDrop it.\n", "b\nc\n"),
    ],
)
def test_changes_that_meet_conflict_and_the_current_words_stay(base, current, yours):
    result = merge(base, current, yours)
    assert (result.text, len(result.conflicts)) == (current, 1)


@given(st.lists(st.sampled_from(["keep", "ours", "theirs", "drop", "add"]), max_size=30))
def test_edits_to_different_paragraphs_always_merge(fates):
    def text(*sides):
        parts = []
        for n, fate in enumerate(fates):
            side = {"drop": "ours", "add": "theirs"}.get(fate, fate)
            changed = {"drop": "", "add": f"Point {n}.\n\nMore on {n}.\n\n"}.get(
                fate, f"Point {n}, {fate}.\n\n"
            )
            parts += [f"## Part {n}\n\n", changed if side in sides else f"Point {n}.\n\n"]
        return "".join(parts)

    result = merge(text(), text("ours"), text("theirs"))
    assert (result.text, result.conflicts) == (text("ours", "theirs"), ())


@given(texts, texts, texts)
def test_a_conflict_names_the_lines_that_hold_the_current_words(base, current, yours):
    result = merge(f"{base}\n", f"{current}\n", f"{yours}\n")
    lines = result.text.splitlines(keepends=True)
    for conflict in result.conflicts:
        assert "".join(lines[conflict.line - 1 :]).startswith(conflict.current)
    assert merge(base, current, base).text == merge(base, base, current).text == current


def numbered(steps):
    return "".join(f"{n}. {step}\n" for n, step in enumerate(steps, start=1))


@given(st.lists(st.integers(0, 13), unique=True, min_size=1), st.integers(0, 10), st.booleans())
def test_an_edit_follows_its_step_through_a_renumbered_list_or_conflicts(order, edited, swap):
    def steps(numbers, fast=None):
        return numbered(
            f"Deploy part{n} to the {'fast' if n == fast else 'slow'} ring" for n in numbers
        )

    sides = [steps(range(11), edited), steps(order)]
    result = merge(steps(range(11)), *(sides[::-1] if swap else sides))
    assert result.conflicts or result.text == steps(order, edited)
    assert all(f"part{edited} " in line for line in result.text.splitlines() if "fast" in line)


def test_a_new_number_gives_way_to_other_changes():
    base, yours = numbered(["Plan", "Build", "Ship"]), numbered(["Ask", "Plan", "Build", "Ship"])
    assert merge(base, base.replace("Build", "Make"), yours) == Merged(
        yours.replace("Build", "Make")
    )
    assert merge(base, numbered(["Plan", "Build"]), yours) == Merged(
        numbered(["Ask", "Plan", "Build"])
    )


def test_a_conflict_differs_only_in_the_words_that_clash():
    base = "Keep five entries for one hour, then log to stderr.\n"
    current = base.replace("five", "ten").replace("one", "two")
    yours = base.replace("one", "six").replace("stderr", "syslog")
    merged = merge(base, current, yours)
    (conflict,) = merged.conflicts
    assert merged.text == conflict.current == "Keep ten entries for two hour, then log to syslog.\n"
    assert conflict.yours == conflict.current.replace("two", "six")
