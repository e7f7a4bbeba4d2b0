"""Where the notes of `hook_state` are kept, and whether a hook has anything to do about them.

A hook asks that on every turn of an agent, so this module loads nothing of the review itself.
"""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from consensus_tui.agents.descriptor import BuildStarted, TurnEnded
from consensus_tui.shared.session import Session


def rounds_key(byline: str, conversation: str, file: Path | None = None) -> str:
    """Give the key under which a conversation's plan is submitted."""
    return f"{byline} {conversation} {file}" if file else f"{byline} {conversation}"


def proposal_key(byline: str, conversation: str) -> str:
    """Give the key of a conversation's latest proposal. Later events need not name its file."""
    return f"{byline} {conversation} proposal"


def is_owed(session: Session, byline: str, event: TurnEnded | BuildStarted) -> bool:
    """Tell whether the agent may be owed a verdict, which is all that either event leads to."""
    key = rounds_key if isinstance(event, TurnEnded) else proposal_key
    file = of_key(session, key(byline, event.conversation))
    with suppress(OSError, ValueError, LookupError, TypeError):
        return bool(json.loads(file.read_bytes())["Owed"])
    return False


def of_key(session: Session, key: str) -> Path:
    """Find the file of a key's note."""
    return session.home.path / "rounds" / f"{digest(session.server, key)[:32]}.json"


def of_place(session: Session, repository: Path | None, *place: object) -> Path:
    """Find the file of a place's note, which is beside the others of its repository."""
    folder = session.home.path / "rounds" / digest(session.server, repository)[:32]
    return folder / f"{digest(*place)[:32]}.json"


def digest(*parts: object) -> str:
    """Give a name that stands for some values."""
    return sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()
