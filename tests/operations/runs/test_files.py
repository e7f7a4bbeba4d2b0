"""A model's file tools, held to the project's lists."""

import os
import shlex
import sys

import pytest

from consensus_core.rules.runs.scope import matches
from support.commands import until
from support.providers import KEY, calls
from support.runs import ended, is_alive, pressed, results

PYTHON = shlex.quote(sys.executable)


@pytest.fixture
def use(me, model, folder):
    """Make some calls in a run that writes files, and give their results."""

    def run(*pairs, **one):
        model.will(calls(*pairs, **one), "Done.")
        return results(pressed(me, "session"))

    return run


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("*.py", "a/b/c.py", "a/c.pyc"),
        ("src/*.py", "src/a.py", "src/deep/a.py"),
        ("src/**/*.py", "src/a.py", "lib/src/a.py"),
        ("./src/**", "src/a/b", "srcs/a"),
        ("~*/**", "~old/a", "a/~old/a"),
        ("app/[id]/?.tsx", "app/[id]/a.tsx", "app/i/a.tsx"),
    ],
)
def test_globs(pattern, yes, no):
    assert (matches(pattern, yes), matches(pattern, no)) == (True, False)


def test_a_model_finds_reads_and_changes_files(use, folder):
    (folder / "image.png").write_bytes(b"\0line_2")
    assert use(
        ("write", {"Path": "src/new.py", "Text": "line_2 = 'ü'\n"}),
        ("edit", {"Path": "cache.py", "Old": "line_20 = 20", "New": "last = 0"}),
        ("glob", {"Pattern": "*.py"}),
        ("grep", {"Pattern": r"LINE_2\b", "IgnoreCase": True}),
        ("read", {"Path": str(folder / "cache.py"), "Offset": 19, "Limit": 5}),
    ) == [
        "Wrote src/new.py.",
        "Edited cache.py.",
        "cache.py\nsrc/new.py",
        "cache.py:2: line_2 = 2\nsrc/new.py:1: line_2 = 'ü'",
        "19\tline_19 = 19\n20\tlast = 0\n(20 lines in all)",
    ]


def test_an_edit_keeps_the_rest_of_a_file_byte_for_byte(use, folder):
    file = folder / "old.bat"
    file.write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\ncaf\xe9\r\n")
    file.chmod(0o755)
    read, _ = use(
        read={"Path": "old.bat"}, edit={"Path": "old.bat", "Old": "one\ntwo", "New": "1\n2"}
    )
    assert read == "1\tone\n2\ttwo\n3\tcaf\ufffd"
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (
        b"\xef\xbb\xbf1\r\n2\r\ncaf\xe9\r\n",
        0o755,
    )


