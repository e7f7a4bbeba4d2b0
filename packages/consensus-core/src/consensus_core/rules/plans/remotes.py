"""The addresses of git repositories."""

import re

from consensus_core.rules import limits

# A URL, git's short form user@host:path, or what `repository` makes of either.
_REMOTE = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:[^/]*@)?(?P<host>\w[\w.-]+)"
    r"(?(scheme)(?::[0-9]+)?/|[:/])/*(?P<path>[^\s?#]+)"
)


def repository(url: str) -> str | None:
    """Write a git remote as host/path: the same by any protocol, and with no password in it."""
    found = _REMOTE.fullmatch(url.strip().lower()) if len(url) <= limits.NAME_CHARACTERS else None
    return f"{found['host']}/{found['path'].rstrip('/').removesuffix('.git')}" if found else None
