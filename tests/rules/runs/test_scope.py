import pytest

from consensus_core import Forbidden, Invalid
from consensus_core.rules.runs.scope import Scope, matches
from support.values.plans import project

SCOPE = Scope.of(
    project(
        path="/src",
        include=("app", "*.md"),
        exclude=(".env", "app/vendor"),
        commands=("make test", "pytest *"),
    )
)


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("*.py", "a/b/c.py", True),
        ("a/*.py", "a/b/c.py", False),
        ("a/**/c.py", "a/c.py", True),
        ("a/**/c.py", "a/b/b/c.py", True),
        ("x/**/c.py", "a/c.py", False),
        ("./c.py", "a/c.py", False),
        ("a?c", "a/c", False),
        ("app/[id]/*", "app/[id]/page.tsx", True),
    ],
)
def test_two_stars_span_folders_and_a_glob_with_no_slash_matches_at_any_depth(
    pattern, path, expected
):
    assert matches(pattern, path) is expected


@pytest.mark.parametrize(
    "path", ["setup.py", "app/.env", "app/.ENV", "app/vendor/x.md", "app/.git/config"]
)
def test_exclude_wins_over_include_in_any_case(path):
    SCOPE.check_file("app/main.py", writing=True)
    with pytest.raises(Forbidden, match="left out"):
        SCOPE.check_file(path, writing=False)


def test_the_saved_project_is_read_and_never_written():
    SCOPE.check_file(".consensus/content.md", writing=False)
    with pytest.raises(Forbidden, match="may be written"):
        SCOPE.check_file(".Consensus/content.md", writing=True)


@pytest.mark.parametrize(
    ("line", "words"),
    [("make  test", ["make", "test"]), ("pytest -k 'a|b' '>'", ["pytest", "-k", "a|b", ">"])],
)
def test_a_listed_command_is_split_into_words(line, words):
    assert SCOPE.command(line) == words


@pytest.mark.parametrize(
    ("line", "error", "cause"),
    [
        ("make test install", Forbidden, "these are: make test; pytest"),
        ("pytests", Forbidden, "not allowed"),
        ("", Forbidden, "not allowed"),
        ("pytest | tail", Invalid, "there is no shell"),
        ("pytest 2>&1", Invalid, "there is no shell"),
        ("pytest 'a", Invalid, "cannot be split"),
    ],
)
def test_any_other_command_is_refused(line, error, cause):
    with pytest.raises(error, match=cause):
        SCOPE.command(line)
