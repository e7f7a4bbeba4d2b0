"""Walks the source for every refusal that the page can show, and reads it as a person would.

A refusal may name an argument, an operation or an id only if it also has a `plain` sentence, or if
it opens with the name of a field, which the page replaces with the field's label.
"""

import ast
import re

import pytest

from consensus_core import ConsensusError, registry
from support import ROOT

CORE = ROOT / "packages/consensus-core/src/consensus_core"
PAGE = ROOT / "packages/consensus-web/src/consensus_web/page"
KINDS = {kind.__name__ for kind in ConsensusError.__subclasses__()}
TEMPLATES = "".join(file.read_text() for file in PAGE.glob("templates/**/*.html"))
FIELDS = {part for name in re.findall(r'name="([\w.]+)"', TEMPLATES) for part in name.split(".")}
KEYS = {p.key for each in registry.operations().values() for p in each.parameters}
# Our own nouns, which happen to be arguments too.
NOUNS = {"Owners", "Members", "Watchers", "Service", "Subplan", "GitHub", "PostgreSQL", "SearXNG"}
NOUNS |= {"SQLite", "OpenAI", "WebP", "Question", "Context", "Reviewers", "Owner"}
CODE = re.compile(
    r"\b(?:[a-z]+(?:_[a-z]+|[A-Z]\w+)+|[A-Z][a-z]+[A-Z]\w*|[A-Z]+_[A-Z_]+)\b|\w\[|<id>"
)

# No control of the page leads to these. They answer an agent, a model or a program.
FOR_PROGRAMS = (
    "builds/tracing: Target must",
    "governance/agents: apiKeyHash",
    "governance/approvals: replyText must",
    "governance/approvals: that runId",
    "governance/guards: that runId",
    "governance/job_policies:",
    "governance/jobs: submissionId",
    "governance/jobs: the job is full",
    "governance/resolving:",
    "governance/workflows: definition.boardId",
    "kernel/call: no such project",
    "kernel/dispatch: that Idempotency-Key",
    "plans/addresses: Origin.Web",
    "plans/builds: Commits must",
    "plans/links: Change must",
    "plans/pictures: a picture's Path",
    "plans/plans: a document has no State",
    "plans/revisions:",
    "plans/sets: Files",
    "plans/sets: this plan is not a set",
    "plans/sets: …  is another file",
    "plans/submissions: submit takes",
    "plans/texts: Text is required, or else",
    "plans/threads: a run cannot resolve",
    "plans/threads: this run opens",
    "projects/projects: Before names",
    "rules/limits: Idempotency-Key",
    "runs/scope:",
    "text/edits: Edits must hold",
    # The person wrote this name, in the workflow's own JSON.
    "governance/workflow_validation: workflowId",
)


def sentence(node):
    """Write a message out, with a mark where it holds an id."""
    if isinstance(node, ast.Constant):
        return str(node.value)
    if isinstance(node, ast.FormattedValue):
        return "<id>" if re.search(r"[._]id$", ast.unparse(node.value)) else "…"
    return " ".join(map(sentence, ast.iter_child_nodes(node)))


def refusals(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in KINDS and node.args:
            plain = [each.value for each in node.keywords if each.arg == "plain"]
            yield sentence(node.args[0]), sentence((plain or node.args)[0])


def jargon(text):
    text = re.sub(r"`[^`]*`", "", text)  # a command to type
    arguments = [word for word in re.findall(r"\b[A-Z]\w+", text) if word in KEYS]
    return {*CODE.findall(text), *arguments} - (FIELDS & {*re.findall(r"\w+", text)[:1]}) - NOUNS


def test_no_refusal_on_the_page_names_an_argument_a_code_or_an_id():
    folders = [*(CORE / each for each in ("rules", "services", "operations", "kernel")), PAGE]
    found = [
        (f"{file.parent.name}/{file.stem}: {wire}", jargon(shown))
        for folder in folders
        for file in sorted(folder.rglob("*.py"))
        for wire, shown in refusals(file.read_text())
    ]
    assert len(found) > 300
    technical = [name for name, words in found if words]
    assert [name for name in technical if not name.startswith(FOR_PROGRAMS)] == []
    assert [each for each in FOR_PROGRAMS if not any(n.startswith(each) for n in technical)] == []


@pytest.mark.parametrize(
    "source",
    [
        'Invalid(f"Edits[{n}].Old was not found")',
        'Conflict("settle them, or approve with Anyway")',
        'Invalid("import with Mode copy")',
        'Invalid("code_merge needs a diff")',
        'Conflict(f"it is here already ({folder.id})")',
        'Conflict("no", plain="send a runId")',
    ],
)
def test_the_walk_finds_such_words(source):
    ((_, shown),) = refusals(source)
    assert jargon(shown)
