"""Sends a webhook, signed as standardwebhooks.com specifies."""

import json
from datetime import UTC, datetime

import attrs
from standardwebhooks.webhooks import Webhook

from consensus_core.adapters.http.exchange import Service
from consensus_core.adapters.http.policy import Policy, check_passing
from consensus_core.ports import Stop
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.notices import chat
from consensus_core.rules.wire import Json

POLICY = Policy()


def post(destination: Destination, message_id: str, body: Json, stop: Stop) -> int:
    """Send it. A repeat has the same `webhook-id`, by which the receiver can drop it."""
    as_chat = chat.message(destination, body)
    text = json.dumps(as_chat or body, ensure_ascii=False)

    def attempt() -> int:
        now = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(destination.secret).sign(message_id, now, text),
        }
        answer = Service(destination.name, stop).send(
            "POST", destination.address, content=text.encode(), headers=headers
        )
        check_passing(answer, reason := f"{destination.name} answered {answer.status_code}")
        if not answer.is_success:
            raise Unavailable(reason)
        return answer.status_code

    # A chat service ignores the id, and would show the message twice.
    return attrs.evolve(POLICY, is_repeatable=as_chat is None).run(attempt, stop)
