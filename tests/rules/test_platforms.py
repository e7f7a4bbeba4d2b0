import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consensus_core.rules import platforms


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\tools\agent.exe --in .\src", [r"C:\tools\agent.exe", "--in", r".\src"]),
        (
            r'"C:\Program Files\a.exe" "D:\my dir\" x',
            [r"C:\Program Files\a.exe", "D:\\my dir\\", "x"],
        ),
        (r"""\\host\share\a '{"b": 1}' "" #1""", [r"\\host\share\a", '{"b": 1}', "", "#1"]),
    ],
)
def test_on_windows_a_backslash_stays_in_its_word(line, words):
    assert platforms.split(line, "win32") == words


@given(st.lists(st.text("a \\'\"#$", max_size=6), max_size=4))
def test_a_line_that_the_page_shows_splits_into_its_words_everywhere(words):
    assert platforms.split(shlex.join(words), "win32") == words
    assert platforms.split(shlex.join(words), "linux") == words


def test_elsewhere_a_backslash_escapes():
    assert platforms.split(r"my\ agent \"", "darwin") == ["my agent", '"']


@pytest.mark.parametrize(
    ("word", "on_windows"),
    [
        ("--home", "--home"),
        ("http://127.0.0.1:3500", "http://127.0.0.1:3500"),
        ("", '""'),
        (r"C:\Users\Ada O'Neil", '''"C:\\Users\\Ada O'Neil"'''),
        ("it's $5", "'it''s $5'"),
        ('say "no"', "'say \"no\"'"),
        ("D:\\", "'D:\\'"),
    ],
)
def test_a_word_to_type_is_quoted_for_the_shells_of_its_platform(word, on_windows):
    assert platforms.quote(word, "win32") == on_windows
    assert platforms.quote(word, "darwin") == shlex.quote(word)


def test_each_platform_detaches_a_process_and_names_its_terminal_in_its_own_way():
    assert platforms.detached("win32") == {"creationflags": 0x08000200}
    assert platforms.detached("darwin") == {"start_new_session": True}
    assert [*map(platforms.terminal, ("win32", "linux"))] == ["CONOUT$", "/dev/tty"]


@pytest.mark.parametrize(
    "name", ["nul", "CON", "Aux.txt", "com1 .md", ".git.", ".env ", ".env::$DATA"]
)
def test_windows_has_no_file_with_the_name_of_a_device_or_of_another_file(name):
    assert (platforms.is_reserved(name, "win32"), platforms.is_reserved(name, "linux")) == (
        True,
        False,
    )


@pytest.mark.parametrize("name", ["null", "console.md", ".env", "com10", "a b.py", "[id].tsx"])
def test_other_names_are_not_reserved(name):
    assert not platforms.is_reserved(name, "win32")


def test_a_name_is_spelled_as_its_folder_lists_it():
    assert platforms.listed_as("caf\u00e9", ["Shop", "Cafe\u0301"]) == "Cafe\u0301"
    assert platforms.listed_as("shop", ["Shop", "shop"]) == "shop"
    assert platforms.listed_as("new", ["Shop"]) == "new"
