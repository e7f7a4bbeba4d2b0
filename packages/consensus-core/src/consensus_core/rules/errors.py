"""The ways in which Consensus says no. They are the same in process and over HTTP."""

from collections.abc import Sequence
from typing import ClassVar, Self

from consensus_core.rules.wire import Json, to_wire, wire_name

_PROBLEMS_SHOWN = 50


class ConsensusError(Exception):
    """A refusal: a sentence, an HTTP status, and any extra fields in their wire spelling.

    If the sentence names an argument, an id or a code, `plain` says the same to a person.
    """

    status: ClassVar[int] = 500

    def __init__(self, message: str, /, *, plain: str | None = None, **extra: object) -> None:
        super().__init__(message)
        self.message = message
        self.plain = plain
        self.extra: Json = {wire_name(name): to_wire(value) for name, value in extra.items()}

    @property
    def for_people(self) -> str:
        """The sentence to show on a screen."""
        return self.plain or self.message

    def to_wire(self) -> Json:
        """Give the body of the HTTP answer."""
        return {
            "Error": self.message,
            **({"Plain": self.plain} if self.plain else {}),
            **self.extra,
        }

    @staticmethod
    def from_wire(status: int, body: Json) -> "ConsensusError":
        """Rebuild the refusal that a server answered."""
        kinds = {kind.status: kind for kind in ConsensusError.__subclasses__()}
        error = kinds.get(status, ConsensusError)(str(body["Error"]), plain=body.get("Plain"))
        error.extra = {key: value for key, value in body.items() if key not in ("Error", "Plain")}
        return error


class Invalid(ConsensusError):
    """The request is wrong in itself."""

    status = 400

    @classmethod
    def listing(cls, problems: Sequence[str], subject: str = "") -> Self:
        """Refuse with `Problems`, naming the first of them in the sentence."""
        more = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
        lead = f"{subject}: " if subject else ""
        return cls(f"{lead}{problems[0]}{more}", problems=problems[:_PROBLEMS_SHOWN])


class Unauthorized(ConsensusError):
    """The caller is not known."""

    status = 401


class Forbidden(ConsensusError):
    """The caller may not do this."""

    status = 403


class NotFound(ConsensusError):
    """What the request names does not exist."""

    status = 404


class Conflict(ConsensusError):
    """The request does not fit the present state, or was made from an older one."""

    status = 409


class TooLarge(ConsensusError):
    """The request is past a size limit."""

    status = 413


class TooMany(ConsensusError):
    """The caller must wait before trying again."""

    status = 429


class Unavailable(ConsensusError):
    """The database, the server or a file cannot be used."""

    status = 503
