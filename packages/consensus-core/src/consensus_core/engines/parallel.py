"""Work on several threads at once."""

import threading
from collections.abc import Callable, Iterable

from consensus_core.kernel.cancellation import StopSignal


def side_by_side(tasks: Iterable[Callable[[], object]], stop: StopSignal) -> None:
    """Do some tasks, and wait for them all. The first that raises gives `stop` its reason."""

    def attempt(task: Callable[[], object]) -> None:
        try:
            task()
        except Exception as error:  # noqa: BLE001 (the waiting thread raises it)
            stop.give(error)

    threads = [threading.Thread(target=attempt, args=[task], daemon=True) for task in tasks]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    stop.check()
