"""When the environment's proxy settings apply."""

import httpx


def may_use_proxy(url: httpx.URL) -> bool:
    """Tell whether an address is elsewhere. A proxy cannot reach this machine's own servers."""
    return url.host not in ("127.0.0.1", "localhost", "::1")
