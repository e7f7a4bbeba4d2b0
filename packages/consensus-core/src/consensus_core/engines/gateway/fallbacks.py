"""What to do about a request that a provider refuses."""

import re
from http import HTTPStatus

import attrs

from consensus_core.ports.providers import Refused
from consensus_core.rules.runs import conversation
from consensus_core.rules.runs.conversation import Request

# These are about the account, and no change to the request would help.
_OF_THE_ACCOUNT = (
    HTTPStatus.UNAUTHORIZED,
    HTTPStatus.PAYMENT_REQUIRED,
    HTTPStatus.FORBIDDEN,
    HTTPStatus.TOO_MANY_REQUESTS,
)
_NO_MODEL = re.compile(
    r"\bmodel\b.{0,120}(does not exist|not found|deprecated|retired|decommissioned)"
    r"|not a valid model|404: model: ",
    re.IGNORECASE,
)
_BAD_THINKING = re.compile(r"`?signature`? in `?thinking`? block")


def lacks_model(refusal: Refused) -> bool:
    """Tell whether a provider says that it has no such model."""
    return bool(_NO_MODEL.search(refusal.message))


def simpler(request: Request, refusal: Refused) -> tuple[Request, str] | None:
    """Leave out something that a request can do without, and name it; or give None."""
    if _BAD_THINKING.search(refusal.message):
        messages = conversation.with_stale_turns(request.messages)
        if messages != list(request.messages):
            return attrs.evolve(request, messages=messages), "the model's earlier thinking"
    # Providers refuse a schema in too many ways to tell it by their words.
    if request.schema and refusal.code not in _OF_THE_ACCOUNT:
        return attrs.evolve(request, schema=None), "a schema"
    return None
