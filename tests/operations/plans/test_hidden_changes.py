"""A diff shows a change to text that is not drawn."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import consensus_core
from support.values.markdown import WORD, sources


@pytest.fixture(scope="module")
def changes():
    with consensus_core.open() as me:

        def between(old, new):
            plan = me.create_plan(title="P", text=old).id
            me.write_text(id=plan, revision=1, text=new)
            return me.call("diff", {"Id": plan, "From": 1, "To": 2})["Changes"]

        yield between


def added(change):
    """Give what a reviewer is shown as new: the markdown too, if the rendering misses some."""
    words = change["Shown"] + (change["Words"] if change.get("InMarkup") else [])
    return "".join(part["Text"] for part in words if part["Op"] != "removed")


@settings(max_examples=150)
@given(sources.filter(WORD.search), st.data())
def test_any_changed_word_is_in_the_diff(changes, markdown, data):
    word = data.draw(st.sampled_from(WORD.findall(markdown)))
    found = changes(f"{markdown} old", f"{markdown.replace(word, 'changed')} new")
    assert any("changed" in added(change) for change in found)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<!-- test, not ship -->", "<!-- ship, not test -->"),
        ("<!-- n > 5 -->", "<!-- n < 5 -->"),
        ("[docs](a/b)", "[docs](b/a)"),
    ],
)
def test_a_visible_change_does_not_cover_a_hidden_one_beside_it(changes, old, new):
    (change,) = changes(f"Wait one day {old} here", f"Wait two days {new} here")
    assert new in added(change)
