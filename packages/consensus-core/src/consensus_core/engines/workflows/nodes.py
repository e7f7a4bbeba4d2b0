"""The nodes of a workflow that reach out: triggers, reviewers and actions.

Each may be begun again after a crash, so each is safe to repeat: an operation has an idempotency
key, a webhook keeps its id, and a merge that was made is recognised.
"""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

import attrs

from consensus_core.engines.gateway.waits import PanelListener, Waits
from consensus_core.engines.parallel import side_by_side
from consensus_core.kernel import registry
from consensus_core.kernel.backend import Backend
from consensus_core.kernel.call import attempt
from consensus_core.kernel.cancellation import ShuttingDown, Stopped, StopSignal
from consensus_core.ports import World
from consensus_core.rules.access.callers import Credentials, Delegation
from consensus_core.rules.errors import Conflict, ConsensusError, Invalid, Unavailable
from consensus_core.rules.governance import guards, votes
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.votes import GuardDecision, GuardVote
from consensus_core.rules.governance.workflows import (
    flows,
    nodes,
    placeholders,
    reviewing,
)
from consensus_core.rules.governance.workflows.destinations import Destination, DestinationKind
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun
from consensus_core.rules.governance.workflows.nodes import Act, Node, Reviewers, Trigger
from consensus_core.rules.runs.transcripts import scrubbed
from consensus_core.rules.wire import Json, to_wire
from consensus_core.services.councils.group_settings import every_persona
from consensus_core.services.governance import workflow_steps, workflow_validation

# A little less than an idempotency key lasts.
_SAFE_TO_REPEAT = timedelta(hours=23)
_REVIEW_SECONDS = 600


@attrs.frozen
class NodeExecutor:
    """What the nodes of one stage have to go on."""

    world: World
    backend: Backend
    stop: StopSignal
    waits: Waits
    board: Board
    workflow: Workflow
    run: WorkflowRun
    # What stops the run's actions, as the policy and the agents stood when the stage began.
    overruled: GuardDecision | None

    def output(self, node: Node, earlier: Sequence[Node]) -> Json:
        """Do a node's work."""
        match config := node.config:
            case Trigger():
                return {"source": config.source, "payload": self._payload(config)}
            case Reviewers():
                return {"votes": to_wire(self._votes(config, earlier))}
            case Act():
                held = flows.obstacle(earlier, self.run.outputs, config, self.overruled)
                return held or {"action": config.action, **self._act(node, config, earlier)}
        return {"children": [each.id for each in earlier if each.group is config]}

    def _payload(self, config: Trigger) -> Json:
        given: Json = self.run.outputs[nodes.INPUT]
        if not config.reads_github:
            return given
        repo, number = config.repo or given.get("repo"), given.get("number")
        if not (isinstance(repo, str) and type(number) is int and number > 0):
            raise Invalid(
                'the input must name a pull request, as {"repo": "owner/name", "number": 7}'
            )
        server = self._destination(config.destination, "github")
        pull_request = self.world.outside.pull_request(server, repo, number, self.stop)
        if config.branch not in (None, pull_request["branch"]):
            raise Conflict(f"the pull request is not for the branch {config.branch}")
        return pull_request

    def _votes(self, config: Reviewers, earlier: Sequence[Node]) -> list[GuardVote]:
        with attempt(self.world) as call:
            connection = workflow_steps.connection(call, self.board, config.model)
            panel = reviewing.panel(config, every_persona(call))
        if connection is None:
            return [votes.failure(name, "there is no connection to a model") for name in panel]
        # From the cursor, so that no secret is sent to a model.
        prompt = str(placeholders.filled(config.prompt, self.run.cursor))
        payload, cast = flows.subject(earlier, self.run.cursor), {}

        def review(name: str) -> None:
            try:
                request = reviewing.request(
                    config, panel[name], prompt, payload, connection.context
                )
                timed = attrs.evolve(request, timeout=_REVIEW_SECONDS)
                listener = PanelListener(name, self.waits)
                turn = self.world.models.ask(connection, timed, listener, self.stop)
                vote = reviewing.read(name, turn.text)
            except ConsensusError as failure:
                self.stop.check()
                vote = votes.failure(name, failure.message)
            storable = attrs.evolve(vote, reason=scrubbed(vote.reason, ()))
            cast[name] = guards.fit_to_keep(storable, self.world.outside.scanner)

        side_by_side((partial(review, name) for name in panel), self.stop)
        return [cast[name] for name in panel]

    def _act(self, node: Node, config: Act, earlier: Sequence[Node]) -> Json:
        key, outside = f"{self.run.id}-{node.id}", self.world.outside
        if self.world.clock() - self.run.begun[node.id] > _SAFE_TO_REPEAT:
            raise Conflict(
                "the action was cut off too long ago to tell whether it was done; check, then retry"
            )
        arguments = placeholders.filled(config.arguments, self.run.outputs)
        if config.action == "operation":
            return {"answer": self._perform(config.operation, arguments, key)}
        if config.action == "council":
            return self._council(arguments, key)
        if config.action == "webhook":
            data = (
                placeholders.filled(config.body, self.run.cursor)
                if config.body
                else self.run.cursor
            )
            about = {"workflowId": self.workflow.id, "runId": self.run.id, "nodeId": node.id}
            body = {
                "type": "workflow.action",
                "timestamp": to_wire(self.run.begun[node.id]),
                **about,
                "data": data,
            }
            return {
                "status": outside.post(
                    self._destination(config.destination, "webhook"), key, body, self.stop
                )
            }
        trigger = nodes.pull_request_trigger(earlier)
        if config.action == "github.merge_pr" and trigger and isinstance(trigger.config, Trigger):
            server = self._destination(trigger.config.destination, "github")
            return outside.merge(
                server, self.run.outputs[trigger.id]["payload"], config.merge_strategy, self.stop
            )
        return {}

    def _council(self, arguments: Json, key: str) -> Json:
        council = self._perform("run_consensus", arguments | {"wait": 0}, key)["run"]
        try:
            while council["status"] == "running":
                self.stop.check()
                council = self._perform("read_consensus_run", {"id": council["id"], "wait": 1})[
                    "run"
                ]
        except Stopped as reason:
            if not isinstance(reason, ShuttingDown):
                self._perform("stop_consensus_run", {"id": council["id"]})
            raise
        if council["status"] != "done":
            raise Unavailable(f"the council ended as {council['status']}: {council['error']}")
        return {name: council[name] for name in ("id", "verdict", "vote", "posted")}

    def _perform(self, name: str, arguments: Json, key: str | None = None) -> Any:
        operation, project = registry.find(name), self.board.project
        usual = {operation.key("project"): project} if operation.lacks_project(arguments) else {}
        return self.backend.perform(name, arguments | usual, self._as_author, key).body

    @property
    def _as_author(self) -> Credentials:
        author, starter = self.workflow.author, self.run.starter.account
        mandate = Delegation(account=author, project=self.board.project, starter=starter)
        return Credentials(service=flows.SERVICE, mandate=mandate)

    def _destination(self, name: str, kind: DestinationKind) -> Destination:
        """Find a destination, provided that the author is still an Owner."""
        with attempt(self.world, self._as_author) as call:
            return workflow_validation.destination(call, self.board, name, kind)
