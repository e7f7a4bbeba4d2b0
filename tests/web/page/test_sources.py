"""What must hold in the page's styles, templates and scripts."""

import re
from pathlib import Path

import pytest

import lint_scripts
from consensus_web import page

# Each is missing from Safari 17.5 or Firefox 140. Beside it is an example, and what to use instead.
TOO_NEW = [
    (r"(?i)closedby", '<dialog closedby="any">', "nothing: dialogs.js closes a dialog"),
    (r"field-?[sS]izing", "field-sizing: content;", "nothing: textareas.js grows a box"),
    (
        r"text-decoration:(?! *(none|underline|line-through|inherit) *[;}])",
        "text-decoration: underline 2px;",
        "text-decoration-line, -thickness, -style and -color",
    ),
    (
        r"(?<!-webkit-)user-select:",
        "user-select: none;",
        "-webkit-user-select: x; user-select: x;",
    ),
    (r"(?<!-webkit-)backdrop-filter:", "backdrop-filter: none;", "the -webkit- one before it"),
    (
        r"anchor-name:|position-(anchor|area|try)",
        "position-area: bottom;",
        "a script, to place it",
    ),
    (
        (
            r"@scope\b|@view-transition|::details-content|interpolate-size|calc-size\(|content-visibility"
            r"|scrollbar-(gutter|color|width)|animation-timeline|text-wrap: *pretty|:open\b|\(from [#v]"
        ),
        "details::details-content {}",
        "older CSS",
    ),
    (r"\bcommandfor=|hidden=.until-found", '<button commandfor="a">', "a click handler"),
    (
        (
            r"requestIdleCallback|startViewTransition|caretPositionFromPoint|\.moveBefore\(|\.requestClose\("
            r"|Promise\.try|RegExp\.escape|URL\.parse\(|Iterator\.from|\bTemporal\.|\bcookieStore\b|[\"']scrollend"
            r"|\.(keys|values|entries)\(\)\.(map|filter|find|some|every|flatMap|forEach|reduce|toArray)\("
        ),
        "seen.values().map(String)",
        "an older function",
    ),
]
PREFIXED = re.compile(r"-webkit-([a-z-]+: [^;]+;)\s*\1")


def too_new(source):
    source = PREFIXED.sub("", source)
    return [
        f"{found[0]}: use {instead}"
        for pattern, _, instead in TOO_NEW
        for found in re.finditer(pattern, source)
    ]


def test_nothing_is_too_new_for_a_supported_browser():
    files = [
        f for f in Path(page.__file__).parent.rglob("*") if f.suffix in (".css", ".html", ".js")
    ]
    found = {file.name: too_new(file.read_text("utf-8")) for file in files}
    assert {"base.css", "dialog.html", "live.js"} <= found.keys()
    assert {name: each for name, each in found.items() if each} == {}


@pytest.mark.parametrize("example", [example for _, example, _ in TOO_NEW])
def test_each_feature_that_is_too_new_is_found(example):
    assert len(too_new(example)) == 1


def test_the_linter_reads_new_and_rewritten_scripts(tmp_path):
    scripts = {
        "fresh.js": 'import { gone } from "./keys.js";\nexport const mount = () => documnt.append(gone);',
        "cards.js": "export function mount(root) { let unused; return root == 1; }",
        "keys.js": "export function listen() { let older; }",
    }
    for name, source in scripts.items():
        (tmp_path / name).write_text(source)
    said = "\n".join(lint_scripts.problems(tmp_path))
    for expected in ("no exported member 'gone'", "'documnt'", "`unused` is never used", "eqeqeq"):
        assert expected in said
    assert "older" not in said
