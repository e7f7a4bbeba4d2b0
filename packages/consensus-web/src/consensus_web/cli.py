"""The `consensus serve` command, which is also `consensus-web`; and `consensus worker`."""

from pathlib import Path

import click

_home_option = click.option(
    "--home",
    type=click.Path(path_type=Path),
    envvar="CONSENSUS_HOME",
    show_envvar=True,
    help="The folder with the settings and the database.",
)
_log_option = click.option(
    "--log-format",
    type=click.Choice(["text", "json"]),
    default="text",
    envvar="CONSENSUS_LOG_FORMAT",
    show_envvar=True,
    help="With json, log one JSON object per line on stderr.",
)


@click.command()
@_home_option
@click.option("--port", type=click.IntRange(0, 65535), help="Overrides Port. 0 picks a free port.")
@click.option(
    "--scope",
    type=click.Choice(["Local", "Public", "None"], case_sensitive=False),
    help="Who can reach the server: this machine (Local), or the network (Public).",
)
@click.option(
    "--database",
    metavar="URL",
    help="Use this postgresql:// URL or SQLite file instead of the home's database.",
)
@click.option("--open/--no-open", "browse", default=True, help="Open the page in a browser.")
@_log_option
def serve(
    *,
    home: Path | None,
    port: int | None,
    scope: str | None,
    database: str | None,
    browse: bool,
    log_format: str,
) -> None:
    """Start the server."""
    from gevent import monkey

    monkey.patch_all()

    from consensus_core import ConsensusError
    from consensus_web import server

    overrides = {
        name: value for name, value in (("port", port), ("scope", scope)) if value is not None
    }
    try:
        server.run(home, database, overrides, browse=browse, log_format=log_format)
    except (ConsensusError, ModuleNotFoundError) as error:
        raise click.ClickException(str(error)) from None


@click.command()
@_home_option
@click.option("--database", metavar="URL", help="Use this postgresql:// URL, not the home's.")
@click.option(
    "--concurrency",
    type=click.IntRange(1, 256),
    default=8,
    show_default=True,
    help="How many runs, councils or workflows to carry out at once.",
)
@_log_option
def worker(*, home: Path | None, database: str | None, concurrency: int, log_format: str) -> None:
    """Carry out runs, councils, workflows and schedules for servers that share PostgreSQL."""
    import logging

    import consensus_core
    from consensus_web import logs

    logs.configure(log_format)
    say = logging.getLogger(__name__).info if log_format == "json" else click.echo
    try:
        consensus_core.work(
            home,
            database=database,
            concurrency=concurrency,
            ready=lambda: say("The worker is ready. Ctrl-C stops it."),
        )
    except (consensus_core.ConsensusError, ModuleNotFoundError) as error:
        raise click.ClickException(str(error)) from None
