"""`/api/consensus/run/stream`: a council as Server-Sent Events. It goes on if its reader leaves."""

import json
from collections.abc import Iterator

from flask import Flask, Response, request

from consensus_core import Client, ConsensusError
from consensus_core.rules import limits
from consensus_core.rules.wire import Json
from consensus_web.request_checks import caller
from consensus_web.rest import json_body, vouch_for_body

_HEARTBEAT_SECONDS = 25


def install(app: Flask) -> None:
    """Serve the stream."""

    @app.post("/api/consensus/run/stream", provide_automatic_options=False)
    def council_stream() -> Response:
        vouch_for_body()
        client, key = caller(), request.headers.get("Idempotency-Key")
        asked = {**json_body(limits.BODY_BYTES), "wait": 0}
        frames = _frames(client, client.call("run_consensus", asked, idempotency_key=key)["run"])
        return Response(frames, mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})


def _frames(client: Client, run: Json) -> Iterator[str]:
    yield _frame("convened", run)
    sent, phase = 0, None
    try:
        while run["status"] == "running":
            next_step = {"id": run["id"], "after": run["step"], "wait": _HEARTBEAT_SECONDS}
            run = client.call("read_consensus_run", next_step)["run"]
            for speech in [*run["speeches"][sent:], run]:
                if speech["phase"] != phase:
                    yield _frame("phase", {"phase": (phase := speech["phase"])})
                yield ": heartbeat\n\n" if speech is run else _frame("speech", speech)
            sent = len(run["speeches"])
    except ConsensusError as refusal:
        yield _frame("error", refusal.to_wire())
    else:
        yield _frame("done", run)


def _frame(name: str, data: Json) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"
