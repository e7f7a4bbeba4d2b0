"""What the server leaves out of a screen."""

import random
import re

from consensus_web.page.regions import abridged

FILLER = "word " * 40


def card(name, text=""):
    return f'<section class="card" id="{name}"><section>{FILLER}</section>{text}</section>'


def screen(*cards, between="\n"):
    return f'<title>A</title><div id="app"><ul id="list">{between.join(cards)}</ul></div>'


def digests(html):
    return re.findall(r'data-digest="(.{6})"', abridged(html))


def test_a_row_of_unchanged_regions_is_one_placeholder():
    cards = [card(f"c{number}") for number in range(100)]
    had = "".join(digests(screen(*cards)))
    cards[40] = card("c40", "New.")
    sent = abridged(screen(*cards), had)
    assert re.findall(r'data-had="(.*?)"', sent) == ["1 40", "42 100"]
    assert (sent.count("<section data-digest"), "New." in sent, len(sent) < 600) == (1, True, True)


def test_any_change_can_be_put_together_again():
    draw = random.Random(1)
    for _ in range(200):
        old, new = (
            [card(f"c{n}", draw.choice("aab")) for n in sorted(draw.choices(range(9), k=7))]
            for _ in range(2)
        )
        if draw.random() < 0.3:
            draw.shuffle(new)
        new = [each + draw.choice(["", "\n", "\n", "<hr>"]) for each in new]
        had = [screen(*old)[len('<title>A</title><div id="app">') : -len("</div>")], *old]
        sent = abridged(screen(*new, between=""), "".join(digests(screen(*old))))
        whole = re.sub(
            r'<template data-had="(\d+) (\d+)">(\s*)</template>',
            lambda found, had=had: found[3].join(had[int(found[1]) : int(found[2]) + 1]),
            re.sub(r' data-digest=".{6}"', "", sent),
        )
        assert whole == screen(*new, between="")


def test_only_a_whole_element_with_an_id_is_a_region():
    others = [
        f'<input id="a" value="{FILLER}">',
        f'<svg><g id="b">{FILLER}</g></svg>',
        f'<select><option id="c">{FILLER}</option></select>',
        f'<p data-id="d">{FILLER} id="d"</p>',
        f'<aside id="never-closed">{FILLER}',
        '<p id="small">Small</p>',
    ]
    assert len(digests(screen(*others))) == 1  # the list
    assert abridged("No ids.", "nonsense") == "No ids."


def test_a_region_that_has_moved_is_sent_again():
    before = screen(card("a"))
    assert FILLER not in abridged(before, "".join(digests(before)))
    assert FILLER in abridged(before.replace('"list"', '"other"'), "".join(digests(before)))
