"""Compares a build's diff with its plan."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import attrs

from consensus_core.rules.builds.agreements import Agreement, find_unseen
from consensus_core.rules.builds.claims import match_claims
from consensus_core.rules.builds.coverage import Coverage
from consensus_core.rules.builds.cues import cues
from consensus_core.rules.builds.deletions import find_contrary
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.file_sets import read_files
from consensus_core.rules.builds.incidental import Subjects, is_lock_file, reason_by_kind, stem_of
from consensus_core.rules.builds.mentions import Sentence
from consensus_core.rules.builds.reading import PlanReading, read_plan
from consensus_core.rules.builds.repository import PathIndex, composed, folders_of
from consensus_core.rules.builds.results import (
    BuildCheck,
    BuildFlag,
    CheckedStep,
    Evidence,
    FlagKind,
    IncidentalFile,
    StepFile,
)
from consensus_core.rules.builds.wishes import FileWish
from consensus_core.rules.plans.builds import Step

# `RateLimiter` and `app.rate_limiter` may name a file. A single plain word is too common.
_IDENTIFIER = re.compile(r"`(?=[\w.-]{1,100}`)(?:[\w.]+\.(\w+)|(\w+[a-z0-9][A-Z_-][\w-]+))`")
_PLAN_FILE = re.compile(r"\bplans?/([^/]+)\.md$")
_LETTERS = re.compile(r"[^\W\d_]+")


def check(
    plan: str | Mapping[str, str],
    files: Sequence[FileDiff],
    *,
    known: Collection[str] = (),
    claims: Sequence[Step] = (),
    agreed: Sequence[Agreement] = (),
    plan_paths: Collection[str] = (),
) -> BuildCheck:
    """Check the files that a build changed against the markdown of its plan.

    A plan of several files is given as their texts, by their paths.
    `known` is every path in the repository before the build. `claims` is the agent's account of
    its steps, and `agreed` is the wording that threads changed. `plan_paths` is where the plan
    itself is kept: a change there is no evidence of anything.
    """
    own = set(map(composed, plan_paths))
    plans = [file for file in files if not own.isdisjoint(map(composed, file.paths))]
    work = [file for file in files if own.isdisjoint(map(composed, file.paths))]
    by_path = {composed(path): file for file in work for path in file.paths}
    index = PathIndex(known, by_path)
    reading = read_plan(plan, index) if isinstance(plan, str) else read_files(plan, index)
    wishes = [w for w in reading.wishes if not (_is_about(w, own) or _is_the_plan(w, reading))]
    coverage = Coverage(wishes, index, work)

    shown: defaultdict[int | None, dict[str, StepFile]] = defaultdict(dict)
    missing: dict[str, BuildFlag] = {}
    for wish, paths in coverage.requests:
        for file in (by_path[path] for path in paths):
            shown[wish.step][file.path] = StepFile(file.path, file.status, file.added, file.removed)
        if not paths:
            path = wish.name.shown
            shown[wish.step][path] = StepFile(path)
            if path not in missing or (missing[path].step is None and wish.step is not None):
                missing[path] = _flag("missing", path, wish)
    for wish, file in find_contrary(coverage, by_path):
        path = wish.name.shown if wish.name.is_folder else file.path
        missing.setdefault(path, attrs.evolve(_flag("missing", path, wish), status=file.status))

    matched, unmatched = match_claims(reading.steps, claims)
    verdicts = list(_judge(work, coverage, reading))
    flags = [verdict for verdict in verdicts if isinstance(verdict, BuildFlag)]
    return BuildCheck(
        steps=tuple(
            CheckedStep(
                number=step.number,
                label=step.label,
                title=step.title,
                file=step.file,
                line=step.line,
                files=tuple(shown[step.number].values()),
                evidence=_evidence(shown[step.number].values()),
                claim=matched.get(step.number),
            )
            for step in reading.steps
        ),
        missing=_without_companions(
            missing, begun={step for step in shown if _evidence(shown[step].values()) != "none"}
        ),
        unplanned=tuple(flag for flag in flags if flag.kind == "unplanned"),
        forbidden=tuple(flag for flag in flags if flag.kind == "forbidden"),
        unseen=find_unseen(agreed, reading, work),
        incidental=(
            *(IncidentalFile(file.path, "plan") for file in plans),
            *(verdict for verdict in verdicts if isinstance(verdict, IncidentalFile)),
        ),
        unmatched_claims=unmatched,
    )


def _is_about(wish: FileWish, own: Collection[str]) -> bool:
    """Tell a wish for one of the plan's own files, which may be named by the end of its path."""
    name = wish.name
    if name.is_folder or name.is_glob or name.shown in own:
        return name.shown in own
    # A plan that was moved when it was done still names its old place.
    end = name.written if name.paths else name.written.rpartition("/")[2]
    return name.written not in name.paths and any(path.endswith(f"/{end}") for path in own)


