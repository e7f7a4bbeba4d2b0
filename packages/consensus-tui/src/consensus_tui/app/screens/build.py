"""What a person can do with a build."""

from collections.abc import Callable, Iterator
from functools import partial

import attrs

from consensus_core import Client, ThreadView, answers
from consensus_tui.app.drafts import Draft
from consensus_tui.app.screens.build_reader import BuildReader
from consensus_tui.app.screens.dialogs import Prompt, Question
from consensus_tui.app.state import background, keys
from consensus_tui.render.build_summary import flag_lines
from consensus_tui.render.code_rows import CodeLine
from consensus_tui.render.document import prose
from consensus_tui.render.phrases import counted
from consensus_tui.render.styled_text import Line, StyledText, label, wrap


class BuildScreen(BuildReader):
    """Each key acts on the row with the cursor, or on the whole build."""

    BINDINGS = [  # noqa: RUF012
        *keys(
            {
                "c": ("comment(False)", "Comment: on the line"),
                "r": ("reply", "Reply: on the thread, or else on the build log"),
                "e": ("close_thread", "Close thread: agree to its last reply"),
                "d": ("dismiss_flag", "Dismiss: the flag, with a reason"),
            },
            {"q": ("comment(True)", "Ask about the line")},
            at_once=True,
        ),
        *keys({"d": ("restore_flag", "Undo: raise the dismissed flag again")}, at_once=True),
        *keys(
            {
                "A": ("accept", "Accept: the build"),
                "C": ("commit", "Commit: what the run changed"),
                "u": ("mark_reviewed", "Reviewed: mark this round as reviewed"),
            }
        ),
    ]

    def offers(self, built: answers.BuildReview) -> dict[str, bool]:
        overview, subject, log = self.app_state.overview, self.view.subject, built.thread
        spot = overview.spots.get(self.plan)

        def can(operation: str) -> bool:
            return bool(spot and not spot.is_archived and overview.can(operation, spot.project.id))

        decides = can("dismiss_flag") and log.may_resolve and self.is_latest
        thread = subject if isinstance(subject, ThreadView) and subject.line_anchor else None
        is_open = bool(thread and thread.may_resolve and thread.state != "applied")
        is_line = isinstance(subject, CodeLine | answers.LineAnchor)
        return super().offers(built) | {
            "comment": can("comment_on_build") and is_line,
            "reply": can("reply"),
            "close_thread": can("accept") and is_open,
            "dismiss_flag": decides and isinstance(subject, answers.BuildFlag),
            "restore_flag": decides and isinstance(subject, answers.DismissedFlag),
            "accept": can("accept") and log.may_resolve and self.is_latest and not log.resolved,
            "commit": can("commit_build") and built.commit_due and bool(log.resolved),
            "mark_reviewed": can("mark_build_reviewed") and bool(built.rounds),
        }

    def action_comment(self, question: bool) -> None:  # noqa: FBT001
        """Begin a thread on the line. A draft on another line stays there, unless it is moved."""
        built, line = self.built, self.view.subject
        draft = self.composer.current("line", self.plan)
        if not (built and isinstance(line, CodeLine)):
            return self._write(draft)
        at = answers.LineAnchor(
            log=built.id,
            round=built.round,
            path=line.path,
            line=line.number,
            side=line.side,
            code=line.code,
        )
        here = attrs.evolve(draft, line=at, question=question)
        if draft.is_blank or draft.line in (None, at):
            return self._write(here)
        title = f"You have a draft on {draft.line.place if draft.line else ''}"
        choices = {"Go back to it": draft, "Move it to this line": here}
        self.app.push_screen(Question(title, choices, partial(prose, draft.text)), self._write)
        return None

    def action_reply(self) -> None:
        if built := self.built:
            subject = self.view.subject
            thread = subject if isinstance(subject, ThreadView) else built.thread
            does = "Reopen, with a reply" if thread.resolved else "Reply"
            on = thread.line_anchor.place if thread.line_anchor else "the build log"
            draft = self.composer.current("reply", self.plan, thread.id)
            self.composer.open(draft, f"{does} on {on}", may_resolve=False)
            self.call_after_refresh(self.view.reveal)

    def action_close_thread(self) -> None:
        if not self.view.reveal_end():
            self.notify("This is its last word. Press again to agree to it.", timeout=3)
        elif isinstance(thread := self.view.subject, ThreadView):
            self._change(partial(self._accept, thread))

    def action_dismiss_flag(self) -> None:
        if isinstance(flag := self.view.subject, answers.BuildFlag) and self.built:
            dismiss = partial(
                Client.dismiss_flag, id=self.plan, thread=self.built.id, flag=flag.key
            )

            async def send(reason: str) -> None:
                await self.app_state.link.write(partial(dismiss, reason=reason))
                await self.loader.now()

            self.app.push_screen(
                Prompt(f"Why dismiss the flag on {flag.path or flag.value}?", send)
            )

    def action_restore_flag(self) -> None:
        if isinstance(flag := self.view.subject, answers.DismissedFlag) and self.built:
            log = self.built.id
            self._change(partial(Client.restore_flag, id=self.plan, thread=log, flag=flag.key))

    @background
    async def action_mark_reviewed(self) -> None:
        if built := self.built:
            await self.app_state.link.write(
                lambda me: me.mark_build_reviewed(id=self.plan, thread=built.id, round=built.round)
            )
            self.since = None
            await self.loader.now()
            self.notify(f"Round {built.round} is marked as reviewed.", timeout=3)

    @background
    async def action_accept(self) -> None:
        if built := self.built:
            drafts, threads = self.app_state.drafts, (built.thread, *built.line_threads)
            unsent = int(drafts.has("line", self.plan))
            unsent += sum(drafts.has("reply", self.plan, each.id) for each in threads)
            who = self.app_state.overview.who(built.thread.replies[-1])
            text = partial(_before_accepting, built, who, unsent)
            choices = {"Accept": True, "Cancel": False}
            # With something left open, Enter alone must not accept.
            if built.flags or built.warnings or unsent:
                choices = {"Cancel": False, "Accept anyway": True}
            asked = Question("Accept this build?", choices, text)
            asked.hint = "↑ ↓ scroll · ← → choose · Esc cancels"
            if await self.app.push_screen_wait(asked):
                self._change(partial(self._accept, built.thread), to_top=True)

    def action_commit(self) -> None:
        if built := self.built:
            self._change(partial(Client.commit_build, id=self.plan, thread=built.id), to_top=True)

    def _write(self, draft: Draft | None) -> None:
        if draft and draft.line:
            kind = "Question" if draft.question else "Comment"
            self.composer.open(draft, f"{kind} on {draft.line.place}", may_resolve=False)
            self.redraw()
            self.call_after_refresh(self.view.reveal)

    def _accept(self, thread: ThreadView, client: Client) -> None:
        seen = thread.replies[-1].id
        client.accept(id=self.plan, thread=thread.id, last_reply=seen, unchanged=True)

    @background
    async def _change(self, write: Callable[[Client], object], *, to_top: bool = False) -> None:
        try:
            await self.app_state.link.write(write)
        finally:
            self.loader.soon()
        if to_top:
            self.view.go_to("top")


def _before_accepting(
    built: answers.BuildReview, who: str, unsent: int, width: int
) -> Iterator[Line]:
    """Say what accepting passes over, and show the post that it agrees to."""
    threads = sum(each.state != "applied" for each in built.line_threads)
    notes = [
        f"{counted(len(built.flags), 'flag')} still open." * bool(built.flags),
        f"Accepting closes {counted(threads, 'open line thread')}." * bool(threads),
        f"You have {counted(unsent, 'unposted draft')}, which nobody else can see." * bool(unsent),
        *(each.text for each in built.warnings),
    ]
    for note in filter(None, notes):
        yield from wrap([label(note, "warning")], width)
    for flag in built.flags:
        yield from flag_lines(flag, width)
    yield from [[]] * any(notes)
    yield from wrap([StyledText("The log's last post, by ", "muted"), label(who, "strong")], width)
    yield from prose(built.thread.replies[-1].text, width)
