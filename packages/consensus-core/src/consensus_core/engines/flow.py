"""One run of a workflow, from its last checkpoint until it ends or waits for people."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import attrs

from consensus_core.backend import Backend
from consensus_core.call import Call, attempt
from consensus_core.engines.acting import Acting
from consensus_core.engines.together import side_by_side
from consensus_core.operations.governance import deciding, flow_steps, judging, workflows
from consensus_core.ports import World
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.errors import ConsensusError, Unavailable
from consensus_core.rules.governance import audit
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.governance.workflows import definitions, flows, nodes, placeholders
from consensus_core.rules.governance.workflows.flows import WorkflowRun
from consensus_core.rules.governance.workflows.nodes import Guard, Hitl, Node, Stages
from consensus_core.rules.runs.transcripts import scrubbed
from consensus_core.rules.wire import Json
from consensus_core.stopping import Signal, Stopped

_ITSELF = Credentials(service=flows.SERVICE)

_logger = logging.getLogger(__name__)


class Flow:
    """A run that this process holds. A node that was cut off is begun again."""

    def __init__(self, world: World, backend: Backend, run_id: str) -> None:
        self.stop = Signal()
        self._world, self._backend, self._id = world, backend, run_id

    def carry_out(self) -> None:
        """Take stage after stage. If the store is lost, the next look takes it up again."""
        with suppress(Stopped, Unavailable):
            while work := self._begin_stage():
                side_by_side(work, self.stop)

    def save_progress(self) -> None:
        """Do nothing, since each output is saved as it comes."""

    @contextmanager
    def _checkpoint(self, node: Node | None = None) -> Iterator[tuple[Call, WorkflowRun]]:
        with attempt(self._world, _ITSELF, writes=True) as call:
            if not ((run := call.db.governance.flows.get(self._id)) and run.is_moving):
                raise Stopped
            # A database that restarts lets go of our hold, and another process may have gone ahead.
            if node and node.id in run.outputs:
                raise Stopped
            yield call, run

    def _begin_stage(self) -> list[Callable[[], None]]:
        self.stop.check()
        with self._checkpoint() as (call, found):
            run = found
            board, workflow = workflows.load(call, run.workflow_id)
            stages = definitions.read(workflow.source)
            if not (due := flows.due(stages, run.outputs)):
                flow_steps.end(call, run, "completed", flows.result(stages, run.outputs))
            for node in due:
                run = attrs.evolve(run, status="running", begun={node.id: call.now} | run.begun)
                flow_steps.save(
                    call, run, "NODE_STARTED", {"nodeId": node.id, "nodeType": node.type}
                )
        acting = Acting(self._world, self._backend, self.stop, board, workflow, run)
        return [partial(self._try, acting, stages, run, node) for node in due]

    def _try(self, acting: Acting, stages: Stages, run: WorkflowRun, node: Node) -> None:
        try:
            self._take(acting, stages, run, node)
        except Stopped:
            raise
        except (ConsensusError, ModuleNotFoundError) as failure:
            self.stop.check()
            self._fail(node, str(failure))
        except Exception:
            _logger.exception("a workflow's node failed")
            self._fail(node, "internal error")

    def _take(self, acting: Acting, stages: Stages, begun: WorkflowRun, node: Node) -> None:
        config, earlier, outputs = node.config, nodes.before(stages, node), begun.outputs
        if isinstance(config, Hitl):
            with self._checkpoint(node) as (call, run):
                deciding.hitl(call, run, stages, node, config)
        elif isinstance(config, Guard):
            own = None if config.payload is None else placeholders.filled(config.payload, outputs)
            payload = flows.subject(earlier, outputs) if own is None else own
            examined = judging.examine(
                self._world.outside, Action(type=config.guard_type, payload=payload)
            )
            with self._checkpoint(node) as (call, run):
                deciding.guard(
                    call, run, node, config, examined, flows.reviews(earlier, outputs, node)
                )
        else:
            output = acting.output(node, earlier)
            shown = self._shown(output)
            with self._checkpoint(node) as (call, run):
                for vote in output["votes"] if node.type == "agent" else ():
                    flow_steps.note(call, run, "AGENT_VERDICT", {"nodeId": node.id, **vote})
                flow_steps.finish_node(call, run, node.id, output, shown)

    def _fail(self, node: Node, why: str) -> None:
        failure = audit.abridged(self._shown({"nodeId": node.id, "error": scrubbed(why, ())}))
        with self._checkpoint(node) as (call, run):
            flow_steps.note(call, run, "WORKFLOW_NODE_FAILED", failure)
            flow_steps.end(call, run, "failed", failure)

    def _shown(self, output: Json) -> Json:
        return workflows.masked(self._world.outside, output)
