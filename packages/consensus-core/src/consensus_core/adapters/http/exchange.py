"""One request to an outside service, which a stop can break off. No redirect is followed."""

import logging
import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

import attrs
import httpx

from consensus_core.adapters.http.policy import TransientError
from consensus_core.adapters.http.proxies import may_use_proxy
from consensus_core.ports import Stop
from consensus_core.rules import limits
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.wire import Json

_CONNECT_SECONDS = 10
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout)
_is_ours = ContextVar("is_ours", default=False)


@attrs.frozen
class Service:
    """Something outside: its name in a sentence, and the seconds of silence to bear from it."""

    name: str
    stop: Stop
    silence: float = 30

    def send(self, method: str, url: str | httpx.URL, **options: Any) -> httpx.Response:
        """Give the whole answer, whatever its status."""
        with self.stream(method, url, **options) as response:
            body = bytearray()
            for piece in response.iter_bytes():
                body += piece
                limits.check_length(len(body), limits.BODY_BYTES, f"the answer of {self.name}")
            response.headers.pop("Content-Encoding", None)  # it is decoded now
            return httpx.Response(
                response.status_code, headers=response.headers, content=bytes(body)
            )

    @contextmanager
    def stream(self, method: str, url: str | httpx.URL, **options: Any) -> Iterator[httpx.Response]:
        """Give an answer whose body is still to be read."""
        self.stop.check()
        mark = _is_ours.set(True)
        try:
            address = httpx.URL(url)
            with (
                ExitStack() as interrupts,
                httpx.Client(
                    timeout=httpx.Timeout(
                        self.silence, connect=min(self.silence, _CONNECT_SECONDS)
                    ),
                    verify=_trust() if address.scheme == "https" else False,
                    trust_env=may_use_proxy(address),
                ) as client,
                client.stream(
                    method,
                    address,
                    extensions={"trace": partial(self._watch_socket, interrupts)},
                    **options,
                ) as response,
            ):
                yield response
        except httpx.ReadTimeout:
            raise TransientError(f"{self.name} sent nothing for {self.silence:g} s") from None
        except _NEVER_SENT as error:
            reason = f"cannot reach {self.name} at {address.netloc.decode()}: {error}"
            raise TransientError(reason, may_have_acted=False) from None
        except httpx.RequestError as error:
            cause = str(error) or type(error).__name__
            raise TransientError(f"the connection to {self.name} broke: {cause}") from None
        except (httpx.InvalidURL, UnicodeError) as error:
            raise Unavailable(f"the address of {self.name} cannot be used: {error}") from None
        finally:
            _is_ours.reset(mark)
            self.stop.check()

    def _watch_socket(self, interrupts: ExitStack, event: str, details: Json) -> None:
        """Arrange for a stop to shut the socket: nothing else wakes a thread that reads it."""
        if event == "connection.connect_tcp.complete":
            # A copy, because TLS takes the first one over.
            own = interrupts.enter_context(details["return_value"].get_extra_info("socket").dup())
            interrupts.enter_context(self.stop.calling(partial(_shut, own)))


def _shut(connected: socket.socket) -> None:
    with suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)


def _trust() -> ssl.SSLContext:
    return _context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _context(*_read_by_httpx: str | None) -> ssl.SSLContext:
    return httpx.create_ssl_context()


# httpx logs each address whole, and a webhook's holds its secret.
logging.getLogger("httpx").addFilter(lambda _: not _is_ours.get())
