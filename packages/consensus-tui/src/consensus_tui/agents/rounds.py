"""One round of review, from the agent's side: submit, show the page, and wait for the verdict."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import attrs

from consensus_core import Conflict, Invalid, NotFound, SignOff, Unavailable, answers, open_page
from consensus_core.rules import limits, platforms
from consensus_core.rules.plans.plans import BuildMode
from consensus_core.rules.plans.rounds import verdict_on
from consensus_tui.agents.hook_state import FileNote, HookState, Note
from consensus_tui.shared import output
from consensus_tui.shared.session import Session

OUTDATED = "The text changed after it was approved, so it waits for review again."
WENT_AHEAD = "the agent went ahead from its own prompt"

_WAIT_SECONDS = 30
_RETRY_SECONDS = 1
_OUTAGE_SECONDS = 10 * 60


@attrs.frozen
class Outcome:
    """A verdict, the plan as it then stood, and the text that the agent had sent."""

    plan: answers.WholePlan
    verdict: SignOff
    sent: str

    @property
    def approved(self) -> bool:
        """Whether the plan's text, exactly as it is here, was approved."""
        return self.verdict.verdict == "approve"


class Rounds:
    """The rounds under one key."""

    def __init__(
        self, session: Session, key: str | HookState, modes: Sequence[BuildMode] = ()
    ) -> None:
        self._session, self._modes = session, modes
        self.hook_state = HookState(session, key) if isinstance(key, str) else key

    def missed(self) -> Outcome | None:
        """Give a verdict that came after the last run stopped waiting for it."""
        note = self.hook_state.read()
        if not (note and (note.owed or note.told)) or note.left:
            return None
        with suppress(NotFound):
            plan = self._session.client.read_plan(id=note.plan)
            if note.owed or _is_sent_back_unheard(plan, note):
                return _outcome(plan, note.text)
        return None

    def submit(self, text: str) -> answers.Submitted:
        """Send a text for review."""
        project, note = self._session.project(anywhere=True) or "", self.hook_state.read()
        sent = self._session.client.submit(
            project=project,
            key=self.hook_state.key,
            text=text,
            seen=note.seen if note else None,
            modes=self._modes,
            working_copy=self._session.working_copy(),
        )
        self.submitted(sent.id, text)
        return sent

    def submitted(
        self, plan_id: str, text: str, *, files: tuple[FileNote, ...] = (), draft: bool = False
    ) -> None:
        """Note the agent's own copy of what was sent. A draft is owed no verdict of its own."""
        note = self.hook_state.read()
        if not (draft and note and note.plan == plan_id and not note.left):
            note = Note(plan=plan_id, text=text, owed=True)
        self.hook_state.write(attrs.evolve(note, text=text, files=files))

    def current(self) -> answers.WholePlan | None:
        """Read the plan that was last submitted under this key, if it is still there."""
        if note := self.hook_state.read():
            with suppress(NotFound):
                return self._session.client.read_plan(id=note.plan)
        return None

    def ask(self, text: str) -> answers.WholePlan:
        """Submit a text, unless it already waits for review or a send-back is still undelivered."""
        note, plan = self.hook_state.read(), self.current()
        if note and plan and not plan.plan.archived:
            is_waiting = note.owed and plan.plan.review and note.text == text
            if is_waiting or _is_sent_back_unheard(plan, note):
                return plan
        return self._session.client.read_plan(id=self.submit(text).id)

    def review(self, text: str, timeout: float, is_wanted: Callable[[], bool]) -> Outcome:
        """Give the verdict on a text, however long that takes within the timeout."""
        address, deadline = self._session.serve(), time.monotonic() + timeout
        plan, cursor = self.ask(text), None
        if plan.plan.review:
            show_page(f"{address}/plans/{plan.id}")
        sent = note.text if (note := self.hook_state.read()) else text
        while not (outcome := _outcome(plan, sent)):
            if plan.plan.is_built_unapproved:
                raise Conflict(WENT_AHEAD)
            if plan.plan.review is None:
                output.mention(OUTDATED)
                self.submit(text)
            if time.monotonic() >= deadline:
                raise Unavailable(f"no verdict came within {timeout:g} s")
            plan, cursor = self._next_change(plan.id, cursor, deadline)
            if not (is_wanted() or plan.plan.is_built_unapproved):
                raise Conflict("the agent no longer waits for this answer")
        return outcome

    def _next_change(
        self, plan_id: str, cursor: str | None, deadline: float
    ) -> tuple[answers.WholePlan, str]:
        """Wait a while for news of a plan, and read it. This outlasts a restart of the server."""
        give_up: float | None = None
        while True:
            try:
                client = self._session.reconnect() if give_up else self._session.client
                seconds = max(0, min(deadline - time.monotonic(), _WAIT_SECONDS))
                news = client.wait(after=cursor, plan=plan_id, timeout=seconds)
                return client.read_plan(id=plan_id), news.cursor
            except (Unavailable, NotFound) as error:
                # With its server down, the home's own database may not be the one with the plan.
                if isinstance(error, NotFound) and not give_up:
                    raise
                if give_up is None:
                    output.mention(f"Trying to reconnect: {error}")
                    give_up = min(deadline, time.monotonic() + _OUTAGE_SECONDS)
                if time.monotonic() >= give_up:
                    raise
                time.sleep(_RETRY_SECONDS)

    def delivered(self, outcome: Outcome) -> None:
        """Note that the agent has the verdict."""
        if note := self.hook_state.read():
            told, seen = outcome.verdict.at, outcome.plan.revision
            self.hook_state.write(attrs.evolve(note, owed=False, told=told, seen=seen))


def show_page(url: str, *, browse: bool = True) -> None:
    """Open a page; and say where it is, on the terminal itself if our output is being captured."""
    output.mention(f"Review it at {url}")
    if browse and not open_page(url) and not output.is_watched():
        with suppress(OSError):
            terminal = Path(platforms.terminal())
            terminal.write_bytes(f"\r\nConsensus: review the plan at {url}\r\n".encode())


def read_plan_file(path: Path) -> str:
    """Read a plan's file, keeping its line endings."""
    with path.open("rb") as file:
        data = file.read(limits.PLAN_BYTES + 1)
    limits.check_length(len(data), limits.PLAN_BYTES, str(path))
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise Invalid(f"{path} is not UTF-8 text; save it as UTF-8 ({error.reason})") from None


def _is_sent_back_unheard(plan: answers.WholePlan, note: Note) -> bool:
    """Tell whether a send-back is news to the agent. It may follow a verdict that the agent had."""
    verdict = verdict_on(plan.plan)
    if plan.plan.archived or not (verdict and verdict.verdict == "revise"):
        return False
    return note.owed or (note.told is not None and verdict.at > note.told)


def _outcome(plan: answers.WholePlan, sent: str) -> Outcome | None:
    verdict = verdict_on(plan.plan)
    if verdict is None and plan.plan.archived:
        raise Conflict("the plan was archived with no verdict")
    return Outcome(plan, verdict, sent) if verdict else None
