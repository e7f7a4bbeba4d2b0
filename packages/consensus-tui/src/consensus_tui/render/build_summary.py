"""What a reviewer reads before a build's diff: how it stands, its flags, and what is new."""

from collections.abc import Callable, Iterator
from functools import partial

from consensus_core import Stamp, answers
from consensus_core.rules.builds.descriptions import meaning
from consensus_tui.render.code_rows import BLANK, BuildRow, code, indented, words
from consensus_tui.render.phrases import counted, when
from consensus_tui.render.styled_text import Line, StyledText, label, wrap
from consensus_tui.shared import findings
from consensus_tui.shared.output import committed

_CHANGES = {"new": "new in the build", "changed": "changed", "dropped": "no longer in the build"}


def heading(title: str) -> Iterator[BuildRow]:
    """Start a section."""
    yield from (BLANK, words(("heading", title), StyledText(title, "h2")))


def standing(built: answers.BuildReview, who: Callable[[Stamp], str]) -> Iterator[BuildRow]:
    """Say who reported a round, what limits its check, and whether it is committed."""
    log = built.thread
    by = next((each for each in built.rounds if each.number == built.round), log.replies[0])
    said = f"Revision {built.revision}, reported by {who(by)} {when(by.at)}; "
    yield words("top", label(f"{said}{findings.SOURCES[built.source]}.", "muted"))
    for number, warning in enumerate(built.warnings):
        yield words(("warning", number), label(f"Warning: {warning.text}", "warning"))
    if log.resolved:
        yield words("accepted", label(f"Accepted by {who(log.resolved)}.", "good"))
    if log.git and (log.git.error or log.git.pending or not built.commit_due):
        yield words("git", label(committed(log.git), "bad" if log.git.error else "good"))
    if built.commit_due:
        first = "" if log.resolved else " They can be committed once the build is accepted."
        yield words("due", StyledText(f"The run's changes are not committed.{first}", "accent"))


def flags(built: answers.BuildReview, who: Callable[[Stamp], str]) -> Iterator[BuildRow]:
    """List the open flags, then the dismissed ones. With no diff, nothing is called unflagged."""
    if built.source != "none":
        yield from heading(counted(len(built.flags), "open flag"))
    for flag in built.flags:
        yield BuildRow(("flag", flag.key), partial(flag_lines, flag), flag)
    for each in built.dismissed:
        name = each.flag.path or each.flag.value
        said = label(f"Dismissed by {who(each)}: {each.flag.kind} {name}. “{each.reason}”", "muted")
        yield words(("flag", each.key), said, subject=each)


def flag_lines(flag: answers.BuildFlag, width: int) -> Iterator[Line]:
    """Lay out a flag, and the words of the plan that it quotes."""
    kind = StyledText(f"{flag.kind.capitalize()} ", "bad")
    name = label(flag.path or flag.value or "", "strong")
    yield from wrap([kind, name, StyledText(f": {meaning(flag)}")], width)
    if flag.quote:
        quote = [label(f"{findings.source(flag)}: ", "muted"), label(flag.quote, "em")]
        yield from indented(wrap(quote, width - 2), StyledText("  "))


def changes(built: answers.BuildReview) -> Iterator[BuildRow]:
    """Show what changed since the round that the person last reviewed."""
    if built.since is None:
        return
    yield from heading(f"Changed since round {built.since}")
    if not built.changes:
        sources = [x.source for x in built.rounds if x.number in (built.since, built.round)]
        said = "One of the two rounds has no diff to compare." if "none" in sources else "Nothing."
        yield words("unchanged", StyledText(said, "muted"))
    for change in built.changes:
        status = StyledText(f" · {_CHANGES[change.status]}", "muted")
        yield words(("change", change.path), label(change.path, "strong"), status)
        for number, line in enumerate(change.lines):
            text = ("+" if line.op == "added" else "-") + line.text
            cells = len(text) + 2 if text.isascii() and "\t" not in text else None
            typeset = partial(code, StyledText("  "), text)
            yield BuildRow(("change", change.path, number), typeset, cells=cells)