def test_what_is_out_of_bounds_is_refused_by_its_cause(me, use, folder, tmp_path):
    me.update_project(
        project="Default", include=["*.py", ".env", "hook"], exclude=[".env", "vendor"]
    )
    (outside := tmp_path / "outside.py").write_text("private")
    (folder / "vendor").mkdir()
    for name in (".env", "vendor/lib.py", "notes.txt"):
        (folder / name).write_text("private")
    links = {"out.py": outside, "up": tmp_path, "env.py": ".env", "hook": ".git/hooks/pre-commit"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.py")
    cases = [
        *(("read", path, "leads out") for path in ("../outside.py", str(outside), "out.py")),
        *(("write", path, "leads out") for path in ("out.py", "up/new.py", "up/a/new.py")),
        *(("read", path, "left out") for path in (".env", "env.py", "VENDOR/lib.py", "notes.txt")),
        *(("write", path, "may be written") for path in (".git/a.py", "a/.GIT/b.py", "hook")),
        ("write", ".consensus/a.py", "may be written"),
        ("read", "pipe.py", "no such file"),
        ("write", "pipe.py", "not a file"),
    ]

    *refused, listed, found = use(
        *((tool, {"Path": path, "Text": "x"}) for tool, path, _ in cases),
        glob={"Pattern": "**"},
        grep={"Pattern": "private"},
    )

    assert [case for case, said in zip(cases, refused, strict=True) if case[2] not in said] == []
    assert (listed, found) == ("cache.py", "No line matches.")
    assert (outside.read_text(), [*tmp_path.rglob("new.py")]) == ("private", [])


def test_a_mistake_is_explained(use, folder):
    (folder / "long.txt").write_text("a" * 5000 + "!")
    said = use(
        ("edit", {"Path": "cache.py", "Old": "line_1", "New": ""}),
        ("edit", {"Path": "cache.py", "Old": "absent", "New": ""}),
        ("grep", {"Pattern": "("}),
        ("grep", {"Pattern": "(?a)(?u)a"}),
        ("grep", {"Pattern": "^(a|aa)+$"}),
        ("run", {"Command": "ls"}),
    )
    causes = [
        "more than once",
        "Old is not in",
        *["not a regular"] * 2,
        "too long",
        "no such tool: run",
    ]
    assert all(cause in result for cause, result in zip(causes, said, strict=True)), said


def test_only_listed_commands_run_and_with_no_shell_or_keys(me, use, folder, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-of-the-servers")
    me.update_project(project="Default", commands=["echo *", "env", "git status", "false"])
    echoed, listed, failed, *refused = use(
        *(
            ("run", {"Command": line})
            for line in (
                "echo '$HOME; `id`' *", "env", "false",
                "git status --help", "git", "echo a && touch made", "echo a > made", "echo 'open",
            )
        )
    )  # fmt: skip
    assert (echoed, failed) == ("Exit code 0.\n$HOME; `id` *", "Exit code 1.")
    assert [name in listed for name in ("PATH=", "OPENAI", "CONSENSUS_HOME")] == [
        True,
        False,
        False,
    ]
    causes = ["not allowed", "not allowed", "no shell", "no shell", "no closing quotation"]
    assert all(cause in result for cause, result in zip(causes, refused, strict=True)), refused
    assert not (folder / "made").exists()


def test_stop_ends_a_command_that_the_model_started(me, model, folder):
    me.update_project(project="Default", commands=[f"{PYTHON} *"])
    source = (
        "import os, time; print(os.getpid(), file=open('pid', 'w'), flush=True); time.sleep(600)"
    )
    model.will(calls(run={"Command": f"{PYTHON} -c {shlex.quote(source)}"}))
    run = me.start_run(task="session").id
    pid = int(until(lambda: (folder / "pid").exists() and (folder / "pid").read_text()))

    me.stop_run(id=run)

    assert (ended(me, run).status, is_alive(pid)) == ("stopped", False)


@pytest.mark.parametrize(
    ("task", "offered", "withheld"),
    [
        ("explain", {"read", "search"}, {"thread", "write", "run"}),
        ("enhance", {"write_text", "thread"}, {"read", "write"}),
        ("critique", {"read", "thread"}, {"reply", "write_text", "write"}),
        ("answer", {"grep", "apply", "reply"}, {"write", "edit", "run", "resolve", "accept"}),
        ("work", {"write", "edit", "run", "report_build"}, {"resolve", "sign_off"}),
    ],
)
def test_a_task_is_offered_the_tools_of_its_writes(
    me, model, folder, plan, task, offered, withheld
):
    me.update_project(project="Default", commands=["true"])
    model.will(calls(*((name, {"Path": "a", "Text": "b"}) for name in withheld)), "Done.")
    run = pressed(me, task, plan=plan, text="Why?")
    names = {tool["function"]["name"] for tool in model.requests[0]["tools"]}
    assert (offered - names, withheld & names) == (set(), set())
    assert all("no such tool" in result for result in results(run))


def test_a_long_result_is_read_in_pieces_and_old_ones_make_room(me, model, folder):
    me.update_llm(id="model", context=6000)
    (folder / "long.txt").write_text("".join(f"{n:050}\n" for n in range(400)))
    model.will(calls(read={"Path": "long.txt", "Limit": 400}), *[calls(more={})] * 8, "Read it.")

    run = pressed(me, "explain", text="What is in long.txt?")

    whole = "".join(each.partition("\n(Cut here.")[0] for each in results(run))
    assert whole.removesuffix("There is no more." * whole.count("There is no more.")) == "\n".join(
        f"{n + 1}\t{n:050}" for n in range(400)
    )
    assert "dropped to fit" in model.requests[-1]["messages"][2]["content"]
    assert max(len(str(request)) for request in model.requests) < 6000 * 4 * 1.1


def test_a_masked_key_is_never_written_back(use, folder):
    (folder / "settings.py").write_text(f"KEY = '{KEY}'")
    read, written = use(
        read={"Path": "settings.py"}, write={"Path": "settings.py", "Text": "KEY = '[secret]'"}
    )
    assert (read, "edit around it" in written) == ("1\tKEY = '[secret]'", True)
    assert KEY in (folder / "settings.py").read_text()


def test_a_long_build_drops_its_oldest_turns(me, model, folder):
    me.update_llm(id="model", context=8000)
    model.will(*(calls(write={"Path": f"{n}.txt", "Text": "x" * 6000}) for n in range(8)), "Done.")
    assert pressed(me, "session").status == "done"
    assert [each["role"] for each in model.requests[-1]["messages"]][:3] == [
        "user",
        "assistant",
        "tool",
    ]
