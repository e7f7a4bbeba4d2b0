import json
import os
import subprocess
import tracemalloc

import pytest
from click.testing import CliRunner

import consensus_core
from consensus_core import Edit
from consensus_core.rules import limits
from consensus_tui.cli import main
from support import CONSENSUS, PLAN, everything
from support.commands import run


def consensus(*arguments, status=0, **options):
    result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result.output


def as_agent(*arguments, **options):
    return consensus(*arguments, env={"CLAUDECODE": "1"}, **options)


def test_the_loop_by_title_and_number(me, plan):
    assert "is contested" in consensus("comment", "cache", "Too short.", "--on", "five minutes")
    assert "User commented, and nobody has replied" in as_agent("waiting")
    as_agent("reply", "Cach", 1, "-", "--suggest", "five", "ten", input="Ten?")
    shown = consensus("show", plan)
    assert ("claude-code by user" in shown, "[-five-]{+ten+}" in shown) == (True, True)
    assert "is applied" in consensus("resolve", "Cache", 1, "--accept")
    assert "for “Too short.”\nEntries live for [-five-]{+ten+} minutes." in consensus(
        "diff", "Cache"
    )
    assert consensus("sign-off", "Cache", "approve") == "Approved revision 2 of Cache.\n"
    assert consensus("plans").splitlines()[1].split() == [
        plan,
        "Cache",
        "Approved",
        "1",
        "applied",
    ]
    assert (
        json.loads(consensus("search", "ten", "minutes", "--json"))["Results"][0]["Plan"]["Id"]
        == plan
    )
    assert consensus("show", "Cache", "--revision", 1) == PLAN
    assert consensus("waiting") == "Nothing waits on you.\n"


@pytest.mark.parametrize("variable", ["CLAUDECODE", "CODEX_THREAD_ID", "CURSOR_AGENT"])
def test_an_agents_shell_cannot_sign_off(me, plan, variable):
    for command in (
        ["sign-off", plan, "approve"],
        ["call", "sign_off", f"Id={plan}", "Verdict=approve", "Revision=1"],
    ):
        assert "for people only" in consensus(*command, env={variable: "1"}, status=2)


def test_a_refusal_is_a_sentence_with_what_would_help(me, plan):
    twin = me.create_plan(title="Cache").id
    assert twin in consensus("show", "Cache", status=2)
    assert "consensus plans --all" in consensus("show", "Nothing", status=2)
    assert "«five minutes»" in consensus("comment", plan, "Hm.", "--on", "fife minutes", status=2)
    assert "cannot reach the server" in consensus(
        "plans", "--server", "http://127.0.0.1:1", status=2
    )
    assert '"Error": "Text is required"' in consensus("comment", plan, "--json", status=2)


def test_users_text_cannot_drive_the_terminal(me):
    nasty = "[bold red]x[/] \x1b]0;title\x07\x1b[2J\x9b31m\u202e"
    plan = me.create_plan(title=nasty, text=nasty).id
    me.as_service("bot").thread(id=plan, text=nasty)
    me.write_text(id=plan, text=f"More {nasty}", revision=1)
    for command in (
        ["plans"],
        ["waiting"],
        ["show", plan],
        ["diff", plan],
        ["search", "bold"],
        ["show", plan, "--json"],
    ):
        printed = consensus(*command)
        assert "[bold red]x[/]" in printed
        assert not {"\x1b", "\x07", "\x9b", "\u202e"} & {*printed}
    assert json.loads(printed)["Plan"]["Title"] == nasty


def test_call_takes_pairs_and_json_and_works_in_the_repositorys_project(me, plan):
    made = json.loads(consensus("call", "create_plan", "title=[1]", '{"Text": "One."}'))["Plan"]
    consensus(
        "call",
        "write_text",
        f"Id={made['Id']}",
        "Revision=1",
        'Edits=[{"Old": "One", "New": "Two"}]',
    )
    read = me.read_plan(id=made["Id"])
    assert (read.title, read.text, read.project.name) == ("[1]", "Two.", "shop")
    assert ("Cache" in consensus("plans"), "Cache" in consensus("plans", "--all")) == (False, True)
    assert "which takes Id" in consensus("call", "read_plan", "Plan=x", status=2)
    assert "restore_trashed" in consensus("call")