def _is_the_plan(wish: FileWish, reading: PlanReading) -> bool:
    """Tell the file of a plan that git does not have, by its folder and by the plan's title."""
    found = None if wish.name.paths else _PLAN_FILE.search(wish.name.written.lower())
    if not found or "T" not in cues(wish.sentence.masked):
        return False
    title = next((s.text for s, _ in reading.sentences if s.block.kind == "heading"), "")
    return {*_LETTERS.findall(found[1])} <= {*_LETTERS.findall(title.lower())}


def _judge(
    files: Sequence[FileDiff], coverage: Coverage, reading: PlanReading
) -> Iterator[BuildFlag | IncidentalFile]:
    """Flag or excuse each changed file that no step asks for."""
    subjects = Subjects([*coverage.planned, *(file.path for file in files)])
    identifiers = _identifiers(reading)
    for file in files:
        wishes = coverage.of(file.paths)
        banned = file.paths if "leave" in wishes else ()
        if bans := [(path, ban) for path in banned if (ban := coverage.ban(path))]:
            yield _flag("forbidden", *bans[0])
        elif "change" in wishes:
            continue
        elif wish := wishes.get("optional"):
            yield IncidentalFile(file.path, "optional", wish.sentence.quote)
        elif wish := coverage.moved.get(file.path):
            yield IncidentalFile(file.path, "moved", wish.sentence.quote)
        elif reason := reason_by_kind(file) or ("test" if subjects.tested_by(file.path) else None):
            yield IncidentalFile(file.path, reason)
        elif wish := wishes.get("mention"):
            yield IncidentalFile(file.path, "mentioned", wish.sentence.quote)
        elif wish := wishes.get("example"):
            yield _flag("unplanned", file.path, wish)
        else:
            yield _unnamed(file.path, coverage, identifiers)


def _unnamed(
    path: str, coverage: Coverage, identifiers: dict[str, Sentence]
) -> BuildFlag | IncidentalFile:
    if sentence := identifiers.get(stem_of(path)):
        return IncidentalFile(path, "mentioned", sentence.quote)
    if coverage.is_in_new_folder(path):
        return IncidentalFile(path, "new folder")
    return BuildFlag(kind="unplanned", key=f"unplanned:{path}", path=path)


def _identifiers(reading: PlanReading) -> dict[str, Sentence]:
    """Find the classes and modules that the steps name, each as a file's stem."""
    return {
        stem_of(dotted or joined): sentence
        for sentence, step in reading.sentences
        if step is not None and "`" in sentence.text and sentence.block.kind != "code"
        for dotted, joined in _IDENTIFIER.findall(sentence.text)
        if not sentence.names or not dotted
    }


def _without_companions(
    missing: dict[str, BuildFlag], begun: Collection[int | None]
) -> tuple[BuildFlag, ...]:
    """Let the flag on a file speak for its folder.

    Where a whole step was left out, it also speaks for the file's test and lock file.
    """
    folders = {(folder, flag.step) for path, flag in missing.items() for folder in folders_of(path)}
    subjects = Subjects(missing)
    flagged = {flag.step for path, flag in missing.items() if not is_lock_file(path)}
    return tuple(
        flag
        for path, flag in missing.items()
        if (path, flag.step) not in folders
        if flag.step in begun
        or not (subjects.tested_by(path) or (is_lock_file(path) and flag.step in flagged))
    )


def _flag(kind: FlagKind, path: str, wish: FileWish) -> BuildFlag:
    sentence = wish.sentence
    return BuildFlag(
        kind=kind,
        key=f"{kind}:{path}",
        path=path,
        quote=sentence.quote,
        file=sentence.file,
        line=sentence.line,
        step=wish.step,
    )


def _evidence(files: Iterable[StepFile]) -> Evidence:
    changed = [file.status is not None for file in files]
    if not changed:
        return "no evidence"
    return "all" if all(changed) else "some" if any(changed) else "none"
