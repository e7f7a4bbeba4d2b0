"""The home, which the front ends share on one machine.

Every hook of an agent makes a `Home`, so its methods import what only they need.
"""

import os
import re
import stat
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import consensus_core
from consensus_core.kernel.extras import needing
from consensus_core.rules.errors import Conflict, Invalid, NotFound, Unavailable
from consensus_core.runtime import locations
from consensus_core.runtime.locations import Location

if TYPE_CHECKING:
    from consensus_core.client.client import Client
    from consensus_core.runtime.saved_servers import SavedServer

# Names the home's own server, or its database, when another is the default.
_OWN = "home"
_SERVER_NAME = re.compile(r"[A-Za-z0-9._-]{1,40}")
_STOP_SECONDS = 30


class Home:
    """The folder that the commands share: `path`, else `CONSENSUS_HOME`, else this user's own."""

    def __init__(self, path: Location | None = None) -> None:
        self.path = locations.home_path(path)
        self._servers = self.path / "servers.json"

    @property
    def command_options(self) -> dict[str, str]:
        """What a command needs to reach this home, from any shell on this machine."""
        return locations.command_options(self.path)

    def reach(
        self,
        server: str | None = None,
        token: str | None = None,
        *,
        database: str | None = None,
        resume: bool = False,
    ) -> "Client":
        """Give a client of a server, by URL or saved name; else the home's, or its database.

        Another `database` is opened in place of the home's. `resume` is as for `home()`.
        """
        from consensus_core.adapters.files.discovery import owner_token
        from consensus_core.runtime.remote import over_http, over_loopback

        if database and not server:
            _check_is_not_json(Path(database).expanduser())
            return consensus_core.home(self.path, database=database, resume=resume)
        server = self.chosen(server)
        if url := self.address(server) if server else self.server():
            saved = self.servers()
            at_url = (each.token for each in saved.values() if server and each.url == url)
            token = token or (saved[server].token if server in saved else next(at_url, None))
            # Asked for at each request, since it changes when the server starts again.
            connect = over_http if server else over_loopback
            return connect(url, lambda: owner_token(self.path, url), token=token)
        if token:
            raise Unavailable(
                "a token is for a server, and none is running; name one with --server"
            )
        return consensus_core.home(self.path, resume=resume)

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

    def servers(self) -> dict[str, "SavedServer"]:
        """Give the saved servers by name."""
        if not self._servers.exists():
            return {}
        from consensus_core.runtime import saved_servers

        return saved_servers.read(self._servers)

    def save_server(
        self, name: str, url: str | None, token: str | None = None, *, default: bool = False
    ) -> None:
        """Save a server under a name, for this user's eyes only; or with no URL, forget it."""
        from consensus_core.runtime import saved_servers

        self.check_name(name)
        saved = self.servers()
        if default:
            saved = saved_servers.without_default(saved)
        if url:
            consensus_core.connect(url).close()  # which checks the address, and sends nothing
            saved[name] = saved_servers.SavedServer(self.address(url), token, default)
        elif not saved.pop(name, None):
            raise NotFound(f"no server is saved as {name!r}")
        write_file(self._servers, saved_servers.content(saved), private=True)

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
        return locations.home_database(self.path)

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
        write_file(self.path / locations.MOVED_TO, f"{url}\n".encode(), private=True)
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
