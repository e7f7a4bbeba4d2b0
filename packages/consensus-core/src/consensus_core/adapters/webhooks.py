"""Sends a webhook, signed as standardwebhooks.com specifies."""

import json
from datetime import UTC, datetime

from standardwebhooks.webhooks import Webhook

from consensus_core.adapters import requests_out
from consensus_core.ports import Stop
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.wire import Json


def post(destination: Destination, message_id: str, body: Json, stop: Stop) -> int:
    """Send it. A repeat has the same `webhook-id`, by which the receiver can drop it."""
    text, now = json.dumps(body, ensure_ascii=False), datetime.now(UTC)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(destination.secret).sign(message_id, now, text),
    }
    answer = requests_out.send(
        destination.name, stop, "POST", destination.url, content=text.encode(), headers=headers
    )
    if not answer.is_success:
        raise Unavailable(f"{destination.name} answered {answer.status_code}")
    return answer.status_code
