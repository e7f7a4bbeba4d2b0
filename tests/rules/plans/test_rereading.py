"""A passage of 0.1.0's reading is found again in today's."""

from hypothesis import given, settings

from consensus_core.rules.plans.anchors import Anchor
from consensus_core.rules.plans.rereading import Rereading, respelled
from consensus_core.rules.text.visible import Span
from support.values.markdown import WORD, sources


@settings(max_examples=300)
@given(sources)
def test_a_word_that_is_still_drawn_keeps_its_thread_and_no_other_gets_it(markdown):
    text = Rereading(markdown)
    for word in WORD.finditer(text.then.text):
        moved = text.moved(Span(*word.span()))
        found = WORD.findall(text.now.text[slice(*moved)]) if moved else []
        assert found == ([word[0]] if word[0] in text.now.text else [])
        assert not moved or word[0] in text.now.text


def test_a_lost_anchor_is_respelled_from_the_revision_that_had_it():
    history = [Rereading(each) for each in ("Other words.", "Enter it.", "Press <b>Enter</b> now.")]
    assert respelled(Anchor("<b>Enter</b>", "Press ", " now."), history).text == "Enter"


def test_an_anchor_that_reads_the_same_today_or_never_stood_is_left_alone():
    anchor = Anchor("Enter", "Press ", " now.")
    assert respelled(anchor, [Rereading("Press Enter now.")]) == anchor
    assert respelled(anchor, [Rereading("Other words.")]) == anchor


def test_a_word_that_markup_split_is_found_whole():
    text = Rereading("It is un<b>do</b>ne now.")
    moved = text.moved(Span(len("It is "), text.then.text.index(" now")))
    assert text.now.text[slice(*moved)] == "undone"


def test_a_passage_loses_the_tags_at_its_ends():
    text = Rereading("Now <b>stop</b> now.")
    moved = text.moved(Span(text.then.text.index("<b>"), text.then.text.index(" now")))
    assert text.now.text[slice(*moved)] == "stop"
