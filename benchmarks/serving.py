"""Starts servers, and loads them from a client that costs far less than they do."""

import json
import re
import selectors
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

CONSENSUS = str(Path(sys.executable).with_name("consensus"))
BARE = (sys.executable, str(Path(__file__).with_name("bare_server.py")))


class Served(NamedTuple):
    """A server's port and its process."""

    port: int
    pid: int


@contextmanager
def started(*command: str) -> Iterator[Served]:
    """Run a server that prints its address."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Served(
                int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1]), process.pid
            )
        finally:
            process.terminate()


def serve(home: str) -> Iterator[Served]:
    """Run `consensus serve`."""
    return started(CONSENSUS, "serve", "--home", home, "--port", "0", "--no-open")


def request(method: str, path: str, body: object = None) -> bytes:
    """Write a request."""
    data = b"" if body is None else json.dumps(body).encode()
    headers = f"Host: localhost\r\nContent-Length: {len(data)}\r\n"
    return f"{method} {path} HTTP/1.1\r\n{headers}\r\n".encode() + data


class Line:
    """One connection that is kept open."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._answers = self.socket.makefile("rb")

    def answer(self) -> bytes:
        """Read the body of an answer, which must be a success."""
        status, length = self._answers.readline(), 0
        while header := self._answers.readline().strip():
            length = int(header[15:]) if header.lower().startswith(b"content-length:") else length
        body = self._answers.read(length)
        if not status.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(status + body[:300])
        return body

    def timed(self, sent: bytes) -> float:
        """Give the seconds that one request takes."""
        start = perf_counter()
        self.socket.sendall(sent)
        self.answer()
        return perf_counter() - start


def per_second(
    port: int, next_request: Callable[[], bytes], seconds: float, lines: int = 16
) -> float:
    """Keep some connections busy, and count the answers."""
    count, start = 0, perf_counter()
    with selectors.DefaultSelector() as waiting:
        for line in (Line(port) for _ in range(lines)):
            line.socket.sendall(next_request())
            waiting.register(line.socket, selectors.EVENT_READ, line)
        while waiting.get_map():
            for key, _ in waiting.select():
                key.data.answer()
                count += 1
                if perf_counter() - start < seconds:
                    key.data.socket.sendall(next_request())
                else:
                    waiting.unregister(key.fileobj)
    return count / (perf_counter() - start)
