"""A text that is read from another version of it reads as it would alone."""

import random

import pytest

from consensus_core.rules.text import markdown
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Span, visible

LINES = [
    *("a", "b c", "*d", "e*", "# H", "===", "---", "--- x", "...", " ", "    code", "\ufeffa"),
    *("- a", "2. b", "-", "  - c", "  more", "- [ ] t", "> q", "> - a", "> [!NOTE]"),
    *("```", "  ```", "- ```", "> ```", "a | b", "-|-", "- a | b", "$$", "b $$", "\\[", "\\]"),
    *("[x]: /u", "[x]:", "- [x]: /v", "[^1]: note", "[x] z[^1]"),
    *("<!--", "-->", "<div>", "</div>", "<td>x", "</table>"),
]
# Enough that an edit is less than half of the text, which would be parsed whole.
BETWEEN = "\n\nOne.\n\n" + "More.\n\n" * 20


def versions(seed):
    chooser = random.Random(seed)
    choices = [*chooser.sample(LINES, 6), "", "", "", "a", "- a"]
    lines = chooser.choices(choices, k=16)
    for _ in range(6):
        yield "\n".join(lines) + BETWEEN
        at = chooser.randrange(len(lines))
        lines[at : at + chooser.randrange(3)] = chooser.choices(choices, k=chooser.randrange(3))


def test_any_edit_of_any_markdown_reads_as_the_whole_would():
    for seed in range(80):
        source = Source("")
        for text in versions(seed):
            source = source.revised(text)
            assert source.document == visible(text), text
            kinds, count = markdown.line_kinds(text), text.count("\n")
            is_code = [source.is_code(source.of_lines(Span(n, n + 1))) for n in range(count)]
            assert is_code == [kinds.get(n) == "code" for n in range(count)], text


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (f"Top{BETWEEN}End", "One.", "```"),
        (f"Top{BETWEEN}End", "One.", "<!--"),
        (f"See [x].{BETWEEN}End", "End", "[x]: /u"),
        (f"Fact.[^1]{BETWEEN}[^1]: Note", "[^1]:", "Gone:"),
        (f"See.{BETWEEN}[x]: /u", "See", "See [x]"),
        (f"<div>{BETWEEN}End", "End", "</div>"),
        (f"Top{BETWEEN}</div>", "Top", "<div>Top"),
        (f"Top{BETWEEN}---\n", "Top", "---"),
        (f"--- x{BETWEEN}End", "End", "---"),
        (f"$$\n- a\n- b\n- c\n- d{BETWEEN}", "- d", "$$"),
        (f"Top{BETWEEN}".replace("\n", "\r\n"), "Top", "\ufeff# Top"),
    ],
)
def test_an_edit_can_change_how_distant_lines_read(text, old, new):
    edited = text.replace(old, new)
    assert Source(text).revised(edited).document == visible(edited)


def test_only_what_is_near_an_edit_is_parsed(monkeypatch):
    text = "".join(f"## Step {n}\n\n- Do [this][x].\n- Then that.\n\n" for n in range(100))
    source, parsed, parse = Source(f"---\na: b\n---\n\n{text}[x]: /u\n"), [], markdown.parse
    expected = source.document.text.replace("Step 50", "Step fifty")
    monkeypatch.setattr(markdown, "parse", lambda text: parsed.append(text) or parse(text))
    edited = source.revised(source.text.replace("Step 50", "Step [fifty][x]"))
    assert edited.document.text == expected
    assert 0 < len("".join(parsed)) < 200
