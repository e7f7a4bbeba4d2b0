"""What a person can do with the plan that is open."""

from functools import partial

import attrs

from consensus_core import Client
from consensus_core.rules.plans import addresses, rounds
from consensus_core.rules.plans.plans import Verdict
from consensus_core.rules.text.visible import Span
from consensus_tui.app import posting
from consensus_tui.app.drafts import Draft, Passage
from consensus_tui.app.open_plan import OpenPlan
from consensus_tui.app.screens import going
from consensus_tui.app.screens.dialogs import Question
from consensus_tui.app.screens.editor import Editor
from consensus_tui.app.screens.history import History
from consensus_tui.app.screens.picker import Choice, Picker
from consensus_tui.app.screens.unsent import offer_to_send
from consensus_tui.app.screens.verdict import SignOffDialog
from consensus_tui.app.state import Navigate, background, keys
from consensus_tui.app.widgets.plan_view import FILTERS, PlanView
from consensus_tui.render import units
from consensus_tui.render.document import prose
from consensus_tui.render.inlines import Link
from consensus_tui.render.phrases import counted, listing
from consensus_tui.render.styled_text import StyledText, label


class Review(PlanView):
    """The keys are those of the web page."""

    BINDINGS = (
        keys(
            {
                "enter": ("move_here", "Move the thread here"),
                "c": ("comment", "Comment: on the pick, or on the whole plan"),
                "q": ("ask", "Ask: for an answer, and no rewrite"),
                "s": ("suggest", "Suggest: exact wording for the pick"),
                "v": ("words", "Words: pick by word, or by sentence again"),
            },
            {
                "m": ("reanchor", "Re-anchor the thread"),
                "right_square_bracket": ("next_change", "Next change"),
                "escape": ("put_down", "Put the pick or the thread down"),
            },
            at_once=True,
        )
        + keys(
            {
                "enter": ("follow", "Follow link: go where the picked link leads"),
                "g": ("go", "Go to file: another of this set"),
            },
            at_once=True,
        )
        + keys(
            {
                "A": ("sign_off('approve')", "Approve"),
                "S": ("sign_off('revise')", "Send back"),
                "E": ("edit(False)", "Edit"),
                "h": ("history", "History: compare revisions"),
            },
            {
                "ctrl+g": ("edit(True)", "Edit in $EDITOR"),
                "C": ("accept_changed", "Accept every passage that the agent changed"),
                "f": ("filter", "Filter the threads"),
                "o": ("outline", "Outline"),
                "T": ("state", "Set the state"),
                "d": ("show_changes", "Show the changes since your last review"),
                "u": ("mark_reviewed", "Mark as reviewed"),
            },
        )
    )

    def offers(self) -> dict[str, bool]:
        plan, overview, pick = (
            self.reading.whole.plan,
            self.app_state.overview,
            bool(self.document_view.pick),
        )
        edits = self.is_writable and overview.can("write_text", plan.project)
        reviews = edits and plan.kind == "plan"
        posts, has_changes = (
            reviews and not self.moving,
            bool(self.changes and self.changes.total),
        )
        is_new = bool(self.reading.set and self.reading.set.is_new(plan.id))
        offers = super().offers() | {
            "move_here": bool(self.moving) and pick,
            "comment": posts,
            "ask": posts and pick,
            "suggest": posts and pick,
            "words": pick,
            "reanchor": posts and self.subject is not None,
            "follow": not self.moving and bool(self._picked_links()),
            "go": self.reading.set is not None,
            "next_change": bool(self.changes and self.changes.placed),
            "show_changes": has_changes,
            "mark_reviewed": (has_changes or is_new)
            and overview.can("mark_reviewed", plan.project),
            "put_down": bool(pick or self.moving or self.cards.open or self.composer.draft),
            "sign_off": posts and overview.abilities.can_judge(self.reading.judged.plan),
            "edit": edits and not plan.files,
            "accept_changed": posts and self._count_changed() > 0,
            "filter": plan.kind == "plan",
            "outline": bool(self.reading.rendered.headings),
            "state": reviews and overview.can("set_state", plan.project),
        }
        if self.moving:
            offers |= dict.fromkeys(self.THREAD_ACTIONS, False)
        return offers

    def action_comment(self) -> None:
        draft = self.composer.current("thread", self.plan)
        if not (draft.is_blank or self.document_view.pick):
            self._write(draft)
        else:
            self._start(question=False, suggests=False)

    def action_ask(self) -> None:
        self._start(question=True, suggests=False)

    def action_suggest(self) -> None:
        self._start(question=False, suggests=True)

    def action_words(self) -> None:
        self.document_view.switch_unit()

    def action_put_down(self) -> None:
        if self.composer.draft:
            self.composer.action_close()
        elif self.document_view.pick or self.moving:
            self.document_view.set_pick(None)
            self.set_moving(None)
        else:
            self.choose(None)

    def action_reanchor(self) -> None:
        self.screen.set_focus(self.document_view)
        self.set_moving(self.cards.open)

    @background
    async def action_move_here(self) -> None:
        if not (self.moving and self.document_view.pick):
            return
        thread, passage = self.moving, self.reading.passage(self.document_view.pick)

        def move(client: Client) -> None:
            anchor = posting.anchor_of(client, self.plan, passage)
            client.reanchor(id=self.plan, thread=thread, anchor=anchor)

        await self.app_state.link.write(move)
        await self.reload()
        self.choose(thread)

    @background
    async def action_go(self) -> None:
        if self.reading.set and (
            id := await going.choose_file(self.app, self.reading.set, self.plan)
        ):
            self.post_message(Navigate(id))

    @background
    async def action_follow(self) -> None:
        links = self._picked_links()
        if links and (found := await going.follow(self.app, self.app_state, self.reading, links)):
            self.post_message(Navigate(found.plan or self.plan, heading=found.heading))

    def show_heading(self, fragment: str) -> None:
        """Go to the heading that a link names."""
        if span := addresses.find_heading(self.reading.rendered.document, fragment):
            self.document_view.scroll_to_line(self.document_view.lines_of(span).start)
            self._pick(span)
        else:
            self.notify("This plan has no such heading.")

    def action_next_change(self) -> None:
        rendered, at = (
            self.reading.rendered,
            self.document_view.pick.start if self.document_view.pick else -1,
        )
        places = [each.span for each in self.changes.placed] if self.changes else []
        blocks = [units.before(rendered, "block", span.start + 1) for span in places]
        found = [block for block in blocks if block]
        if found:
            self._pick(next((block for block in found if block.start > at), found[0]))

    @background
    async def action_show_changes(self) -> None:
        if not self.changes:
            return
        found = self.changes.unreviewed
        flagged_first = sorted(found.diff.changes, key=lambda change: not change.unasked)
        choices = {"Close": False}
        choices |= {"Mark as reviewed": True} if self.offers()["mark_reviewed"] else {}
        title = f"{counted(len(flagged_first), 'change')} since revision {found.diff.from_}"
        asked = Question(title, choices, partial(listing, flagged_first, found.whole))
        asked.add_class("tall")
        asked.hint = "↑ ↓ scroll · Esc closes"
        if await self.app.push_screen_wait(asked):
            self._mark(found.diff.to)

    def action_mark_reviewed(self) -> None:
        if self.changes and self.changes.unreviewed.flagged:
            self.action_show_changes()  # some may be off the screen
        elif self.changes:
            self._mark(self.changes.unreviewed.diff.to)

    @background
    async def _mark(self, revision: int) -> None:
        await self.app_state.link.write(
            partial(Client.mark_reviewed, id=self.plan, revision=revision)
        )
        await self.reload()

    @background
    async def action_outline(self) -> None:
        rendered = self.reading.rendered
        choices = [
            Choice(
                [StyledText("  " * (level - 1)), label(rendered.document.text[slice(*span)])], span
            )
            for level, span in rendered.headings
        ]
        span = await self.app.push_screen_wait(Picker("Outline", choices))
        if span and rendered is self.reading.rendered:
            self.document_view.scroll_to_line(self.document_view.lines_of(span).start)
            self._pick(span)

    @background
    async def action_filter(self) -> None:
        threads = self.reading.whole.threads
        choices = [
            Choice([StyledText(name)], name, str(sum(map(keeps, threads))))
            for name, keeps in FILTERS.items()
        ]
        if name := await self.app.push_screen_wait(Picker("Show", choices, self.filter)):
            self.filter = name
            self.redraw()

    @background
    async def action_state(self) -> None:
        plan = self.reading.whole.plan
        spot = self.app_state.overview.spots.get(plan.project)
        choices = [Choice([label(each)], each) for each in (spot.project.states if spot else ())]
        if state := await self.app.push_screen_wait(Picker("State", choices, plan.state)):
            await self.app_state.link.write(
                lambda client: client.set_state(id=plan.id, state=state)
            )
            self.notify(f"Filed in the project as {state}.")

    @background
    async def action_sign_off(self, verdict: Verdict) -> None:
        if self.composer.draft:
            self.composer.action_close()
        in_set = self.reading.set
        for each in (in_set.lead, *in_set.files.values()) if in_set else (self.reading.whole,):
            if not await offer_to_send(self.app, self.app_state, each, self.reload):
                break
        else:
            dialog = SignOffDialog(self.app_state, self.reading.judged, verdict, self.reading.set)
            if said := await self.app.push_screen_wait(dialog):
                self.notify(said, timeout=max(6, len(said) / 6))  # long enough to copy from
        await self.reload()

    @background
    async def action_accept_changed(self) -> None:
        revision, count = self.reading.whole.revision, self._count_changed()
        asked = f"Accept what the agent changed for {counted(count, 'thread')}?"
        if await self.app.push_screen_wait(Question(asked, {"Accept": True, "Cancel": False})):
            accept = partial(Client.accept_changed, id=self.plan, revision=revision)
            await self.app_state.link.write(accept)

    @background
    async def action_edit(self, outside: bool) -> None:  # noqa: FBT001
        document = self.reading.rendered.document
        at = self.document_view.pick.start if self.document_view.pick else self.document_view.top
        line = document.blocks[document.block_at(at)].first_line if document.blocks else 0
        editor = Editor(self.app_state, self.reading.whole, line, outside=outside)
        await self.app.push_screen_wait(editor)
        await self.reload()

    def action_history(self) -> None:
        start = self.changes.start if self.changes and self.changes.total else None
        self.app.push_screen(History(self.app_state, self.reading.whole, start))

    def _pick(self, span: Span) -> None:
        self.document_view.set_pick(span)
        self.document_view.reveal(span)
        self.screen.set_focus(self.document_view)
        self.refresh_bindings()

    def _picked_links(self) -> list[Link]:
        pick, links = self.document_view.pick, self.reading.rendered.links
        return [each for each in links if pick and each.span.overlaps(pick)]

    def _count_changed(self) -> int:
        whole, overview = self.reading.whole, self.app_state.overview
        whole = self.reading.judged if whole.plan.files else whole
        return sum(
            rounds.shows_change(thread) and overview.abilities.can_resolve(whole.project.id, thread)
            for thread in whole.threads
        )

    def _start(self, *, question: bool, suggests: bool) -> None:
        """Begin a thread on the pick. A draft on other words stays there, unless it is moved."""
        reading, draft = self.reading, self.composer.current("thread", self.plan)
        passage = reading.passage(self.document_view.pick) if self.document_view.pick else None
        begin = partial(self._begin, reading, draft, passage, question=question, suggests=suggests)
        if draft.is_blank or draft.passage == passage:
            return begin()

        def answered(moves: bool | None) -> None:  # noqa: FBT001
            if moves:
                begin()
            elif moves is not None:
                self.document_view.set_pick(None)
                self._write(draft)

        choices = {"Go back to it": False, "Move it to the pick": True}
        title = f"You have a draft on {posting.subject_of(draft, 40)}"
        self.app.push_screen(Question(title, choices, partial(prose, draft.text)), answered)
        return None

    def _begin(
        self,
        reading: OpenPlan,
        draft: Draft,
        passage: Passage | None,
        *,
        question: bool,
        suggests: bool,
    ) -> None:
        typed = draft.rewording.new if draft.rewording and draft.is_reworded else None
        rewording = None
        if passage and (suggests or typed is not None):
            rewording = posting.rewording_of(reading.whole.text, reading.rendered.document, passage)
        draft = attrs.evolve(
            draft, passage=passage, rewording=rewording, question=question and not rewording
        )
        self._write(draft if typed is None else draft.reworded(typed))

    def _write(self, draft: Draft) -> None:
        kind = "Suggestion" if draft.rewording else "Question" if draft.question else "Comment"
        may_resolve = self.app_state.overview.abilities.can_resolve(
            self.reading.whole.project.id, None
        )
        self.composer.open(draft, f"{kind} on {posting.subject_of(draft)}", may_resolve=may_resolve)
        if self.document_view.pick:
            self.call_after_refresh(self.document_view.reveal, self.document_view.pick)
