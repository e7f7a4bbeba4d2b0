"""The real `consensus` command."""

import json
import subprocess
import time
from contextlib import contextmanager

from support import CONSENSUS, forking

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def run(*arguments, status=0, **options):
    """Run it to its end, which must have a status."""
    options.setdefault("input", "")
    command = [CONSENSUS, *map(str, arguments)]
    # Python reads some variables only as it starts.
    if options.keys() <= {"input", "cwd"}:
        ended = forking.run(command, **options)
    else:
        ended = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended


@contextmanager
def running(*arguments, **options):
    """Start it, and end it after a block if it has not ended."""
    with subprocess.Popen(
        [CONSENSUS, *map(str, arguments)], text=True, **PIPES, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def send(process, *messages):
    for message in messages:
        process.stdin.write(f"{message if isinstance(message, str) else json.dumps(message)}\n")
    process.stdin.flush()


def until(condition):
    """Give a condition's first true value. The test's own timeout bounds the wait."""
    while not (value := condition()):
        time.sleep(0.05)
    return value
