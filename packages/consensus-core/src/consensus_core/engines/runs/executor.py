"""One run, from its turn to its end."""

import logging
import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import attrs

from consensus_core.engines.execution import Execution
from consensus_core.engines.gateway.waits import Wait
from consensus_core.engines.runs import tool_loop
from consensus_core.engines.runs.recorder import Recorder
from consensus_core.engines.runs.toolbox import Toolbox
from consensus_core.kernel.call import Call, attempt, write
from consensus_core.kernel.cancellation import GaveUp, ShuttingDown, Stopped, Superseded
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.errors import ConsensusError, Unavailable
from consensus_core.rules.runs.commits import FileChange, FolderState
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.conversation import Access, Request, Said, Turn
from consensus_core.rules.runs.runs import Pulled, Status
from consensus_core.rules.supervision import StoreUnavailable
from consensus_core.services.builds import committing, run_rounds
from consensus_core.services.runs import run_request, run_steps
from consensus_core.services.runs.run_request import RunRequest
from consensus_core.services.runs.run_steps import Claim

_logger = logging.getLogger(__name__)


class RunExecutor:
    """A run that this process has claimed."""

    def __init__(self, execution: Execution, claim: Claim) -> None:
        self.stop, self._retry, self._perform = execution.stop, execution.retry, execution.perform
        self._world, self._claim = execution.world, claim
        self._run, self._credentials = claim.run, Credentials(token=claim.token)
        self._secrets = self._world.models.secrets(claim.connections)
        hidden = [claim.token, *self._secrets.values()]
        self._recorder = Recorder(hidden, self._world.clock, claim.run.allowance)
        self._saved_wait = Wait()
        self._changes: list[FileChange] = []
        self._saving = threading.Lock()
        self._asked: RunRequest | None = None
        self._to_verify: BuildRound | None = None
        self._log: str | None = None

    @classmethod
    def claim(cls, execution: Execution) -> "RunExecutor | None":
        """Take a run up, if it is still its turn."""
        with attempt(execution.world, writes=True) as call:
            claim = run_steps.claim(call, execution.id)
        return cls(execution, claim) if claim else None

    def carry_out(self) -> None:
        """Do all of it, and store how it ended."""
        status: Status = "failed"
        error = note = None
        try:
            with self.stop.after(self._claim.connection.timeout):
                note, status = self._work(), "done"
        except (GaveUp, Superseded):
            raise
        except Stopped as reason:
            status, error = "stopped", str(reason) or None
            # A script that only meant to read is not to cost a queued run its turn.
            has_acted = self._claim.connection.is_program or self._recorder.has_called
            if isinstance(reason, ShuttingDown) and self._run.queued and not has_acted:
                status = "queued"
        except (ConsensusError, ModuleNotFoundError) as failure:
            error = self._recorder.scrub(str(failure))
        except Exception:
            _logger.exception("a run failed")
            error = "internal error"
        self._finish(status, error, note, self._retry)

    def fail(self, reason: str) -> None:
        """End it as failed, with all that the model has said, unless it is over."""
        self._finish("failed", self._recorder.scrub(reason), None, operator.call)

    def save_progress(self) -> None:
        """Store what is new in the transcript, and tell whoever watches."""
        with self._saving:
            entries, wait = self._recorder.unsaved(), self._recorder.wait
            if not entries and wait == self._saved_wait:
                return
            with attempt(self._world, writes=True) as call:
                if run := call.db.runs.get(self._run.id):
                    call.db.runs.save_entries(run.id, entries)
                    run = run if run.is_over else wait.shown_on(run)
                    # Only the run's own screen follows progress, and every screen shows a wait.
                    is_progress = wait == self._saved_wait
                    run_steps.save(call, self._recorder.counted(run), progress=is_progress)
            self._saved_wait = wait
            self._recorder.saved(entries)

    def _work(self) -> str | None:
        mask = self._retry(partial(self._world.models.masker, self._claim.connection))
        asked, prompt, has_masked = self._retry(partial(self._prepare, mask))
        connection, scope = asked.connection, asked.scope
        if connection.is_program:
            request = Request(messages=[Said(prompt)], access=self._access(asked))
            with self._watching(asked)():
                turn = self._ask(connection, request)
            self._recorder.answers(turn.text, nudged=False)
        else:
            workspace, withheld = self._world.workspace, [*self._secrets]
            folder = workspace.files(scope, self.stop, self._run.id, withheld) if scope else None
            toolbox = Toolbox(
                asked, self._perform, self._credentials, folder, self._watching(asked), mask
            )
            toolbox.has_masked = has_masked
            tool_loop.converse(self._ask, connection, prompt, toolbox, self._recorder, self.stop)
        return self._retry(partial(self._shortfall, asked))

    def _ask(self, connection: Connection, request: Request) -> Turn:
        # The gateway needs the store only before it has paid for anything.
        ask = partial(self._world.models.ask, connection, request, self._recorder, self.stop)
        return self._retry(ask)

    def _shortfall(self, asked: RunRequest) -> str | None:
        with attempt(self._world) as call:
            return run_request.shortfall(call, asked, self._run)

    def _prepare(self, mask: Callable[[str], str]) -> tuple[RunRequest, str, bool]:
        """Check and package it afresh, since much may have changed while it waited."""
        run = self._run
        with attempt(self._world, self._credentials) as call:
            asked = run_request.reload(call, run)
            run_request.check_ready(call, asked)
            if asked.plan and asked.task.verifies:
                self._to_verify = run_rounds.to_verify(call, asked.plan)
            self._asked = asked
            package = run_request.package(call, asked).text
        prompt = mask(package)
        if asked.project.path != run.project.path:
            raise Unavailable("the project's folder was changed while the run was queued")
        if asked.scope:
            self._world.workspace.prepare(asked.scope.folder)
        pulled = run.git or (Pulled(pull=self._world.git.pull(at)) if (at := asked.pulls) else None)
        with attempt(self._world, writes=True) as call:
            if current := call.db.runs.get(run.id):
                call.db.runs.save(attrs.evolve(current, git=pulled))
                call.db.runs.save_prompt(run.id, prompt)
        self.stop.check()
        return asked, prompt, prompt != package

    def _access(self, asked: RunRequest) -> Access:
        return Access(
            run=self._run.id,
            project=asked.project.id,
            plan=asked.plan.id if asked.plan else None,
            server=run_request.server_address(self._world),
            token=self._claim.token,
            writes=asked.task.writes,
            scope=asked.scope,
        )

    def _watching(self, asked: RunRequest) -> Callable[[], AbstractContextManager[None]]:
        if not (asked.task.writes == "files" and asked.plan and asked.scope):
            return nullcontext
        return partial(self._watched, asked.scope.folder)

    @contextmanager
    def _watched(self, folder: str) -> Iterator[None]:
        """Keep the run's changes on record as they come, since its report is checked by them."""
        git, start = self._world.git, None
        if self._claim.connection.is_program:
            with suppress(Unavailable):  # its report then says why it has no diff
                start = git.state(folder)
            self._retry(partial(self._save_changes, start))
        try:
            with git.watching(folder, self._changes):
                yield
        finally:
            self._retry(partial(self._save_changes, None))

    def _save_changes(self, start: FolderState | None) -> None:
        with attempt(self._world, writes=True) as call:
            committing.save_footprint(call, self._run, self._changes, start)

    def _add_to_build(self, call: Call, status: Status) -> str | None:
        """Record what the run built, or its opinion of a build. Give the log's id."""
        run, asked = call.db.runs.get(self._run.id), self._asked
        if not (run and run.claimed and asked and asked.plan):
            return None
        is_done = status == "done" and not run.is_over
        if run.writes == "files":
            plan, finished = asked.plan, is_done and asked.task.builds
            return run_rounds.close(call, run, plan.id, plan.revision, finished=finished)
        if self._to_verify and is_done and (words := self._recorder.answer):
            model = asked.connection.model
            return run_rounds.keep_opinion(call, run, self._to_verify, model, words)
        return None

    def _finish(
        self, status: Status, error: str | None, note: str | None, retry: Callable[[Any], Any]
    ) -> None:
        if (self._run.writes == "files" or self._to_verify) and not self._log:
            add = partial(self._add_to_build, status=status)
            try:
                self._log = retry(partial(write, self._world, add))
            except (Stopped, StoreUnavailable):
                raise
            except ConsensusError as failure:
                note = f"Its build could not be recorded: {failure.message}."
            except Exception:
                _logger.exception("a run's build could not be recorded")
                note = "Its build could not be recorded: internal error."
        retry(partial(self._save_end, status, error, note))
        if self._run.plan and self._run.writes == "files":
            plan = self._run.plan.id
            retry(partial(committing.commit_pending, self._world, plan, retry))

    def _save_end(self, status: Status, error: str | None, note: str | None) -> None:
        with self._saving:
            entries = self._recorder.unsaved()
            with attempt(self._world, writes=True) as call:
                if (run := call.db.runs.get(self._run.id)) and run.claimed:
                    call.db.runs.save_entries(run.id, entries)
                    run = self._recorder.counted(run)
                    run = attrs.evolve(run, claimed=False, note=note, log=self._log)
                    run_steps.end(call, run, status, error)
            self._recorder.saved(entries)
