"""Sends projects' notifications to their webhooks, from one server at a time.

The event log is the outbox. One transaction stores the messages for some events and moves the
project's cursor past them. A message is removed only once its receiver has accepted it, so a crash
can repeat a message, under the same id, and cannot lose one.
"""

import logging
import threading
from contextlib import suppress
from functools import partial

import attrs

from consensus_core.engines.execution import Execution
from consensus_core.kernel.call import attempt
from consensus_core.kernel.cancellation import Stopped
from consensus_core.operations.plans.notices import events_after
from consensus_core.operations.projects.webhooks import looks
from consensus_core.rules.errors import ConsensusError
from consensus_core.rules.governance.workflows import destinations
from consensus_core.rules.notices import webhooks
from consensus_core.rules.notices.webhooks import Delivery
from consensus_core.services.projects import webhook_status

WORK = "webhooks"

_CHECK_SECONDS = 1
# Lets a burst of events share one look at the inboxes.
_REST_SECONDS = 0.2

_logger = logging.getLogger(__name__)


class WebhookSender:
    """Follows the log, with a thread for each project while it has messages due."""

    def __init__(self, execution: Execution, address: str) -> None:
        self._world, self._stop, self._persist = execution.world, execution.stop, execution.persist
        self._address = address
        self._threads: dict[str, threading.Thread] = {}

    def carry_out(self) -> None:
        """Go on until stopped. A message that is on its way stays stored for the next server."""
        # The projects whose inboxes may have changed. At first, any may have.
        stirred: set[str | None] | None = None
        position = self._persist(self._end_of_log)
        try:
            while True:
                self._persist(partial(self._step, stirred))
                news = self._persist(partial(self._world.store.follow, position, _CHECK_SECONDS))
                position = news[-1].position if news else position
                stirred = {each.audience for each in news if not each.progress}
                self._stop.sleep(_REST_SECONDS if news else 0)
        finally:
            for thread in self._threads.values():
                thread.join(_CHECK_SECONDS)

    def save_progress(self) -> None:
        """Do nothing, since each message is saved as it goes."""

    def fail(self, reason: str) -> None:
        """Do nothing. The messages stay stored, and each has a cap of its own."""

    def _end_of_log(self) -> int:
        with attempt(self._world) as call:
            return call.db.events.end()

    def _step(self, stirred: set[str | None] | None) -> None:
        """Store what is new, and send what is due."""
        with attempt(self._world) as call:
            projects = call.db.webhooks.projects()
        for project in projects:
            if stirred is None or project in stirred:
                self._collect(project, self._world.settings.read().url or self._address)
            is_sending = project in self._threads and self._threads[project].is_alive()
            if not is_sending and self._due(project):
                thread = threading.Thread(target=self._send_due, args=[project], daemon=True)
                thread.start()
                self._threads[project] = thread

    def _collect(self, project_id: str, address: str) -> None:
        with attempt(self._world) as call:
            if (before := call.db.webhooks.get(project_id)) is None:
                return
            recent, cursor = events_after(call, before.cursor), str(call.db.events.end())
            seen = looks(call, call.project(project_id), recent, before.known)
        with attempt(self._world, writes=True) as call:
            # If an Owner has changed it meanwhile, that event leads to another look.
            if call.db.webhooks.get(project_id) == before:
                known = {who.id: each.known for who, each in seen}
                call.db.webhooks.save(attrs.evolve(before, cursor=cursor, known=known))
                new = {who.login: each.new for who, each in seen}
                call.db.webhooks.save_deliveries(webhooks.deliveries(new, address, call.now))

    def _due(self, project_id: str) -> Delivery | None:
        with attempt(self._world) as call:
            return call.db.webhooks.due(project_id, call.now)

    def _send_due(self, project_id: str) -> None:
        with suppress(Stopped):
            while delivery := self._persist(partial(self._due, project_id)):
                reason, asked = self._persist(partial(self._send, delivery))
                self._persist(partial(self._save, delivery, reason, asked))

    def _send(self, delivery: Delivery) -> tuple[str | None, int]:
        """Send a message to where the Administrator now says. If it fails, give why and a wait."""
        with attempt(self._world) as call:
            chosen = call.db.webhooks.get(delivery.project)
            known = call.db.governance.destinations.all()
        try:
            if chosen:
                to = destinations.find(known, chosen.destination, "webhook", delivery.project)
                self._world.outside.post(to, delivery.id, delivery.body, self._stop)
        except Stopped:
            raise
        except ConsensusError as failure:
            return failure.message, failure.extra.get("RetryAfter", 0)
        except ImportError as failure:
            return str(failure), 0
        except Exception:
            _logger.exception("a webhook could not be sent")
            return "internal error", 0
        return None, 0

    def _save(self, delivery: Delivery, reason: str | None, asked: int) -> None:
        with attempt(self._world, writes=True) as call:
            records = call.db.webhooks
            later = None if reason is None else webhooks.failed(delivery, reason, call.now, asked)
            if later is None:
                records.delete_delivery(delivery.id)
            elif records.get(delivery.project):
                records.save_deliveries([later])
            if (reason or "") != delivery.reason or (later and later.is_given_up):
                webhook_status.announce(call, delivery.project)
        if later and (later.failures == 1 or later.is_given_up):
            outcome = "is given up" if later.is_given_up else "will be sent again"
            _logger.warning("a message of %s failed, and %s: %s", later.project, outcome, reason)
