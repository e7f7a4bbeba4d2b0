import pytest

from consensus_core.rules import commands


@pytest.mark.parametrize(
    ("command", "added"),
    [
        ("consensus invite", " --home '/my home' --server team"),
        ("consensus serve", " --home '/my home'"),
        ("consensus audit --home /other", " --server team --database a.db"),
        ("consensus invite --help", ""),
    ],
)
def test_an_advised_command_gets_the_options_that_it_takes_and_lacks(command, added):
    options = {"--home": "/my home", "--server": "team", "--database": "a.db"}
    assert commands.completed_in(f"Run `{command}`.", options) == f"Run `{command}{added}`."
