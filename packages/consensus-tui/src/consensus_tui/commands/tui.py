"""The command that opens the full-screen app."""

import sys

import click

from consensus_core import Invalid
from consensus_tui.shared.naming import complete_title, find_plan
from consensus_tui.shared.session import Session, with_session


@click.command()
@click.argument("name", metavar="[PLAN]", required=False, shell_complete=complete_title)
@with_session
def tui(session: Session, *, name: str | None) -> None:
    """Review in the terminal: what waits on you, or one plan."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Invalid("this needs a terminal; `consensus waiting` and `consensus show` do not")
    # Textual is slow to load, and `consensus --help` loads every command.
    from consensus_tui.app.app import ConsensusApp  # noqa: PLC0415

    app = ConsensusApp(session, find_plan(session, name).id if name else "")
    app.run()
    sys.exit(app.return_code)
