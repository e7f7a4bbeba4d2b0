"""Starts the home's server in the background."""

import subprocess
import sys
import time
from importlib.util import find_spec

from filelock import FileLock

from consensus_core import Home, Unavailable
from consensus_core.rules import platforms

_PATIENCE_SECONDS = 60


def ensure_server(home: Home) -> str:
    """Give the address of the home's server. However many ask at once, only one is started."""
    if url := home.server():
        return url
    if find_spec("consensus_web") is None:
        raise Unavailable("no server is running, and consensus-web is not installed; use --server")
    home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home.path / "starting.lock"):
        # If another program has the usual port, any other will do.
        url = home.server() or _start(home) or _start(home, "--port", "0")
    if url is None:
        reason = (
            (home.path / "server.log").read_text("utf-8", "replace").strip().rpartition("\n")[2]
        )
        raise Unavailable(f"the server did not start: {reason.removeprefix('Error: ')}")
    return url


def _start(home: Home, *options: str) -> str | None:
    serve = [sys.executable, "-P", "-m", "consensus_tui", "serve", "--no-open"]
    with (home.path / "server.log").open("wb") as log:
        server = subprocess.Popen(  # noqa: S603
            [*serve, "--home", home.path, *options],
            cwd=home.path,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **platforms.detached(),
        )
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if url := home.server():
            return url
        time.sleep(0.05)
    server.terminate()
    return None
