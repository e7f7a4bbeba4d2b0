"""The check of some work, as an answer and as the description of a pull request."""

import re
from collections.abc import Iterable, Iterator

import attrs

from consensus_core.rules.builds import rounds
from consensus_core.rules.builds.discussion import ThreadBrief
from consensus_core.rules.builds.results import BuildCheck, BuildFlag, CheckedStep
from consensus_core.rules.builds.rounds import BuildWarning
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.plans.plans import SignOff
from consensus_core.rules.text.lines import BOM, with_endings
from consensus_core.rules.values import recast

MEANINGS = {
    "forbidden": "changed, though the plan says to leave it alone",
    "missing": "not changed, though a step asks for that",
    "unseen": "agreed in a thread, though no added line has it",
    "unplanned": "changed, and the plan does not account for it",
}
EVIDENCE = {
    "all": "its files changed",
    "some": "some of its files changed",
    "none": "its files did not change",
    "no evidence": "no evidence",
}
_MARKS = re.compile(r"[\\`*_\[\]<>|&@#~$]")
_FENCE = re.compile(r"^ {0,3}(`{3,}|~{3,})(.*)", re.MULTILINE)


@attrs.frozen(kw_only=True)
class WorkCheck(BuildCheck):
    """Some work compared with a plan. `changed` lists the paths of its diff."""

    warnings: tuple[BuildWarning, ...]
    base: str | None
    head: str | None
    uncommitted: bool
    changed: tuple[str, ...]
    decisions: tuple[ThreadBrief, ...]
    approvals: tuple[SignOff, ...]


def work_check(
    check: BuildCheck,
    diff: Snapshot,
    *,
    warnings: Iterable[BuildWarning] = (),
    decisions: Iterable[ThreadBrief] = (),
    approvals: Iterable[SignOff] = (),
) -> WorkCheck:
    """Put a check together with what it was made from."""
    return recast(
        check,
        WorkCheck,
        warnings=(*warnings, *rounds.of_diff(diff)),
        base=diff.base,
        head=diff.head,
        uncommitted=diff.uncommitted,
        changed=tuple(file.path for file in diff.files),
        decisions=tuple(decisions),
        approvals=tuple(approvals),
    )


def meaning(flag: BuildFlag) -> str:
    """Say what happened to a flag's file or value, in words that can follow "was"."""
    if flag.status == "deleted":
        return "deleted, though a step asks to change it"
    if flag.status:
        return "changed and kept, though a step asks to delete it"
    return MEANINGS[flag.kind]


def pull_request(plan: str, checked: WorkCheck) -> str:
    """Write the plan, its decisions and the check as markdown."""
    parts = [_closed(with_endings(plan.removeprefix(BOM), "\n").strip()), "---"]
    decided = [
        *map(_decision, checked.decisions),
        *(f"- {_text(x.by)} approved revision {x.revision}." for x in checked.approvals),
    ]
    parts += ["## Decisions", "\n".join(decided)] if decided else []
    parts += ["## Check against the plan", *(_text(each.text) for each in checked.warnings)]
    parts.append("\n".join(map(_flag, checked.flags)) or "Nothing is flagged.")
    if checked.steps:
        heading = "| Step | Evidence | Files |\n| --- | --- | --- |"
        parts.append("\n".join([heading, *map(_step, checked.steps)]))
    if checked.incidental:
        files = (f"{_code(each.path)} ({each.reason})" for each in checked.incidental)
        parts.append(f"Also changed: {', '.join(files)}.")
    return "\n\n".join(parts) + "\n"


def _decision(thread: ThreadBrief) -> str:
    def said() -> Iterator[str]:
        yield f"On “{_text(thread.quote)}”:" if thread.quote else "On the whole plan:"
        yield _text(thread.comment)
        if outcome := thread.wording or thread.outcome:
            yield f"→ {_text(outcome)}"

    return f"- {' '.join(said())}"


def _flag(flag: BuildFlag) -> str:
    source = _code(flag.file) if flag.file else "The plan"
    quote = f" {source} says: “{_text(flag.quote)}”" if flag.quote else ""
    name = _code(flag.path or flag.value or "")
    return f"- **{flag.kind.capitalize()}**: {name} was {meaning(flag)}.{quote}"


def _step(step: CheckedStep) -> str:
    files = ", ".join(_code(file.path) + " (unchanged)" * (not file.status) for file in step.files)
    cells = (
        f"{step.number}. {_text(step.title)}",
        EVIDENCE[step.evidence],
        files.replace("|", "\\|"),
    )
    return f"| {' | '.join(cells)} |"


def _text(text: str) -> str:
    """Put words on one line, where none of them is markup."""
    return _MARKS.sub(r"\\\g<0>", " ".join(text.replace("`", "").split()))


def _code(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    space = " " * ("`" in text)
    return f"{ticks}{space}{' '.join(text.split())}{space}{ticks}"


def _closed(markdown: str) -> str:
    """End a code fence that was left open, since it would swallow the check."""
    opened = ""
    for fence, rest in _FENCE.findall(markdown):
        if not opened and (fence[0] == "~" or "`" not in rest):
            opened = fence
        elif opened and fence.startswith(opened) and not rest.strip():
            opened = ""
    return f"{markdown}\n{opened}".rstrip()
