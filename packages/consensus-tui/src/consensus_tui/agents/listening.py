"""Makes a command that follows events count as listening, as a call of `wait` does."""

import threading
import time
from collections.abc import Callable

from consensus_core import Client, ConsensusError

_WAIT_SECONDS = 10
_RETRY_SECONDS = 1


def keep_listening(client: Client, plan: Callable[[], str | None]) -> None:
    """Wait on whichever plan a function names, in the background, until the process ends."""

    def listen() -> None:
        cursor = None
        while True:
            try:
                if plan_id := plan():
                    cursor = client.wait(after=cursor, plan=plan_id, timeout=_WAIT_SECONDS).cursor
                    continue
            except ConsensusError:
                pass  # the command meets the same failure, and reports it
            time.sleep(_RETRY_SECONDS)

    threading.Thread(target=listen, name="consensus-listening", daemon=True).start()
