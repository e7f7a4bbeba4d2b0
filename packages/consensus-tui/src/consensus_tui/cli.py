"""The `consensus` command, which gathers the commands of whichever packages are installed."""

import gc
import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

# Our own commands, by the module of `commands` that has them.
_MODULES = {
    "reading": ("waiting", "plans", "show", "diff", "search"),
    "posting": ("comment", "reply", "resolve", "sign-off", "ask"),
    "files": ("report", "export", "import", "backup"),
    "housekeeping": ("servers", "stop", "migrate-to", "completion"),
    "login": ("login", "logout"),
    "people": ("users", "invite", "tokens", "activity", "roles"),
    "models": ("models", "tasks"),
    "runs": ("run", "runs", "changes"),
    "councils": ("council", "councils"),
    "guard": ("guard",),
    "governance": ("approvals", "approve", "audit", "workflows"),
    "call": ("call",),
    "review": ("review",),
    "tui": ("tui",),
    "hook": ("hook",),
    "setup": ("setup",),
}
_OWN = {name: module for module, names in _MODULES.items() for name in names}


class _Installed(click.Group):
    """Loads only the command that is run: that starts fast, and `serve` can patch for gevent."""

    def list_commands(self, ctx: click.Context) -> list[str]:  # noqa: ARG002
        return sorted({*_OWN, *_others().names})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:  # noqa: ARG002
        # Loading makes many objects and no garbage, so collecting would only slow it.
        gc.disable()
        try:
            return _load(cmd_name)
        finally:
            gc.freeze()
            gc.enable()


def _load(name: str) -> click.Command | None:
    if name not in _OWN:
        return next((point.load() for point in _others() if point.name == name), None)
    members = vars(import_module(f"consensus_tui.commands.{_OWN[name]}")).values()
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
@click.option("--home", type=click.Path(path_type=Path), help="The home, for any command.")
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and exit.",
)
def main(home: Path | None) -> None:
    """Agree on a plan with your AI agents before it is built."""
    if home:
        os.environ["CONSENSUS_HOME"] = str(home)
