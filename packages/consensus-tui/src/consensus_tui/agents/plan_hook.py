"""Handles one plan event from any agent. The agent's descriptor reads it and words the answer."""

import os
from collections.abc import Callable
from pathlib import Path

import attrs

from consensus_core import Conflict, Invalid
from consensus_core.rules.plans.rounds import verdict_on
from consensus_core.rules.wire import Json
from consensus_tui.agents import feedback, note_files, plan_files
from consensus_tui.agents.descriptor import (
    Approval,
    BuildStarted,
    PlanHook,
    Proposal,
    TurnEnded,
)
from consensus_tui.agents.hook_state import HookState, Note
from consensus_tui.agents.long_messages import Fitter
from consensus_tui.agents.rounds import WENT_AHEAD, Outcome, Rounds
from consensus_tui.shared.session import Session


@attrs.frozen
class Handler:
    """One run of an agent's plan hook."""

    session: Session
    byline: str
    hook: PlanHook
    event: Json
    answer: Callable[[Json], None]

    def handle(self, event: Proposal | TurnEnded | BuildStarted, timeout: float) -> None:
        """Answer the event, as the descriptor read it, or say nothing if nothing is decided."""
        match event:
            case Proposal() as proposal:
                self._review(proposal, timeout)
            case TurnEnded(conversation=conversation):
                rounds = self._rounds(conversation, None)
                if outcome := rounds.missed():
                    self._deliver(rounds, outcome, None)
            case BuildStarted() as build:
                self._start_build(build)

    def _review(self, proposal: Proposal, timeout: float) -> None:
        file = proposal.file and self.session.folder / proposal.file
        plan_files.remove_address(file)
        text = plan_files.read(file) or proposal.text
        if not (isinstance(text, str) and text.strip()):
            raise Invalid("the event has no plan")
        rounds = self._rounds(proposal.conversation, file)
        latest = self._latest(proposal.conversation)
        if self.hook.show and not proposal.is_preview and _went_ahead(latest.read(), rounds, text):
            raise Conflict(WENT_AHEAD)
        # This is noted first, so that a build is recorded even if the review then fails.
        me, path = os.getpid(), str(file) if file else None
        latest.write(Note(plan="", text=text, owed=True, file=path, waiter=me))
        if self.hook.show and proposal.is_preview:
            url = f"{self.session.serve()}/plans/{rounds.ask(text).id}"
            plan_files.show_address(file, url)
            self.answer(self.hook.show(f"{plan_files.INVITATION}{url}"))
            return
        before = rounds.hook_state.read()
        outcome = rounds.review(text, timeout, lambda: _is_waiter(latest.read(), me))
        is_repeat = outcome.approved and before and before.told == outcome.verdict.at
        if is_repeat and self.hook.approves_once:
            rounds.delivered(outcome)
        else:
            self._deliver(rounds, outcome, file, text)

    def _deliver(self, rounds: Rounds, outcome: Outcome, file: Path | None, text: str = "") -> None:
        plan, verdict = outcome.plan, outcome.verdict
        rewritten = bool(file and plan_files.write_back(file, text, outcome))
        if outcome.approved:
            message = self._approval(outcome, with_text=file is None)
            self.answer(self.hook.approve(self.event, Approval(plan.text, message, verdict.mode)))
        else:
            reread = "read the plan file again, since it now has those edits; revise it, and "
            again = f"{reread * rewritten}{self.hook.again}"
            message = feedback.revise(plan, verdict, outcome.sent, again=again)
            self.answer(self.hook.send_back(self._fitter.fit(*message.split("\n\n", 1))))
        rounds.delivered(outcome)

    def _start_build(self, build: BuildStarted) -> None:
        """Tell the model of its approval. If it has none, record that it went ahead."""
        latest = self._latest(build.conversation)
        if not ((proposed := latest.read()) and proposed.owed and self.hook.tell):
            return
        file = Path(proposed.file) if proposed.file else None
        plan_files.remove_address(file)
        rounds, text = (
            self._rounds(build.conversation, file),
            plan_files.read(file) or proposed.text,
        )
        plan, sent, client = rounds.current(), rounds.hook_state.read(), self.session.client
        # The review may have failed to start, or the person may have edited the file since.
        if not (plan and sent and text in (sent.text, plan.text)):
            plan = client.read_plan(id=rounds.submit(text).id)
        latest.write(attrs.evolve(proposed, owed=False, waiter=None))
        if not build.is_put_off:
            plan = client.read_plan(id=client.record_go_ahead(id=plan.id).id)
        if (verdict := verdict_on(plan.plan)) and verdict.verdict == "approve":
            outcome = Outcome(plan, verdict, text)
            edited = plan.text != (sent.text if sent else text)
            self.answer(self.hook.tell(self._approval(outcome, with_text=edited)))
            rounds.delivered(outcome)
        elif plan.plan.went_ahead and plan.plan.is_built_unapproved:
            instructions = feedback.went_ahead(plan, plan.plan.went_ahead.revision)
            self.answer(
                self.hook.tell(self._fitter.fit(instructions, *feedback.unsettled(plan, text)))
            )

    def _approval(self, outcome: Outcome, *, with_text: bool) -> str:
        plan, verdict = outcome.plan, outcome.verdict
        instructions, notes = (
            feedback.approved(plan, verdict),
            feedback.approval_notes(plan, verdict),
        )
        if with_text:
            return self._fitter.fit_with_plan(instructions, notes, plan.text)
        return self._fitter.fit(instructions, *notes)

    @property
    def _fitter(self) -> Fitter:
        return Fitter(self.session.home.path / "messages", self.hook.message_bytes)

    def _rounds(self, conversation: str, file: Path | None) -> Rounds:
        key = note_files.rounds_key(self.byline, conversation, file)
        return Rounds(self.session, key, self.hook.modes)

    def _latest(self, conversation: str) -> HookState:
        return HookState(self.session, note_files.proposal_key(self.byline, conversation))


def _is_waiter(latest: Note | None, process: int) -> bool:
    return latest is None or latest.waiter == process


def _went_ahead(latest: Note | None, rounds: Rounds, text: str) -> bool:
    """Tell whether the person said yes to this very proposal before its hook had even started."""
    plan = latest and not latest.owed and latest.text == text and rounds.current()
    return bool(plan and plan.plan.is_built_unapproved)
