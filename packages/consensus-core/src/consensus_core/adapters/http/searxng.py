"""Searches the web through a SearXNG server."""

from functools import partial
from http import HTTPStatus

import httpx

from consensus_core.adapters.http.exchange import Service
from consensus_core.adapters.http.policy import Policy, asked_wait, check_passing
from consensus_core.ports import Stop
from consensus_core.rules.councils import research
from consensus_core.rules.councils.councils import Source
from consensus_core.rules.errors import Unavailable

_SECONDS = 20
_POLICY = Policy(longest_wait=10)
_LIMITED = (
    "SearXNG answered 429: its limiter allows four JSON requests an hour; add this server's "
    "address to pass_ip in its limiter.toml, or turn off server.limiter in its settings.yml"
)


def search(server: str, query: str, stop: Stop) -> list[Source]:
    """Give the first few results. No page that they lead to is fetched."""
    response = _POLICY.run(partial(_ask, server, query, stop), stop)
    try:
        return [
            research.source(
                str(each.get("title")), str(each["url"]), str(each.get("content") or "")
            )
            for each in response.json()["results"][: research.RESULTS]
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unavailable("the server did not answer as SearXNG does") from None


def _ask(server: str, query: str, stop: Stop) -> httpx.Response:
    url, params = f"{server.rstrip('/')}/search", {"q": query, "format": "json"}
    response = Service("SearXNG", stop, _SECONDS).send("GET", url, params=params)
    if response.status_code == HTTPStatus.FORBIDDEN:
        raise Unavailable("SearXNG refused; add json to search.formats in its settings.yml")
    # The limiter names no wait, and counts a refused request too.
    if response.status_code == HTTPStatus.TOO_MANY_REQUESTS and asked_wait(response) is None:
        raise Unavailable(_LIMITED)
    check_passing(response, reason := f"SearXNG answered {response.status_code}")
    if not response.is_success:
        raise Unavailable(reason)
    return response
