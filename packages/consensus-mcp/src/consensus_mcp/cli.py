"""The `consensus mcp` command, which is also `consensus-mcp`."""

from contextlib import closing
from pathlib import Path

import click

from consensus_core import ConsensusError, Home
from consensus_mcp.server import Server
from consensus_mcp.source import CommandSource
from consensus_mcp.stdio import serve
from consensus_mcp.tools import SETS


@click.command()
@click.option(
    "--home", type=click.Path(path_type=Path), help="The folder with your database and settings."
)
@click.option("--server", envvar="CONSENSUS_SERVER", help="A URL, or a saved server's name.")
@click.option("--token", envvar="CONSENSUS_TOKEN", help="The token to send to the server.")
@click.option(
    "--service", envvar="CONSENSUS_SERVICE", help="Post under this name instead of the client's."
)
@click.option("--project", envvar="CONSENSUS_PROJECT", help="The default project for tool calls.")
@click.option(
    "--folder",
    type=click.Path(path_type=Path),
    default=".",
    help="Without --project, use the project of the git repository around this folder.",
)
@click.option(
    "--tools", multiple=True, help=f"The sets of tools to list, with commas: {', '.join(SETS)}."
)
@click.option(
    "--tool-names",
    type=click.Choice(["dot", "underscore"]),
    default="dot",
    help="With underscore, guard.evaluate is listed as guard_evaluate.",
)
@click.option("--agent", envvar="CONSENSUS_AGENT_ID", help="The agent's id, for guards and jobs.")
@click.option(
    "--database", envvar="CONSENSUS_STORAGE_PATH", help="Open this database, with no server."
)
def mcp(
    *,
    home: Path | None,
    server: str | None,
    token: str | None,
    service: str | None,
    project: str | None,
    folder: Path,
    tools: tuple[str, ...],
    tool_names: str,
    agent: str | None,
    database: str | None,
) -> None:
    """Serve MCP on stdin and stdout.

    Without --tools, nearly every operation is a tool. That is more than the 128 tools that some
    clients take. For a coding agent, use --tools paged: it has only the tools that an agent needs,
    and no answer is over 40 KB.
    """
    try:
        place = Home(home)
        if named := place.chosen(server):
            place.address(named)
        with closing(CommandSource(place, server, token, project, folder)) as source:
            answering = Server(source, service=service, tools=",".join(tools), names=tool_names)
            source.database, source.stays = database, answering.only_governs
            source.agent = agent or ("mcp-agent" if source.stays and not service else None)
            if database or source.stays:
                source.client()  # to refuse a bad database now, and to keep its timers
            serve(answering)
    except ConsensusError as error:
        raise click.ClickException(error.message) from None
