"""Real processes, on whichever system runs the tests. Each test ends only what it has started."""

import json
import secrets
import subprocess
import sys
import time

import psutil
import pytest

from consensus_core.adapters.processes import ending, running, starting
from consensus_core.kernel.cancellation import StopSignal

SLEEP = [sys.executable, "-I", "-c", "import time; time.sleep(60)"]
# The child has an environment of its own, so no mark finds it.
PARENT = f"""
import os, subprocess
unmarked = {{k: v for k, v in os.environ.items() if not k.startswith("CONSENSUS_")}}
child = subprocess.Popen({SLEEP!r}, env=unmarked)
print(child.pid, flush=True)
child.wait()
"""


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def bystander():
    with subprocess.Popen(SLEEP) as process:
        yield process
        process.kill()


def test_a_program_is_given_its_arguments_and_its_input_exactly(tmp_path):
    words, lines = ['{"a": "b&c"}', "C:\\a b\\", "", "%PATH% $HOME 计划"], []
    echo = "import json, sys; print(json.dumps([sys.stdin.buffer.read().decode(), *sys.argv[1:]]))"
    ended = running.run(
        [sys.executable, "-I", "-c", echo, *words],
        lines.append,
        StopSignal(),
        folder=str(tmp_path),
        variables={},
        given="é\n",
    )
    assert (ended.code, json.loads(lines[0])) == (0, ["é\n", *words])


@pytest.mark.parametrize("end", [ending.kill, lambda pid: ending.end(secrets.token_hex(), pid)])
def test_a_program_ends_with_its_children_and_nothing_else_does(tmp_path, bystander, end):
    command = [sys.executable, "-I", "-c", PARENT]
    with starting.start(command, tmp_path, stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        end(parent.pid)
        parent.wait(30)
    deadline = time.monotonic() + 30
    while not has_ended(child):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert bystander.poll() is None