def test_export_import_and_report(me, plan, thread, tmp_path):
    consensus("export", "-o", "all.json")
    elsewhere = ["--home", tmp_path / "other"]
    assert (
        consensus("import", "all.json", "--preview", *elsewhere)
        == "Default: 1 plan, 1 document, 1 thread.\n"
    )
    consensus("import", "all.json", *elsewhere)
    assert "Too short." in consensus("report", "Cache", *elsewhere)
    assert "choose --mode copy or merge" in consensus("import", "all.json", status=2)
    consensus("report", "Cache", "-o", "cache.html")
    assert (tmp_path / "shop/cache.html").read_text() == me.report(id=plan)
    assert "cache.html is not valid JSON" in consensus("import", "cache.html", status=2)


def test_an_import_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "large.json").open("wb") as file:
        file.truncate(limits.IMPORT_BYTES + 1)
    tracemalloc.start()
    said = consensus("import", file.name, status=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "large.json is too large; the limit is 256 MB" in said
    assert peak < limits.IMPORT_BYTES / 2


def test_a_backup_is_the_whole_database_and_overwrites_nothing(me, plan, thread):
    me.delete_plan(id=me.create_plan(title="Binned").id)
    consensus("backup", "copy.db")
    with consensus_core.open("copy.db") as copy:
        assert everything(copy) == everything(me)
        assert copy.search(text="friday").results
    assert "exists" in consensus("backup", "copy.db", status=2)


def test_servers_are_saved_privately_and_listed_without_tokens(me, home):
    consensus("servers", "add", "team", "https://plans.test/", "--token", "secret")
    assert consensus("servers", "list").split() == ["Name", "URL", "team", "https://plans.test"]
    assert (home / "servers.json").stat().st_mode & 0o077 == 0
    consensus("servers", "remove", "team")
    assert "not a server's address" in consensus(
        "servers", "add", "team", "ftp://plans.test", status=2
    )
    assert consensus("servers", "list") == "No server is saved.\n"


def test_the_shell_completes_commands_and_plans(me, plan):
    def complete(line):
        script = f'eval "$(consensus completion bash)"; COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}; _consensus_completion consensus; echo "${{COMPREPLY[@]}}"'
        path = os.pathsep.join([os.path.dirname(CONSENSUS), os.environ["PATH"]])  # noqa: PTH120
        return subprocess.check_output(
            ["bash", "-c", script], text=True, env={**os.environ, "PATH": path}
        ).split()

    assert complete("consensus se") == ["search", "serve", "servers", "setup"]
    assert complete("consensus show Ca") == [plan]


def test_nobody_agrees_to_words_newer_than_those_they_were_shown(me, agent, plan, thread):
    consensus("show", plan)
    agent.reply(id=plan, thread=thread, edits=[Edit("five", "ten")])
    agent.write_text(id=plan, edits=[Edit("Friday", "Sunday")], revision=1)
    assert "newer reply" in consensus("resolve", plan, 1, "--accept", status=2)
    assert "shown revision 1" in consensus("sign-off", plan, "approve", "--anyway", status=2)
    consensus("show", plan)
    consensus("resolve", plan, 1, "--accept")
    assert "Approved revision 3" in consensus("sign-off", plan, "approve")


def test_a_refusal_to_approve_names_the_option_that_overrides_it(me, plan, thread):
    assert "approve with --anyway" in consensus("sign-off", plan, "approve", status=2)
    assert "Approved revision 1" in consensus("sign-off", plan, "approve", "--anyway")


def test_a_table_prints_in_a_locale_that_claims_to_be_ascii(me, monkeypatch):
    me.create_plan(title="設計")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "設計" in run("plans").stdout
