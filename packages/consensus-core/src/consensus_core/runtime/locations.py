"""Where a home is, and where its database is."""

import os
from contextlib import suppress
from pathlib import Path

from consensus_core.kernel.extras import needing

Location = str | os.PathLike[str]

MOVED_TO = "database.url"


def home_path(path: Location | None = None) -> Path:
    """Find the home: `path`, else `CONSENSUS_HOME`, else a folder in this user's data."""
    if chosen := path or os.environ.get("CONSENSUS_HOME"):
        return Path(chosen).expanduser().absolute()
    return _usual_home()


def command_options(folder: Path) -> dict[str, str]:
    """Give what a command needs to reach a home, from any shell on this machine."""
    return {} if folder == _usual_home() == home_path() else {"--home": str(folder)}


def _usual_home() -> Path:
    with needing("the default home", "sql"):
        from platformdirs import user_data_path

    return user_data_path("consensus", appauthor=False)


def home_database(folder: Path) -> str:
    """Find a home's database: `CONSENSUS_DATABASE`, else where it was moved, else its file."""
    from consensus_core.adapters.files.writing import trying_to

    moved = ""
    with trying_to(f"read {folder / MOVED_TO}"), suppress(FileNotFoundError, NotADirectoryError):
        moved = (folder / MOVED_TO).read_text(encoding="utf-8-sig", errors="replace").strip()
    return os.environ.get("CONSENSUS_DATABASE") or moved or str(folder / "consensus.db")
