"""Follows a passage from an old text into a new one, through their alignment."""

from difflib import SequenceMatcher

from consensus_core.rules.text.alignment import GONE, Alignment
from consensus_core.rules.text.sequences import shared_length
from consensus_core.rules.text.visible import Span

# The share of a passage's words that must remain, and of the passage with its context.
_SURVIVAL = 0.4
# How many words on each side, within the block, are a passage's context.
_CONTEXT = 8
# Survivors further apart than this, plus the passage's length, have gone separate ways.
_DRIFT = 30
# Letters in common for a short passage to count as respelled, not replaced.
_RESPELLED = 0.8
_RESPELLED_LENGTHS = range(4, 60)


def follow(alignment: Alignment, passage: Span) -> Span | None:
    """Find where a passage stands now, or None if it was deleted or replaced."""
    if unchanged := _in_unchanged_blocks(alignment, passage):
        return unchanged
    words = alignment.old.within(*passage)
    if not words:
        return _follow_marks(alignment, passage, words.start)
    kept = _survivors(alignment, words)
    if len(kept) < _SURVIVAL * len(words) or not _has_context(alignment, words, kept):
        return _respelled(alignment, passage, words)
    first, last = alignment.words[kept[0]], alignment.words[kept[-1]]
    first -= _reworded_edge(alignment, kept[0], kept[0] - words[0], -1)
    last += _reworded_edge(alignment, kept[-1], words[-1] - kept[-1], 1)
    return _with_edges(alignment, passage, words, range(first, last + 1))


def replacement(alignment: Alignment, passage: Span) -> Span | None:
    """Find what was written in a passage's place, or None if nothing was."""
    words = alignment.old.within(*passage)
    if not words:
        return None
    was, now = _hole(alignment, words)
    if not now or _came_from_elsewhere(alignment, was, now):
        return None
    old_blocks = alignment.old.visible.blocks_of(alignment.old.span(was))
    new_blocks = alignment.new.visible.blocks_of(alignment.new.span(now))
    if len(old_blocks) == len(new_blocks):
        # Neighbouring blocks were rewritten too, so keep to the passage's own.
        own = alignment.old.visible.blocks_of(alignment.old.span(words))
        blocks, shift = alignment.new.visible.blocks, new_blocks.start - old_blocks.start
        inside = alignment.new.within(blocks[own[0] + shift].start, blocks[own[-1] + shift].end)
        now = range(max(now.start, inside.start), min(now.stop, inside.stop))
    return _with_edges(alignment, passage, words, now) if now else None


def is_unchanged(alignment: Alignment, passage: Span) -> bool:
    """Tell whether the blocks that a passage stands in are as they were, wherever they are now."""
    return _in_unchanged_blocks(alignment, passage) is not None


def grew(alignment: Alignment, passage: Span) -> bool:
    """Tell whether words were inserted right against a passage, within its sentence."""
    words = alignment.old.within(*passage)
    if not words:
        return False
    for edge, step in ((words[0], -1), (words[-1], 1)):
        now = alignment.words[edge]
        if now == GONE or alignment.new.starts_sentence(now + (step > 0)):
            continue
        beside = edge + step
        ended = alignment.old.starts_sentence(edge + (step > 0))
        if ended or alignment.words[beside] not in (GONE, now + step):
            return True
    return False


def _in_unchanged_blocks(alignment: Alignment, passage: Span) -> Span | None:
    old, new = alignment.old.visible, alignment.new.visible
    blocks = old.blocks_of(passage)
    first = alignment.blocks[blocks.start]
    if first == GONE or alignment.blocks[blocks.start : blocks.stop] != list(
        range(first, first + len(blocks))
    ):
        return None
    shift = new.blocks[first].start - old.blocks[blocks.start].start
    return Span(passage.start + shift, passage.end + shift)


def _survivors(alignment: Alignment, words: range) -> list[int]:
    """Find the largest group of a passage's words that stayed together and in order."""
    groups: list[list[int]] = [[]]
    for word in words:
        if (now := alignment.words[word]) == GONE:
            continue
        if groups[-1] and not 0 < now - alignment.words[groups[-1][-1]] <= _DRIFT + len(words):
            groups.append([])
        groups[-1].append(word)
    return max(groups, key=len)


