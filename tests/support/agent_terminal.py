"""A terminal for a real agent to run in, and a model for it to talk to."""

import json
import os
import subprocess
import time
from contextlib import contextmanager, suppress
from queue import Queue

import psutil
from flask import Response, request

from support import providers, servers

_PATIENCE_SECONDS = 180  # On a busy machine, an agent can take a minute to start.


class Terminal:
    """A tmux server of its own, which draws the agent's screen."""

    def __init__(self, socket):
        self._tmux = ["tmux", "-u", "-f", "/dev/null", "-S", socket]

    def _run(self, *arguments, **options):
        return subprocess.check_output([*self._tmux, *map(str, arguments)], text=True, **options)

    @contextmanager
    def running(self, command, variables):
        size, keep = ["-x", 160, "-y", 70], [";", "set", "remain-on-exit", "on"]
        self._run("new", "-d", *size, *command, *keep, env=os.environ | variables)
        self._server = psutil.Process(int(self._run("display", "-p", "#{pid}")))
        try:
            yield
        finally:
            for process in [*self.processes(), self._server]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()

    def processes(self):
        return self._server.children(recursive=True)

    def screen(self):
        return self._run("capture-pane", "-p", "-J")

    def until(self, condition):
        """Give a condition's first true value, or fail with what is on the screen."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (value := condition()):
            assert time.monotonic() < deadline, self.screen().rstrip()
            time.sleep(0.2)
        return value

    def wait_for(self, words):
        self.until(lambda: words in self.screen())

    def press(self, key):
        time.sleep(1)  # Agents ignore keys that come as a dialog opens, or take them for a paste.
        self._run("send-keys", key)

    def enter(self, line):
        self._run("send-keys", "-l", line)
        self.press("Enter")


class Model:
    """Holds each request until the test answers it. It speaks the four APIs that agents use."""

    def __init__(self, terminal):
        self._terminal = terminal
        self._request, self._replies = None, Queue()
        self._provider = providers.Provider()
        self._provider.otherwise = self._reply
        self._provider.app.post("/v1beta/models/<call>")(self._as_gemini)

    @contextmanager
    def serving(self):
        with servers.in_thread(self._provider.app) as url:
            try:
                yield url
            finally:
                self._replies.put(providers.Reply("Bye."))

    def hears(self):
        """Wait for the agent's next request, and give every string in it."""
        self._terminal.until(lambda: self._request or self._provider.refused)
        # An agent may hide a refusal, by trying again with less.
        assert not self._provider.refused, self._provider.refused
        return "\n".join(_strings(self._request))

    def says(self, text):
        self._answer(providers.Reply(text))

    def calls(self, tool, /, **arguments):
        self._answer(providers.calls((tool, arguments)))

    def _answer(self, reply):
        self.hears()
        self._request = None
        self._replies.put(reply)

    def _reply(self, body):
        # Requests on the side, such as for a title, offer no tools.
        if not any(tool != {"functionDeclarations": []} for tool in body.get("tools") or ()):
            return providers.Reply("Queue")
        self._request = body
        return self._replies.get()

    def _as_gemini(self, call):
        reply = self._reply(request.json)
        parts = [{"functionCall": {"name": n, "args": json.loads(a)}} for n, a in reply.calls]
        content = {"role": "model", "parts": parts or [{"text": reply.text}]}
        answer = {"candidates": [{"content": content, "finishReason": "STOP"}]}
        if "stream" not in call:
            return answer
        return Response(f"data: {json.dumps(answer)}\n\n", mimetype="text/event-stream")


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
