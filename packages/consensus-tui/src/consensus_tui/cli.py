"""The `consensus` command, which gathers the commands of whichever packages are installed."""

import gc
import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from consensus_tui.commands.catalog import GROUPS, MODULES
from consensus_tui.shared.console import PortableGroup

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

_NAME_WIDTH = max(map(len, MODULES))
_OBJECTS_PER_COLLECTION = 100_000


class _Installed(PortableGroup):
    """Loads only the command that is run: that starts fast, and `serve` can patch for gevent."""

    def list_commands(self, ctx: click.Context) -> list[str]:  # noqa: ARG002
        return sorted({*MODULES, *_others().names})

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        unlisted = set(_others().names)
        for title, group in GROUPS.items():
            rows = [(n, each.summary) for n, each in group.items() if each.module or n in unlisted]
            unlisted -= group.keys()
            with formatter.section(title):
                formatter.write_dl([(name.ljust(_NAME_WIDTH), summary) for name, summary in rows])
        added = filter(None, (self.get_command(ctx, name) for name in sorted(unlisted)))
        if rows := [(str(each.name), each.get_short_help_str()) for each in added]:
            with formatter.section("From other packages"):
                formatter.write_dl(rows)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:  # noqa: ARG002
        # Loading makes many objects and no garbage, so collecting would only slow it.
        gc.disable()
        try:
            return _load(cmd_name)
        finally:
            gc.freeze()
            gc.enable()


def _load(name: str) -> click.Command | None:
    if name not in MODULES:
        return next((point.load() for point in _others() if point.name == name), None)
    members = vars(import_module(f"consensus_tui.commands.{MODULES[name]}")).values()
    return next(each for each in members if isinstance(each, click.Command) and each.name == name)


def _others() -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group="consensus.commands")


def _print_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:  # noqa: FBT001
    if wanted:
        from consensus_core import __version__

        click.echo(f"consensus {__version__}")
        context.exit()


@click.group(cls=_Installed, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--home", type=click.Path(path_type=Path), help="The folder with your database and settings."
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and exit.",
)
@click.pass_context
def main(context: click.Context, home: Path | None) -> None:
    """Agree on a plan with your AI agents before it is built.

    `consensus COMMAND --help` describes a command and its options.
    """
    if home:
        os.environ["CONSENSUS_HOME"] = str(home)
    if context.invoked_subcommand in MODULES:
        # These go on loading as they run. So collect seldom, and not at all on the way out.
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        context.call_on_close(gc.freeze)
