import pytest

from consensus_core.rules.plans.identity import renames, same_subject
from consensus_core.rules.plans.titles import title
from consensus_core.rules.text.source import Source

WHY = "## Why\n\nPeople need invoices. They ask daily.\n\n## What Changes\n\n- One button\n"
CART = "## Context\n\nBaskets empty too soon.\n\n## Steps\n\n1. Keep the basket for a week.\n"
THEME = "## Context\n\nThe sign-in page is too bright.\n\n## Steps\n\n1. Add the dark colours.\n"


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("---\ntitle: Invoices # draft\n---\n# Other\n", "a.md", "Invoices"),
        ('---\nid: 1\ntitle: "Issue #4: \\"bills\\""\n---\n', None, 'Issue #4: "bills"'),
        ("---\ntitle: 'Ada''s plan'\n---\n", None, "Ada's plan"),
        ("---\ntitle: >-\n  Two\n  lines\nid: 1\n---\n", None, "Two lines"),
        ("---\nmeta:\n  title: Inner\n---\n# Real **one**\n", None, "Real one"),
        ("Invoices\n===\n\nText.\n", "a.md", "Invoices"),
        ("# 2027 roadmap\n", None, "2027 roadmap"),
        ("# Phase 2: payments\n", None, "Phase 2: payments"),
        ("# Phase 1: a\n\nDo this.\n\n# Phase 2: b\n", None, "Do this"),
        (WHY, "openspec/changes/add-invoices/proposal.md", "add-invoices"),
        (WHY, "docs/café menu.md", "café menu"),
        (WHY, "docs/PLAN.md", "PLAN"),
        (WHY, None, "People need invoices"),
        ("# Context\n\nIt is slow.\n", None, "It is slow"),
        ("# 1. Setup\n\n- [ ] Add a table\n", None, "Add a table"),
        ("## Cache\n\n```\n# code\n```\n\nIt is slow.\n\n# Appendix\n", None, "It is slow"),
        ("word " * 50, None, "word " * 15 + "word…"),
        ("## Why\n", None, "Untitled plan"),
    ],
)
def test_a_title_never_comes_from_a_section(text, path, expected, saved):
    assert title(Source(saved(text)), path) == expected


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        (CART, THEME, False),
        (f"# Plan\n{CART}", f"# Plan\n{THEME}", False),
        (CART, CART.replace("a week", "ten days").replace("Context", "Why"), True),
        (CART, CART + THEME * 3, True),
        (CART, "\ufeff" + CART.replace("\n", "\r\n"), True),
        ("- [ ] Build\n- [ ] Ship\n", "- [x] Build\n- [x] Ship\n", True),
        ("购物车过期太早，需要延长。", "购物车过期太早，需要修改。", True),
        ("购物车过期太早，需要延长。", "登录页面没有深色主题。", False),
    ],
)
def test_texts_are_one_subject_by_their_words_and_not_their_headings(old, new, same):
    assert (same_subject(old, new), same_subject(new, old)) == (same, same)


def test_a_renamed_file_is_paired_with_the_text_that_it_is_most_like():
    gone = {"a": CART, "b": CART + THEME, "c": WHY}
    arrived = {"x": CART + THEME, "y": f"{CART}More.", "z": "Nothing like any of them."}
    assert renames(gone, arrived) == {"x": "b", "y": "a"}
