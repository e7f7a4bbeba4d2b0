"""A thread, in brief and in full."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import attrs

from consensus_core import Change, Stamp, ThreadView, answers
from consensus_core.rules import wording
from consensus_core.rules.plans import offers
from consensus_core.rules.text.visible import visible
from consensus_tui.render.document import prose
from consensus_tui.render.phrases import counted, diff, listing, local_time
from consensus_tui.render.styled_text import Line, StyledText, clip, joined, label, spread, wrap
from consensus_tui.shared.changes import UNDONE, Unreviewed, applied_words, links_by_hand
from consensus_tui.shared.output import brief, committed

# What a thread's applies changed, by the revision that each made. 0.1.0 did not store it with them.
Made: TypeAlias = Mapping[int | None, Sequence[Change]]

_LONGEST_QUOTE = 200


class Layout(NamedTuple):
    """A card's lines. Those at `last_word` are what a key would agree to."""

    lines: list[Line]
    last_word: range


@attrs.frozen(kw_only=True)
class ThreadCard:
    """`plan` and `why` are for a thread that is shown away from its plan."""

    thread: ThreadView
    who: Callable[[Stamp], str]
    made: Made
    has_draft: bool
    unreviewed: Unreviewed | None = None
    may_link: bool = False
    plan: str = ""
    why: str = ""

    @property
    def key(self) -> str:
        """The thread's id."""
        return self.thread.id

    @property
    def tone(self) -> str:
        """The look of its state."""
        return self.thread.state

    def folded(self, width: int) -> list[Line]:
        """Give its standing, its passage and its last word."""
        thread = self.thread
        last: Stamp = thread.replies[-1]
        text = thread.replies[-1].text
        if thread.applied and thread.state == "applied":
            last, text = thread.applied, thread.applied.outcome
        who = label(f"{last.service or self.who(last)}: ", "muted")
        word = [who, label(visible(text[: 4 * width]).text)]
        if thread.undone:
            word = [StyledText("Its change is undone", "warning")]
        return [self._heading(width), clip([self._quote()], width), clip(word, width)]

    def unfolded(self, width: int) -> list[Line]:
        """Give all that was said and done."""
        return self.layout(width).lines

    def layout(self, width: int) -> Layout:
        """Give the posts, then what is on offer, then the changes that bear on the thread."""
        posts = sorted(
            [*self._replies(width), *self._links(width), *self._applies(width)],
            key=lambda post: post[0].at,
        )
        *earlier, (last, said) = posts
        before = [*self._top(width), *(line for _, lines in earlier for line in ([], *lines)), []]
        lines = [*before, *said, *self._standing(last, width)]
        return Layout([*lines, *self._related(width)], range(len(before), len(lines)))

    def _top(self, width: int) -> Iterator[Line]:
        thread = self.thread
        yield self._heading(width)
        if notes := joined(self._notes()):
            yield from wrap(notes, width)
        yield from wrap([self._quote()], width)
        if thread.is_on_build:
            yield from wrap([StyledText("b opens the build", "accent")], width)
        if thread.anchor and thread.quoted and thread.quoted.text != thread.anchor.text:
            first = brief(thread.quoted.text, _LONGEST_QUOTE)
            yield from wrap([label(f"Started on “{first}”", "muted")], width)

    def _standing(self, last: Stamp, width: int) -> Iterator[Line]:
        """Say how the thread stands. What is on offer is repeated if a later post hides it."""
        thread, change = self.thread, offers.made_change(self.thread)
        if thread.undone:
            yield from ([], *wrap([StyledText(UNDONE, "warning")], width))
        if change:
            if isinstance(last, answers.Reply):
                is_last = last.change == change
            else:
                is_last = isinstance(last, answers.ChangeLink) and last.shown == change.words
            if not is_last:
                yield from ([], *wrap([StyledText("The change to accept:", "accent")], width))
                yield from diff(change.words, width)
        elif (post := offers.suggestion(thread)) and post != last:
            yield from ([], *wrap([StyledText("Still suggested:", "accent")], width))
            yield from diff(offers.wording(post), width)
        if thread.state == "resolved" and thread.resolved:
            yield from ([], *self._byline(thread.resolved, "resolved it", width))
            yield from wrap([StyledText("It waits to be applied.", "muted")], width)

    def _related(self, width: int) -> Iterator[Line]:
        if not (self.unreviewed and (related := self.unreviewed.related(self.thread))):
            return
        for heading, listed in related:
            yield from ([], *wrap([StyledText(heading, "strong")], width))
            yield from listing(listed, self.unreviewed.whole, width)
        if self.may_link:
            yield from wrap([StyledText("i links a change to this thread", "muted")], width)

    def _heading(self, width: int) -> Line:
        thread = self.thread
        state = StyledText(wording.state_label(thread.state), f"{thread.state} strong")
        draft = StyledText("Draft" * self.has_draft, "accent em")
        if self.plan:
            return spread([label(self.plan, "strong")], joined([draft, state]), width)
        if thread.detached and thread.state != "applied":
            kind = StyledText("Detached", "warning")
        else:
            kind = StyledText(
                "Build log" if thread.build else "Question" * thread.question, "muted"
            )
        turn = draft if self.has_draft else StyledText("Your turn" * thread.waiting_on_me, "accent")
        return spread(joined([state, kind]), joined([turn]), width)

    def _notes(self) -> Iterator[StyledText]:
        yield label(self.why, "accent")
        git, build = self.thread.git, self.thread.build
        # An earlier commit says nothing of what a run has changed since.
        if git and (git.error or git.pending or not (build and build.commit_due)):
            yield label(committed(git), "bad" if git.error else "good")
        if self.thread.untouched:
            yield StyledText(f"Untouched in revision {self.thread.untouched}", "warning")

    def _quote(self) -> StyledText:
        if at := self.thread.line_anchor:
            return label(f"On {at.place}: {brief(at.code, _LONGEST_QUOTE)}", "em")
        if (build := self.thread.build) and build.round:
            flags = f"{counted(build.flags, 'open flag')} in round {build.round}"
            return StyledText(flags, "bad" if build.flags else "muted")
        if not self.thread.anchor:
            return StyledText("The whole plan", "muted em")
        look = "em s muted" if self.thread.detached else "em"
        return label(f"“{brief(self.thread.anchor.text, _LONGEST_QUOTE)}”", look)

    def _byline(self, stamp: Stamp, did: str, width: int) -> Iterator[Line]:
        when = StyledText(local_time(stamp.at).replace(" ", "\N{NO-BREAK SPACE}"), "muted")
        return wrap([label(self.who(stamp), "strong"), label(f" {did} ", "muted"), when], width)

    def _replies(self, width: int) -> Iterator[tuple[Stamp, list[Line]]]:
        for reply in self.thread.replies:
            did = "claims a change" if reply.change and reply.change.claimed else ""
            lines = [*self._byline(reply, did, width), *prose(reply.text, width)]
            for words in filter(
                None, (offers.wording(reply), reply.change.words if reply.change else ())
            ):
                lines += diff(words, width)
            yield reply, lines

    def _links(self, width: int) -> Iterator[tuple[Stamp, list[Line]]]:
        for link in links_by_hand(self.thread):
            shown = diff(link.shown, width) if link.shown else ()
            yield link, [*self._byline(link, f"{link.kind}ed a change", width), *shown]

    def _applies(self, width: int) -> Iterator[tuple[Stamp, list[Line]]]:
        unshown = dict(self.made)
        for applied in self.thread.applies:
            lines = [*self._byline(applied, "applied it", width), *prose(applied.outcome, width)]
            made = unshown.pop(applied.revision, ())
            if words := applied_words(self.thread, applied):
                lines += diff(words, width)
                if applied.elsewhere:
                    more = StyledText("It changed more than this thread asked for.", "warning")
                    lines += wrap([more], width)
            for change in () if applied.shown else made:
                if change.elsewhere:
                    lines += wrap([StyledText("Away from its passage:", "warning")], width)
                lines += diff(change.words if change.in_markup else change.shown, width)
            yield applied, lines