def _has_context(alignment: Alignment, words: range, kept: list[int]) -> bool:
    """Tell a passage that survived from common words that a rewrite happens to reuse."""
    first, last = alignment.words[kept[0]], alignment.words[kept[-1]]
    near = range(max(first - _DRIFT, 0), last + _DRIFT)
    before = range(max(words.start - _CONTEXT, alignment.old.block_of(words[0]).start), words.start)
    after = range(words.stop, min(words.stop + _CONTEXT, alignment.old.block_of(words[-1]).stop))
    kept_before, kept_after = (
        sum(alignment.words[word] in near for word in side) for side in (before, after)
    )
    total = len(before) + len(words) + len(after)
    return (
        kept_before + len(kept) + kept_after >= _SURVIVAL * total
        or len(kept) + max(kept_before, kept_after) >= _CONTEXT - 1
    )


def _reworded_edge(alignment: Alignment, survivor: int, lost: int, step: int) -> int:
    """Count the new words beside a survivor that stand for the `lost` old words beside it."""
    if not lost:
        return 0
    now = alignment.words[survivor]
    _, hole = _hole(alignment, range(survivor + step, survivor + step + 1))
    block = alignment.new.block_of(now)
    count = 0
    while count < lost and (word := now + step * (count + 1)) in hole and word in block:
        count += 1
    return count


def _hole(alignment: Alignment, words: range) -> tuple[range, range]:
    """Widen words to the nearest survivors, and give the new words between those survivors."""
    start, stop, total = words.start, words.stop, len(alignment.words)
    while start and alignment.words[start - 1] == GONE:
        start -= 1
    while stop < total and alignment.words[stop] == GONE:
        stop += 1
    now = range(
        alignment.words[start - 1] + 1 if start else 0,
        alignment.words[stop] if stop < total else len(alignment.new.keys),
    )
    return range(start, stop), now


def _came_from_elsewhere(alignment: Alignment, was: range, now: range) -> bool:
    """Tell whether most of some new words stood in another place before."""
    origins = alignment.origins[now.start : now.stop]
    return 2 * sum(word != GONE and word not in was for word in origins) > len(now)


def _respelled(alignment: Alignment, passage: Span, words: range) -> Span | None:
    """Follow a word or two whose spelling was mended where they stood."""
    was = "".join(alignment.old.keys[words.start : words.stop])
    neighbours = alignment.words[max(words.start - 1, 0) : words.start]
    neighbours += alignment.words[words.stop : words.stop + 1]
    if len(was) not in _RESPELLED_LENGTHS or GONE in neighbours:
        return None
    _, hole = _hole(alignment, words)
    now = "".join(alignment.new.keys[hole.start : hole.stop])
    if len(now) not in _RESPELLED_LENGTHS or SequenceMatcher(None, was, now).ratio() < _RESPELLED:
        return None
    return (
        _with_edges(alignment, passage, words, hole)
        if was != now or len(hole) != len(words)
        else None
    )


def _with_edges(alignment: Alignment, passage: Span, words: range, now: range) -> Span:
    """Give the new words the passage's own edges: its outer punctuation, or its cut in a word."""
    old, new = alignment.old, alignment.new
    old_text, new_text = old.visible.text, new.visible.text
    was, (start, end) = old.span(words), new.span(now)
    if passage.start <= was.start:
        marks = old_text[passage.start : was.start]
        start -= shared_length(
            marks[::-1], new_text[max(start - len(marks), 0) : start][::-1], 0, 0
        )
    elif old_text[was.start : old.ends[words[0]]] == new_text[start : new.ends[now[0]]]:
        start += passage.start - was.start
    if passage.end >= was.end:
        marks = old_text[was.end : passage.end]
        end += shared_length(marks, new_text, 0, end)
    elif old_text[old.starts[words[-1]] : was.end] == new_text[new.starts[now[-1]] : end]:
        end -= was.end - passage.end
    if start >= end:
        return new.span(now)
    return Span(start + (new_text[start] == " "), end - (new_text[end - 1] == " "))


def _follow_marks(alignment: Alignment, passage: Span, next_word: int) -> Span | None:
    """Follow a passage with no words, such as `=>`, by the word on either side of it."""
    old, new = alignment.old, alignment.new
    sides = ((next_word - 1, old.ends, new.ends), (next_word, old.starts, new.starts))
    for word, was, now in sides:
        if 0 <= word < len(old.keys) and alignment.words[word] != GONE:
            shift = now[alignment.words[word]] - was[word]
            start, end = min(passage.start, was[word]), max(passage.end, was[word])
            if start + shift >= 0 and new.visible.text.startswith(
                old.visible.text[start:end], start + shift
            ):
                return Span(passage.start + shift, passage.end + shift)
    return None
