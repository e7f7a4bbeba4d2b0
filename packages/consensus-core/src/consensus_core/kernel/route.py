"""What a client must know of an operation to call it on a server.

Loading the operations loads all of the rules, which takes most of a second. So a client reads
`route_table.py`, which is made from them, and leaves them to the server.
"""

from collections.abc import Mapping
from typing import NamedTuple

from consensus_core.rules.wire import Json


class Route(NamedTuple):
    """An operation's request and its answer."""

    method: str
    # With its parameters as `{Id}`.
    path: str
    # Each argument's key on the wire, by its name in Python.
    keys: Mapping[str, str]
    # By key, the Python types of the JSON values that an argument in the path or query may have.
    in_url: Mapping[str, tuple[str, ...]]
    # Whether the other arguments go in the body, rather than the query.
    has_body: bool
    # The answer's class in `answers`, unless it is a text or a list.
    answer: str | None
    answers_json: bool
    body_limit: int

    def is_in_path(self, key: str) -> bool:
        """Tell whether an argument is a part of the path."""
        return f"{{{key}}}" in self.path

    def fits_url(self, arguments: Json) -> bool:
        """Tell whether the arguments in the URL would reach the server as what they are.

        A URL turns a value of the wrong type into text, and an empty one leads to another route.
        """
        return all(
            type(value).__name__ in kinds and (value != "" or not self.is_in_path(key))
            for key, kinds in self.in_url.items()
            if (value := arguments.get(key)) is not None or self.is_in_path(key)
        )
