"""A command that we print works as it is shown."""

import ast
import re
import shlex

import click
import pytest

import consensus_core
from consensus_core.rules import commands
from consensus_tui.cli import main
from support import ROOT, servers
from support.commands import run

SOURCES = ROOT / "packages/consensus-tui/src/consensus_tui"
NAMES = main.list_commands(click.Context(main))
ADVICE = re.compile(rf"\bconsensus (?:{'|'.join(NAMES)})\b(?! --help)")
# These say what a program is, and are not for anyone to run.
NO_ADVICE = {"Written by `consensus setup`, which replaces any edits."}


@pytest.fixture
def other(tmp_path):
    """A home that no variable names, with a name that a shell must quote."""
    return tmp_path / "another home"


def words(printed):
    """Split the last command in some output, as a shell would."""
    return shlex.split(re.findall(r"consensus ([^`\n]+)", printed)[-1])


def test_the_invitation_that_serve_prints_is_for_that_server(other, home):
    other.mkdir()
    (other / "consensus.json").write_text('{"RequireToken": true}')
    consensus_core.Home(other).save_server("team", "http://127.0.0.1:1", default=True)
    with servers.in_process(other) as server:
        assert run(*words(server.stdout.readline())).stdout.startswith(f"{server.url}/sign-in#")
    assert not home.exists()


@pytest.mark.parametrize("at_root", [True, False])
def test_advice_and_refusals_keep_to_the_home_that_was_typed(other, home, at_root):
    def there(*arguments, **options):
        place = ("--home", other)
        return run(*((*place, *arguments) if at_root else (*arguments, *place)), **options)

    there("call", "create_plan", "Title=Cache", "Project=Default")
    assert "Cache" in run(*words(there("show", "Nothing", status=2).stderr)).stdout
    assert "is back" in run(*words(there("trash", "add", "Cache").stdout)).stdout
    added = there("users", "add", "ada", "--email", "ada@example.com").stdout
    assert "role member" in run(*words(added.partition("then:")[0]), "--project", "Default").stdout
    assert "/sign-in#" in run(*words(added)).stdout
    assert not home.exists()


def test_the_core_names_its_home_but_not_to_someone_who_has_their_own(other):
    with consensus_core.home(other) as me:
        with pytest.raises(consensus_core.NotFound) as refusal:
            me.why(target="a.py:1")
        assert f"`consensus why --home '{other}'`" in str(refusal.value)
        token = me.mint_token(id="user", name="laptop").token
        stranger = me.acting_as(consensus_core.Credentials(token=token, stranger=True))
        with pytest.raises(consensus_core.NotFound, match="`consensus why`"):
            stranger.why(target="a.py:1")


def test_a_command_gets_only_options_that_it_takes():
    options = {"--home": "h", "--server": "s", "--database": "d"}
    for name in NAMES:
        command = main.get_command(click.Context(main), name)
        given = {*commands.completed(f"consensus {name}", options).split()} & options.keys()
        for each in getattr(command, "commands", {name: command}).values():
            assert given <= {flag for option in each.params for flag in option.opts}, name


def bare_advice(node, *, is_completed=False):
    """Find the texts that name a command, outside a docstring, a hint or a refusal."""
    if isinstance(node, ast.Constant) and ADVICE.search(str(node.value)) and not is_completed:
        yield node.value
    is_hint = isinstance(node, ast.Call) and ast.unparse(node.func) in (
        "command",
        "within",
        "_as_agent",
        "hints.command",
        "hints.within",
    )
    is_refusal = isinstance(node, ast.Raise) and "`consensus " in ast.unparse(node)
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from bare_advice(child, is_completed=is_completed or is_hint or is_refusal)


def test_no_command_is_printed_without_the_options_that_it_needs():
    assert [*bare_advice(ast.parse('say(f"Run consensus show {id}")'))] == ["Run consensus show "]
    trees = (ast.parse(file.read_text()) for file in SOURCES.rglob("*.py"))
    assert {text for tree in trees for text in bare_advice(tree)} == NO_ADVICE


@pytest.mark.parametrize(
    ("words", "step"),
    [
        (["call", "read_plan", "Id=pln-000-000-000"], "`consensus plans`"),
        (["models", "check", "mien"], "`consensus models list`"),
        (["approve", "call-1", "no"], "`consensus approvals`"),
    ],
)
def test_a_refusal_of_the_api_is_followed_by_the_command_to_run(repo, words, step):
    assert step in run(*words, status=2).stderr


def test_a_setting_that_the_running_server_lacks_says_so(repo, home):
    assert run("call", "write_settings", "Url=https://a.example.com").stderr == ""
    with servers.in_process(home):
        assert run("call", "write_settings", "Name=plans").stderr == ""
        assert "`consensus stop`" in run("call", "write_settings", "RequireToken=true").stderr
