"""Reads a text by parsing only the segments in which it differs from one that is already read."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from consensus_core.rules.text.lines import BOM, split_lines
from consensus_core.rules.text.segments import Segments, end_tags, may_hold_formula
from consensus_core.rules.text.sequences import Gap, differences
from consensus_core.rules.text.visible import Block, Span, Visible, visible


class _Part(NamedTuple):
    """The blocks on some lines of a document, and the line at which those are to stand."""

    document: Visible
    lines: Span
    at: int


def reread(old: str, document: Visible, new: str) -> Visible:
    """Give `visible(new)`, knowing that `old` reads as `document`. Both have LF and no BOM."""
    if new == old:
        return document
    parts = _parts(old, document, new)
    return _put_together(parts) if parts else visible(BOM + new)


def _parts(old: str, document: Visible, new: str) -> list[_Part] | None:
    """Parse what changed. Give None if that is most of the text, or may affect the rest."""
    was, now, tags = split_lines(old), split_lines(new), end_tags(new)
    at_items = not (may_hold_formula(old) or may_hold_formula(new))
    segments, changed = Segments(was, document.blocks, at_items=at_items), differences(was, now)
    windows = _windows(segments, changed)
    if any("[" in "".join(now[each.new_start : each.new_end]) for each in windows):
        windows = _windows(segments, _with_definitions(changed, was))
    keeps_front_matter = windows[0].old_start and _has_front_matter(was, document)
    is_most = 2 * sum(each.new_end - each.new_start for each in windows) > len(now)
    if is_most or tags != end_tags(old) or (new.startswith("---") and not keeps_front_matter):
        return None
    # A line after each window shows whether something is left open in it, such as a fence.
    probes = [segments.stand_in(each.old_end) for each in windows]
    before, after = [tags], [tags]
    for window, probe in zip(windows, probes, strict=True):
        before += [*was[window.old_start : window.old_end], probe]
        after += [*now[window.new_start : window.new_end], probe]
    if not _define_the_same("".join(before), "".join(after)):
        return None
    excerpt = visible("".join(after))
    starts = {block.first_line for block in excerpt.blocks}
    parts, kept, at, line = [], 0, 0, tags.count("\n")
    for window, probe in zip(windows, probes, strict=True):
        lines = Span(line, line + window.new_end - window.new_start)
        if probe and lines.end not in starts:
            return None
        parts += [
            _Part(document, Span(kept, window.old_start), at),
            _Part(excerpt, lines, window.new_start),
        ]
        kept, at, line = window.old_end, window.new_end, lines.end + probe.count("\n")
    return [*parts, _Part(document, Span(kept, len(was)), at)]


def _has_front_matter(lines: Sequence[str], document: Visible) -> bool:
    first = document.blocks[0]
    return not first.first_line and lines[first.end_line - 1] in ("---\n", "...\n")


def _windows(segments: Segments, changed: Iterable[Gap]) -> list[Gap]:
    """Widen changes to whole segments, with an unchanged line on each side, and join what meets."""
    windows: list[Gap] = []
    for gap in changed:
        reached = windows[-1].old_end if windows else -1
        start = segments.start(gap.old_start - 1) if gap.old_start > reached else reached
        new_start = gap.new_start - (gap.old_start - start)
        if start <= reached:
            start, _, new_start, _ = windows.pop()
        end = segments.end(gap.old_end) if gap.old_end >= reached else reached
        windows.append(Gap(start, end, new_start, gap.new_end + end - gap.old_end))
    return windows


def _with_definitions(changed: Sequence[Gap], lines: Sequence[str]) -> list[Gap]:
    """Count each line that may define a label as changed, so that links are read as links."""
    found = list(changed)
    for number in (n for n, line in enumerate(lines) if "]:" in line):
        index = bisect_left(changed, number + 1, key=lambda gap: gap.old_start)
        above = changed[index - 1] if index else Gap(0, 0, 0, 0)
        if above.old_end <= number:
            moved = number + above.new_end - above.old_end
            found.append(Gap(number, number + 1, moved, moved + 1))
    return sorted(found)


def _define_the_same(old: str, new: str) -> bool:
    # The parser is slow to import, and most calls parse nothing.
    from consensus_core.rules.text.markdown import labels  # noqa: PLC0415

    return labels(old) == labels(new)


def _put_together(parts: Iterable[_Part]) -> Visible:
    texts: list[str] = []
    blocks: list[Block] = []
    for document, lines, at in parts:
        first, stop = (bisect_left(document.blocks, n, key=lambda b: b.first_line) for n in lines)
        if own := document.blocks[first:stop]:
            texts.append(document.text[own[0].start : own[-1].end])
            right, down = (blocks[-1].end + 1 if blocks else 0) - own[0].start, at - lines.start
            blocks += _moved(own, right, down) if right or down else own
    return Visible(" ".join(texts), tuple(blocks))


def _moved(blocks: Iterable[Block], right: int, down: int) -> list[Block]:
    return [
        Block(start + right, end + right, first + down, stop + down, heading)
        for start, end, first, stop, heading in blocks
    ]
