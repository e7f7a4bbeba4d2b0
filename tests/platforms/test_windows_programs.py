"""What Windows is asked to start, on a machine that is only a table of files."""

import pytest

from consensus_core import Invalid
from consensus_core.adapters.processes.windows import Programs

NPM, NODE = r"C:\Users\Ada L\npm", r"C:\Program Files\nodejs"
FILES = {
    r"C:\shop\git.exe": "",
    r"C:\shop\gradlew.bat": "java -jar wrapper.jar %*",
    r"C:\git\git.exe": "",
    rf"{NODE}\node.exe": "",
    rf"{NODE}\npm.cmd": '"%NODE_EXE%" "%NPM_CLI_JS%" %*\n',
    rf"{NPM}\codex": "#!/bin/sh",
    rf"{NPM}\codex.cmd": 'SET "_prog=node"\n& "%_prog%"  "%dp0%\\node_modules\\codex\\codex.js" %*\n',
    rf"{NPM}\claude.cmd": 'CALL :find_dp0\n"%dp0%\\node_modules\\claude\\claude.exe"   %*\n',
    rf"{NPM}\script.cmd": 'SET "_prog=sh"\n& "%_prog%"  "%dp0%\\node_modules\\script.sh" %*\n',
}
PROGRAMS = Programs(
    {"PATH": rf'.;;C:\git;{NPM};"{NODE}"', "SYSTEMROOT": r"C:\Windows"},
    FILES.__contains__,
    FILES.get,
)
CMD = r"C:\Windows\System32\cmd.exe /d /v:off /s /c"


def line(*command):
    return PROGRAMS.command_line(command, r"C:\shop")


def test_a_bare_name_is_never_a_program_of_the_projects_folder():
    assert line("git", "log", "a b") == r'C:\git\git.exe log "a b"'
    assert line("./git") == r"C:\shop\git.exe"
    with pytest.raises(FileNotFoundError):
        line("gradlew")


def test_an_agent_from_npm_is_started_without_cmd_so_its_json_arrives_whole():
    given, quoted = '{"a": "b&c %d%"}', r'"{\"a\": \"b&c %d%\"}"'
    assert (
        line("codex", given) == rf'"{NODE}\node.exe" "{NPM}\node_modules\codex\codex.js" {quoted}'
    )
    assert line("claude", given) == rf'"{NPM}\node_modules\claude\claude.exe" {quoted}'


def test_any_other_batch_file_goes_through_cmd():
    assert line("npm", "test", "a (b)\\", "") == rf'{CMD} ""{NODE}\npm.cmd" test "a (b)\\" """'
    assert line(r".\gradlew", "-Pa=b") == rf'{CMD} ""C:\shop\gradlew.bat" "-Pa=b""'
    assert line("script") == rf'{CMD} ""{NPM}\script.cmd""'


@pytest.mark.parametrize("special", '"%!^&|<>\r\n')
def test_an_argument_that_cmd_would_act_on_is_refused(special):
    with pytest.raises(Invalid, match=r"npm\.cmd is a batch file, so its command cannot hold"):
        line("npm", "test", f"a{special}b")
