import os
import re
import shlex

import click
import pytest

from consensus_tui.cli import main
from support import ROOT, commands, guides

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLES = [
    pytest.param(example, id=page.name)
    for page in PAGES
    for example in re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_python_example_runs_and_its_assertions_hold(example):
    assert "assert " in example
    exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in titles]


def shell_lines(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return [
        line for block in blocks for line in block.splitlines() if line.startswith("consensus ")
    ]


def test_the_loop_of_getting_started_runs_as_it_is_written(tmp_path):
    lines = shell_lines(
        (ROOT / "docs/getting-started.md").read_text().partition("## The same loop")[2]
    )
    printed = [
        commands.run(*shlex.split(line, comments=True)[1:], cwd=tmp_path).stdout for line in lines
    ]
    assert printed[-1] == lines[-1].partition("# ")[2]


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/guides/*.md")), ids=lambda page: page.stem)
def test_each_guide_goes_as_it_is_written_and_has_a_picture(page, tmp_path):
    pictures = []
    with guides.newcomer(tmp_path, os.environ) as reader:
        assert reader.follow(page.read_text(), at_picture=pictures.append) >= 3
    assert pictures


def test_a_guide_that_shows_the_wrong_output_fails(tmp_path):
    with pytest.raises(AssertionError, match="But it is:\nreal"):
        guides.Reader(tmp_path, os.environ).follow("```console\n$ echo real\nmade ... up\n```\n")


def test_a_guide_may_use_only_an_id_that_it_has_shown(tmp_path):
    (tmp_path / "id").write_text("pln-111-111-111")
    showing = "$ cat id\npln-aaa-aaa-aaa\n"
    using = "$ grep -c pln-aaa-aaa-aaa id\n1\n"
    assert guides.Reader(tmp_path, os.environ).follow(f"```console\n{showing}{using}```") == 2
    with pytest.raises(KeyError, match="pln-aaa-aaa-aaa"):
        guides.Reader(tmp_path, os.environ).follow(f"```console\n{using}```")


def test_every_command_in_the_manual_has_those_options():
    lines = [line for page in PAGES for line in shell_lines(page.read_text())]
    for line in lines:
        command, words = main, shlex.split(line, comments=True)[1:]
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        _, left_over, _ = command.make_parser(click.Context(command)).parse_args(words)
        assert (line, left_over) == (line, [])
    assert len(lines) > 20
