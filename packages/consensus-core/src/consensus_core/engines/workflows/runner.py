"""One run of a workflow, from its last checkpoint until it ends or waits for people."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import attrs

from consensus_core.engines.execution import Execution
from consensus_core.engines.gateway.waits import Wait, Waits
from consensus_core.engines.parallel import side_by_side
from consensus_core.engines.workflows.nodes import NodeExecutor
from consensus_core.kernel.call import Call, attempt
from consensus_core.kernel.cancellation import Stopped
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.errors import ConsensusError
from consensus_core.rules.governance import audit
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.governance.workflows import definitions, flows, nodes, placeholders
from consensus_core.rules.governance.workflows.flows import WorkflowRun
from consensus_core.rules.governance.workflows.nodes import Guard, Hitl, Node, Stages
from consensus_core.rules.runs.transcripts import scrubbed
from consensus_core.rules.wire import Json
from consensus_core.services.governance import (
    decision_nodes,
    guard_evaluation,
    rechecks,
    workflow_steps,
)

_ITSELF = Credentials(service=flows.SERVICE)

_logger = logging.getLogger(__name__)


class _AlreadySaved(Exception):
    """A commit whose answer was lost had been made."""


class WorkflowRunner:
    """A run that this process holds. A node that was cut off is begun again."""

    def __init__(self, execution: Execution) -> None:
        self.stop, self._retry = execution.stop, execution.retry
        self._world, self._backend, self._id = execution.world, execution.backend, execution.id
        self._waits, self._saved_wait = Waits(self._world.clock), Wait()

    def carry_out(self) -> None:
        """Take stage after stage."""
        while work := self._retry(self._begin_stage):
            side_by_side(work, self.stop)

    def fail(self, reason: str) -> None:
        """End it as failed, unless it is over or waits for people."""
        failure = audit.abridged(self._shown({"error": scrubbed(reason, ())}))
        with self._checkpoint() as (call, run):
            workflow_steps.end(call, run, "failed", failure)

    def save_progress(self) -> None:
        """Store what it waits for. Each output is saved as it comes."""
        if (wait := self._waits.longest()) != self._saved_wait:
            with suppress(Stopped), self._checkpoint() as (call, run):
                workflow_steps.save_progress(call, wait.shown_on(run))
            self._saved_wait = wait

    @contextmanager
    def _checkpoint(self, node: Node | None = None) -> Iterator[tuple[Call, WorkflowRun]]:
        with attempt(self._world, _ITSELF, writes=True) as call:
            if not ((run := call.db.governance.flows.get(self._id)) and run.is_moving):
                raise Stopped
            if node and node.id in run.outputs:
                raise _AlreadySaved
            yield call, run

    def _begin_stage(self) -> list[Callable[[], None]]:
        self.stop.check()
        with self._checkpoint() as (call, found):
            run = Wait().shown_on(found)  # a pause does not outlast its stage
            board, workflow = workflow_steps.load(call, run.workflow_id)
            if why := flows.unreadable(workflow, run):
                workflow_steps.end(call, run, "failed", {"error": why})
                return []
            stages = definitions.read(workflow.source)
            if not (due := flows.due(stages, run.outputs)):
                workflow_steps.end(call, run, "completed", flows.result(stages, run.outputs))
            overruled = rechecks.of_run(call, board, run)
            if overruled and any(each.type == "action" and each.id in run.begun for each in due):
                # It may not be repeated, and to call it skipped could be false.
                why = f"an action was cut off, so check whether it was done. {overruled.reason}"
                workflow_steps.end(call, run, "failed", {"error": why})
                return []
            for node in due:
                run = attrs.evolve(run, status="running", begun={node.id: call.now} | run.begun)
                workflow_steps.save(
                    call, run, "NODE_STARTED", {"nodeId": node.id, "nodeType": node.type}
                )
        acting = NodeExecutor(
            self._world, self._backend, self.stop, self._waits, board, workflow, run, overruled
        )
        return [partial(self._try, acting, stages, run, node) for node in due]

    def _try(self, acting: NodeExecutor, stages: Stages, run: WorkflowRun, node: Node) -> None:
        try:
            with suppress(_AlreadySaved):
                self._retry(partial(self._take, acting, stages, run, node))
        except Stopped:
            raise
        except (ConsensusError, ModuleNotFoundError) as failure:
            self.stop.check()
            self._retry(partial(self._fail, node, str(failure)))
        except Exception:
            _logger.exception("a workflow's node failed")
            self._retry(partial(self._fail, node, "internal error"))

    def _take(self, acting: NodeExecutor, stages: Stages, begun: WorkflowRun, node: Node) -> None:
        config, earlier, outputs = node.config, nodes.before(stages, node), begun.outputs
        if isinstance(config, Hitl):
            with self._checkpoint(node) as (call, run):
                decision_nodes.hitl(call, run, stages, node, config)
        elif isinstance(config, Guard):
            own = None if config.payload is None else placeholders.filled(config.payload, outputs)
            payload = flows.subject(earlier, outputs) if own is None else own
            examined = guard_evaluation.examine(
                self._world.outside, Action(type=config.guard_type, payload=payload)
            )
            with self._checkpoint(node) as (call, run):
                decision_nodes.guard(
                    call, run, node, config, examined, flows.reviews(earlier, outputs, node)
                )
        else:
            # The output is paid for, or has acted on the world, so only its save is repeated.
            self._retry(partial(self._save, node, acting.output(node, earlier)))

    def _save(self, node: Node, output: Json) -> None:
        shown = self._shown(output)
        with self._checkpoint(node) as (call, run):
            for vote in output["votes"] if node.type == "agent" else ():
                workflow_steps.note(call, run, "AGENT_VERDICT", {"nodeId": node.id, **vote})
            workflow_steps.finish_node(call, run, node.id, output, shown)

    def _fail(self, node: Node, why: str) -> None:
        failure = audit.abridged(self._shown({"nodeId": node.id, "error": scrubbed(why, ())}))
        with self._checkpoint(node) as (call, run):
            workflow_steps.note(call, run, "WORKFLOW_NODE_FAILED", failure)
            workflow_steps.end(call, run, "failed", failure)

    def _shown(self, output: Json) -> Json:
        return workflow_steps.masked(self._world.outside, output)
