"""What a command works with: a home, a server or a database, a byline and a project.

Every hook imports this module, so it names the core's larger parts only where it uses them.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

import click

import consensus_core
from consensus_core import ConsensusError, Home, Unavailable
from consensus_core.rules import commands
from consensus_tui.agents.catalog import byline_of_shell
from consensus_tui.shared import hints, output

P = ParamSpec("P")

home_option = click.option(
    "--home", type=click.Path(path_type=Path), help="The folder with your database and settings."
)
_OPTIONS = (
    click.option(
        "--project",
        envvar="CONSENSUS_PROJECT",
        help="The project to use. Default: this repository's.",
    ),
    click.option("--service", envvar="CONSENSUS_SERVICE", help="Act as the agent with this name."),
    click.option(
        "--server", envvar="CONSENSUS_SERVER", help="A server's URL or saved name, or `home`."
    ),
    click.option("--token", envvar="CONSENSUS_TOKEN", help="The token to send to the server."),
    home_option,
)
_SHARED = ("home", "server", "token", "service", "project", "database", "agent_id")

json_option = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
all_option = click.option("--all", "everywhere", is_flag=True, help="Cover every project.")
offset_option = click.option("--offset", default=0, help="Skip this many results.")


def governance_options(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command share the database and the agent's id of `consensus mcp`."""
    database = click.option(
        "--database",
        envvar="CONSENSUS_STORAGE_PATH",
        help="Open this database instead of the home's.",
    )
    return database(
        click.option(
            "--agent",
            "agent_id",
            envvar="CONSENSUS_AGENT_ID",
            help="Your id as an agent, for guards and jobs.",
        )(command)
    )


class Session:
    """Opens nothing until it is needed."""

    def __init__(
        self,
        *,
        home: Path | None = None,
        server: str | None = None,
        token: str | None = None,
        service: str | None = None,
        project: str | None = None,
        database: str | None = None,
        agent_id: str | None = None,
    ) -> None:
        self._database, self._agent = database, agent_id
        self.home, self._named, self._token, self._project = Home(home), server, token, project
        self.named_service, self.service = service, service or byline_of_shell()
        self.folder = Path()
        self._opened = ExitStack()

    @classmethod
    def of(cls, options: dict[str, Any]) -> "Session":
        """Make a session of the options that all commands share, taking them out."""
        return cls(**{name: options.pop(name, None) for name in _SHARED})

    @cached_property
    def server(self) -> str | None:
        """The server that was named or is the default; or None for the home's own."""
        return self.home.chosen(self._named)

    @cached_property
    def client(self) -> "consensus_core.Client":
        """A client of the server, or with none running, of the home's database."""
        reached = self.home.reach(self._named, self._token, database=self._database)
        client = self._opened.enter_context(reached)
        client = client.as_agent(self._agent) if self._agent else client
        return client.as_service(self.service) if self.service else client

    def reconnect(self) -> "consensus_core.Client":
        """Look for the server again, and give a new client. Earlier ones go on working."""
        vars(self).pop("client", None)
        return self.client

    def serve(self) -> str:
        """Give the server's address, first starting the home's own if need be."""
        if self.server:
            return self.home.address(self.server)
        if running := self.home.server():
            return running
        from consensus_tui.shared import autostart  # noqa: PLC0415

        return autostart.ensure_server(self.home)

    def known_project(self) -> str | None:
        """Give the project that was named, or this folder's if it has one."""
        checkout, remote = consensus_core.Checkout.around(self.folder), self.server is not None
        return self._project or checkout.find_project(self.client, remote=remote)

    def project(self, *, anywhere: bool = False) -> str | None:
        """Give the project, making it for a repository; or with `anywhere`, for any folder."""
        checkout = consensus_core.Checkout.around(self.folder)
        if self._project or not (checkout.in_git or anywhere):
            return self.known_project()
        return checkout.project(self.client, remote=self.server is not None)

    def working_copy(self) -> "consensus_core.answers.WorkingCopy":
        """Say which repository, branch and worktree the folder is in."""
        return consensus_core.Worktree.around(self.folder).working_copy()

    def close(self) -> None:
        """Close what was opened."""
        self._opened.close()


def with_session(command: Callable[Concatenate[Session, P], None]) -> Callable[..., None]:
    """Give a command the shared options, as a session. A refusal ends it with a sentence."""

    @wraps(command)
    def run(*arguments: Any, **options: Any) -> None:
        with explained(as_json=options.get("as_json", False)):
            session = Session.of(options)
            try:
                command(session, *arguments, **options)
            finally:
                session.close()

    for option in _OPTIONS:
        run = option(run)
    return run


class Refused(click.ClickException):
    """A command that could not do its work. The status 1 is kept for a plan that was sent back."""

    exit_code = 2


@contextmanager
def explained(*, as_json: bool = False) -> Iterator[None]:
    """Turn a refusal, or a file that cannot be used, into a message and the status 2."""
    try:
        try:
            yield
        except BrokenPipeError:
            raise
        except ModuleNotFoundError as error:
            raise Unavailable(str(error)) from error
        except OSError as error:
            raise Unavailable(f"{error.filename or 'a file'}: {error.strerror or error}") from error
    except ConsensusError as refusal:
        commands.complete_refusal(refusal, hints.options())
        if as_json:
            output.say_json(refusal.to_wire())
        raise Refused(output.plain("\n  ".join([refusal.message, *_details(refusal)]))) from None


def _details(refusal: ConsensusError) -> Iterator[str]:
    yield from hints.after_refusal(refusal.message)
    for name in ("Candidates", "Nearest", "Threads", "Problems"):
        given = refusal.extra.get(name) or []
        for each in (given if isinstance(given, list) else [given])[name == "Problems" :]:
            passage = "{Prefix}«{Text}»{Suffix}".format(**each) if isinstance(each, dict) else each
            yield "Nearest: " * (name == "Nearest") + output.brief(passage, 200)
