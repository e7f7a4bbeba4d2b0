"""How the programs of one home find its running server: `server.json`.

A copy of a home has a copy of that file. So the file names its folder by device and inode, which a
copy does not share, and which a link to the folder or a new name for it does.

A server is asked to stop through another file, `server.stop`, since Windows has no signal that
lets a process finish its work. Only those who may write in the home can ask.
"""

import json
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, NamedTuple

from consensus_core.adapters.files import writing

_FILE = "server.json"
_STOP_FILE = "server.stop"
_PATIENCE_SECONDS = 5
_WATCH_SECONDS = 0.2
_NO_SERVER = (OSError, HTTPException, ValueError, LookupError, TypeError, OverflowError)


class Running(NamedTuple):
    """A server's address and its process."""

    port: int
    pid: int
    instance: str
    # Whether `ask_to_stop` reaches it. A server of release 0.1.0 knows only signals.
    can_be_asked: bool

    @property
    def url(self) -> str:
        """Where it answers."""
        return f"http://127.0.0.1:{self.port}"


@contextmanager
def advertised(
    home: Path, port: int, instance: str, token: str | None, stop: Callable[[], object] | None
) -> Iterator[None]:
    """Say for the length of a block that this process serves a home. Call `stop` when asked to."""
    fields = {"Port": port, "Instance": instance, "Pid": os.getpid(), "Token": token}
    with writing.trying_to(f"write {home / _FILE}"):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        notice = json.dumps(fields | {"Home": _identity(home), "CanBeAsked": bool(stop)}).encode()
        writing.replace(home / _FILE, notice, 0o600)
    is_over = threading.Event()
    if stop:
        threading.Thread(target=_watch, args=[home, instance, stop, is_over], daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
        with suppress(OSError):
            if (home / _FILE).read_bytes() == notice:
                (home / _FILE).unlink()


def running(home: Path) -> Running | None:
    """Find a home's server. After a crash its port may be another home's, so ask."""
    with suppress(*_NO_SERVER):
        if (notice := _own_notice(home)) and _is_live(notice):
            return Running(
                notice["Port"], notice["Pid"], notice["Instance"], notice.get("CanBeAsked", False)
            )
    return None


def ask_to_stop(home: Path, server: Running) -> None:
    """Leave a request that names one server, so that no later one takes it for its own."""
    with writing.trying_to(f"write {home / _STOP_FILE}"):
        writing.replace(home / _STOP_FILE, server.instance.encode())


def owner_token(home: Path, url: str) -> str | None:
    """Give the token that a home's server left for its owner, if it is the one at `url`."""
    with suppress(*_NO_SERVER):
        if (notice := _own_notice(home)) and notice["Token"]:
            addresses = (f"http://{host}:{notice['Port']}" for host in ("127.0.0.1", "localhost"))
            return str(notice["Token"]) if url in addresses else None
    return None


def _watch(home: Path, instance: str, stop: Callable[[], object], is_over: threading.Event) -> None:
    while not is_over.wait(_WATCH_SECONDS):
        with suppress(OSError):
            if (home / _STOP_FILE).read_bytes() == instance.encode():
                (home / _STOP_FILE).unlink()
                stop()


def _own_notice(home: Path) -> Any:
    notice = json.loads((home / _FILE).read_bytes())
    if "Home" in notice:
        return notice if notice["Home"] == _identity(home) else None
    # A server of release 0.1.0 did not say, but it knows where its settings are.
    if not _is_live(notice):
        return None
    settings = _get(notice["Port"], "/api/settings", notice["Token"])["Path"]
    return notice if home.samefile(Path(settings).parent) else None


def _identity(folder: Path) -> list[int]:
    status = folder.stat()
    return [status.st_dev, status.st_ino]


def _is_live(notice: Any) -> bool:
    return bool(_get(notice["Port"], "/api/health")["Instance"] == notice["Instance"])


def _get(port: int, path: str, token: str | None = None) -> Any:
    with closing(HTTPConnection("127.0.0.1", port, timeout=_PATIENCE_SECONDS)) as connection:
        connection.request(
            "GET", path, headers={"Authorization": f"Bearer {token}"} if token else {}
        )
        return json.load(connection.getresponse())
