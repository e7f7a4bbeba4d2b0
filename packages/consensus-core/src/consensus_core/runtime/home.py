"""What the front ends share on one machine: the home and the desktop."""

import json
import os
import re
import stat
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import attrs

from consensus_core.client.client import Client
from consensus_core.kernel.extras import needing
from consensus_core.rules import limits, platforms
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.errors import Conflict, Invalid, NotFound, Unavailable
from consensus_core.rules.wire import SPARSE, WireError, from_wire, to_wire
from consensus_core.runtime import factory
from consensus_core.runtime.factory import Location

# Names the home's own server, or its database, when another is the default.
_OWN = "home"
_SERVER_NAME = re.compile(r"[A-Za-z0-9._-]{1,40}")
_STOP_SECONDS = 30


@attrs.frozen
class SavedServer:
    """A server's address, and a token for it."""

    url: str
    token: str | None = attrs.field(default=None, metadata=SPARSE, repr=False)
    # Whether commands use it when they name no server.
    default: bool = attrs.field(default=False, metadata=SPARSE)


class Home:
    """The folder that the commands share: `path`, else `CONSENSUS_HOME`, else this user's own."""

    def __init__(self, path: Location | None = None) -> None:
        self.path = factory.home_path(path)
        self._servers = self.path / "servers.json"

    @property
    def command_options(self) -> dict[str, str]:
        """What a command needs to reach this home, from any shell on this machine."""
        return factory.command_options(self.path)

    def reach(
        self,
        server: str | None = None,
        token: str | None = None,
        *,
        database: str | None = None,
        resume: bool = False,
    ) -> Client:
        """Give a client of a server, by URL or saved name; else the home's, or its database.

        Another `database` is opened in place of the home's. `resume` is as for `home()`.
        """
        from consensus_core.adapters.files.discovery import owner_token

        if database and not server:
            _check_is_not_json(Path(database).expanduser())
            return factory.home(self.path, database=database, resume=resume)
        server = self.chosen(server)
        if url := self.address(server) if server else self.server():
            saved = self.servers()
            at_url = (each.token for each in saved.values() if server and each.url == url)
            token = token or (saved[server].token if server in saved else next(at_url, None))
            # Asked for at each request, since it changes when the server starts again.
            return factory.over_http(
                url, Credentials(token=token), lambda: owner_token(self.path, url)
            )
        if token:
            raise Unavailable(
                "a token is for a server, and none is running; name one with --server"
            )
        return factory.home(self.path, resume=resume)

    def chosen(self, server: str | None) -> str | None:
        """Give the server that was named, or else the default; or None for the home's own."""
        defaults = (name for name, each in self.servers().items() if each.default)
        return None if server == _OWN else server or next(defaults, None)

    def address(self, server: str) -> str:
        """Give the URL of a server that may be named."""
        if "://" in server:
            return server.rstrip("/").removesuffix("/api")
        if saved := self.servers().get(server):
            return saved.url
        raise NotFound(
            f"no server is saved as {server!r}; give a URL, or use `consensus servers add`"
        )

    def server(self) -> str | None:
        """Give the address of the home's own server, if it is running."""
        from consensus_core.adapters.files.discovery import running

        found = running(self.path)
        return found.url if found else None

    def server_process(self) -> int | None:
        """Give the process id of the home's own server, if it is running."""
        from consensus_core.adapters.files.discovery import running

        found = running(self.path)
        return found.pid if found else None

    def stop_server(self) -> bool:
        """Have the home's own server stop, and wait until it has. False if none was running."""
        from consensus_core.adapters.files.discovery import ask_to_stop, running

        if (found := running(self.path)) is None:
            return False
        if found.can_be_asked:
            ask_to_stop(self.path, found)
        else:
            with needing("stopping a server", "sql"):
                from consensus_core.adapters.processes.ending import end_listener

            end_listener(found.pid, found.port)
        deadline = time.monotonic() + _STOP_SECONDS
        while running(self.path) == found:
            if time.monotonic() > deadline:
                raise Unavailable(
                    f"the server, process {found.pid}, has not stopped in {_STOP_SECONDS} s"
                )
            time.sleep(0.05)
        return True

    def serving(
        self,
        port: int,
        instance: str,
        token: str | None = None,
        *,
        stop: Callable[[], object] | None = None,
    ) -> AbstractContextManager[None]:
        """Let `server` find this process, whose health route answers `instance`.

        `token` is left where only this user can read it, for their own commands. `stop` is called,
        on another thread, when someone calls `stop_server`.
        """
        from consensus_core.adapters.files.discovery import advertised

        return advertised(self.path, port, instance, token, stop)

    def servers(self) -> dict[str, SavedServer]:
        """Give the saved servers by name."""
        if not self._servers.exists():
            return {}
        data = limits.parse_json(self._servers.read_bytes(), str(self._servers))
        try:
            if not isinstance(data, dict):
                raise WireError(["it must hold a JSON object"])  # noqa: TRY301
            return {name: from_wire(each, SavedServer, path=name) for name, each in data.items()}
        except WireError as error:
            raise Invalid.listing(error.problems, f"{self._servers} is not valid") from None

    def save_server(
        self, name: str, url: str | None, token: str | None = None, *, default: bool = False
    ) -> None:
        """Save a server under a name, for this user's eyes only; or with no URL, forget it."""
        self.check_name(name)
        saved = self.servers()
        if default:
            saved = {other: attrs.evolve(each, default=False) for other, each in saved.items()}
        if url:
            factory.connect(url).close()  # which checks the address, and sends nothing
            saved[name] = SavedServer(self.address(url), token, default)
        elif not saved.pop(name, None):
            raise NotFound(f"no server is saved as {name!r}")
        write_file(
            self._servers, f"{json.dumps(to_wire(saved), indent=2)}\n".encode(), private=True
        )

    def check_name(self, name: str) -> None:
        """Refuse a name that a server could not be saved under."""
        if not _SERVER_NAME.fullmatch(name):
            raise Invalid(
                "a server's name is 1 to 40 letters, digits, dots, hyphens or underscores"
            )
        if name == _OWN:
            raise Invalid(f"the name {_OWN} is kept for the home's own server")
        self.servers()  # a file that cannot be read could not be added to

    def database(self) -> str:
        """Give the path or the URL of the home's database."""
        return factory.home_database(self.path)

    def back_up(self, destination: Location) -> None:
        """Copy the whole database to a new SQLite file. A running server may go on writing.

        If it holds secrets, their key goes in a file of the same name with `.key` added.
        """
        from consensus_core.adapters.sql.backup import back_up

        back_up(self.database(), Path(destination))

    def migrate_to(self, url: str) -> int:
        """Move the SQLite database into an empty PostgreSQL, and use that. Give the rows moved."""
        with needing("migrate-to", "sql,postgresql"):
            from consensus_core.adapters.sql.transfer import move

            if self.server():
                raise Conflict("the home's server is running; stop it first, with `consensus stop`")
            if os.environ.get("CONSENSUS_DATABASE"):
                raise Conflict(
                    "CONSENSUS_DATABASE is set, and would hide the new database; unset it"
                )
            rows = move(self.database(), url)
        write_file(self.path / factory.MOVED_TO, f"{url}\n".encode(), private=True)
        return rows


