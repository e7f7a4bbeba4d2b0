"""Searches the web through a SearXNG server."""

from http import HTTPStatus

import httpx

from consensus_core.adapters.proxies import may_use_proxy
from consensus_core.rules.councils import research
from consensus_core.rules.councils.councils import Source
from consensus_core.rules.errors import Unavailable

_SECONDS = 20


def search(server: str, query: str) -> list[Source]:
    """Give the first few results. No page that they lead to is fetched."""
    try:
        url = httpx.URL(f"{server.rstrip('/')}/search", params={"q": query, "format": "json"})
        response = httpx.get(url, timeout=_SECONDS, trust_env=may_use_proxy(url))
        if response.status_code == HTTPStatus.FORBIDDEN:
            raise Unavailable("SearXNG refused; add json to search.formats in its settings.yml")
        if not response.is_success:
            raise Unavailable(f"SearXNG answered {response.status_code}")
        return [
            research.source(
                str(each.get("title")), str(each["url"]), str(each.get("content") or "")
            )
            for each in response.json()["results"][: research.RESULTS]
        ]
    except (httpx.RequestError, httpx.InvalidURL) as error:
        raise Unavailable(f"cannot reach SearXNG: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unavailable("the server did not answer as SearXNG does") from None
