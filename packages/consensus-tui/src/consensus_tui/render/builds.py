"""A round of a build, as the rows of its screen."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import attrs

from consensus_core import Stamp, ThreadView, answers
from consensus_core.rules.builds.descriptions import EVIDENCE
from consensus_tui.render import build_summary
from consensus_tui.render.build_summary import heading
from consensus_tui.render.code_rows import (
    BLANK,
    BuildRow,
    file_heading,
    file_lines,
    indented,
    words,
)
from consensus_tui.render.document import prose
from consensus_tui.render.styled_text import Line, StyledText, label, wrap
from consensus_tui.render.threads import ThreadCard

_EVIDENCE_LOOKS = {"all": "good", "some": "warning", "none": "bad", "no evidence": "warning"}


@attrs.frozen(kw_only=True)
class _InlineCard(ThreadCard):
    """A thread that stands at its subject, and so need not name it."""

    def _top(self, width: int) -> Iterator[Line]:
        yield self._heading(width)


class BuildLayout:
    """`draft` is the line and the text of the person's unposted comment."""

    def __init__(
        self,
        built: answers.BuildReview,
        who: Callable[[Stamp], str],
        has_draft: Callable[[str], bool],
        draft: tuple[answers.LineAnchor, str] | None,
    ) -> None:
        self._built, self._who, self._has_draft = built, who, has_draft
        self._unshown = {file.path: file for file in built.files}
        self._new = {x.path: [line.line for line in x.lines if line.line] for x in built.changes}
        # The rows that go under a line, by that line's key.
        self._under: defaultdict[object, list[BuildRow]] = defaultdict(list)
        for thread in built.line_threads:
            self._under[self._key(thread.line_anchor)].append(self._thread(thread))
        if draft:
            row = BuildRow("draft", partial(_draft, *draft), draft[0])
            self._under[self._key(draft[0])].append(row)

    def rows(self) -> list[BuildRow]:
        """Give the flags, what is new, the diff by step, and then what was only said."""
        built = self._built
        diff = [*self._steps(), *self._other_files()]
        unplaced = [self._away(row) for rows in self._under.values() for row in rows]
        return [
            *build_summary.standing(built, self._who),
            *build_summary.flags(built, self._who),
            *build_summary.changes(built),
            *(heading("Comments on lines that this round does not show") if unplaced else ()),
            *unplaced,
            *diff,
            *self._opinions(),
            *heading("The build log: what the agent says, and the replies"),
            self._thread(built.thread),
        ]

    def _key(self, at: answers.LineAnchor | None) -> object:
        if at and not at.gone and (at.log, at.round) == (self._built.id, self._built.round):
            return at.path, at.side, at.line
        return "elsewhere"

    def _steps(self) -> Iterator[BuildRow]:
        read = {number for opinion in self._built.opinions for number in opinion.steps}
        for step in self._built.steps:
            typeset = partial(_step, step, has_opinion=step.number in read)
            yield from (BLANK, BuildRow(("step", step.number), typeset))
            for each in step.files:
                if file := self._unshown.pop(each.path, None):
                    yield from self._file(file)
                else:
                    said = label(" · shown above" if each.status else " · not changed", "muted")
                    name = label(f"── {each.path}")
                    yield words(("step", step.number, each.path), name, said)

    def _other_files(self) -> Iterator[BuildRow]:
        reasons = {x.path: f"not flagged: {x.reason}" for x in self._built.incidental}
        files = sorted(self._unshown.values(), key=lambda file: file.path in reasons)
        yield from heading("Files that no step asks for") if files else ()
        for file in files:
            yield from self._file(file, reasons.get(file.path, ""))

    def _file(self, file: answers.FileDiff, reason: str = "") -> Iterator[BuildRow]:
        flags = (StyledText(f.kind, "bad") for f in self._built.flags if f.path in file.paths)
        yield file_heading(file, *flags, StyledText(reason, "muted"))
        for row in file_lines(file, self._new.get(file.path, ())):
            yield row
            yield from self._under.pop(row.key, ())

    def _opinions(self) -> Iterator[BuildRow]:
        if opinions := self._built.opinions:
            yield from heading("A model's opinion, which is not evidence")
        for each in opinions:
            steps = f"step{'s' * bool(each.steps[1:])} {', '.join(map(str, each.steps))}"
            yield words(("opinion by", each.run), label(f"{each.llm}, on {steps}:", "strong"))
            yield BuildRow(("opinion", each.run), partial(prose, each.text))

    def _thread(self, thread: ThreadView) -> BuildRow:
        has_draft = self._has_draft(thread.id)
        card = _InlineCard(thread=thread, who=self._who, made={}, has_draft=has_draft)
        edge = StyledText("  ┃ ", card.tone)
        return BuildRow(thread.id, lambda width: indented(card.unfolded(width - 4), edge), thread)

    @staticmethod
    def _away(row: BuildRow) -> BuildRow:
        """Name the line of a thread that does not stand at it."""
        if not (isinstance(row.subject, ThreadView) and (at := row.subject.line_anchor)):
            return row
        place = [label(f"On {at.place}: "), label(at.code, "code")]
        return row._replace(typeset=lambda width: [*wrap(place, width), *row.typeset(width)])


def _step(step: answers.CheckedStep, width: int, *, has_opinion: bool) -> Iterator[Line]:
    yield from wrap([label(f"Step {step.label or step.number}. {step.title}", "h2")], width)
    claim = step.claim
    claimed = f"{claim.status}{f' ({claim.note})' * bool(claim.note)}" if claim else "nothing"
    facts = [
        ("The diff shows", StyledText(EVIDENCE[step.evidence], _EVIDENCE_LOOKS[step.evidence])),
        ("The agent says", label(claimed, "em")),
        *([("A model's opinion", StyledText("after the diff", "em"))] if has_opinion else []),
    ]
    for source, fact in facts:
        lines = wrap([StyledText(f"{source}: ", "muted"), fact], width - 2)
        yield from indented(lines, StyledText("  "))


def _draft(at: answers.LineAnchor, text: str, width: int) -> Iterator[Line]:
    title = label(f"Your draft on {at.place}, round {at.round} · c resumes it", "accent em")
    lines = [*wrap([title], width - 4), *prose(text, width - 4)]
    return indented(lines, StyledText("  ┃ ", "accent"))