def write_file(path: Location, data: bytes, *, private: bool = False) -> None:
    """Replace a file whole or not at all. Its permissions, and links to it, are kept."""
    from consensus_core.adapters.files import writing

    file = Path(path).resolve()
    with writing.trying_to(f"write {path}"):
        if file.exists() and not file.is_file():  # a pipe or a device
            file.write_bytes(data)
            return
        kept = stat.S_IMODE(file.stat().st_mode) if file.exists() and not private else None
        writing.replace(file, data, 0o600 if private else kept or 0o666)
        if kept:
            file.chmod(kept)


def open_page(url: str) -> bool:
    """Show a page in the user's browser. False if they have none here, as over SSH."""
    graphical = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & {
        *os.environ
    }
    if not (os.environ.get("BROWSER") or (graphical and "SSH_CONNECTION" not in os.environ)):
        return False
    # In a process apart, so that nothing that a browser prints can mix with our own output.
    subprocess.Popen(  # noqa: S603
        [sys.executable, "-I", "-m", "webbrowser", "-t", url],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **platforms.detached(),
    )
    return True


def _check_is_not_json(path: Path) -> None:
    """Refuse the state file of consensus-tools, which CONSENSUS_STORAGE_PATH used to name."""
    start = b""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(64).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    if start.startswith((b"{", b"[")) or (path.suffix.lower() == ".json" and not start):
        raise Invalid(
            f"{path} names a JSON state file, and Consensus keeps a database; it was left as it "
            f"is. Name a new file, such as {path.with_suffix('.db')}"
        )
