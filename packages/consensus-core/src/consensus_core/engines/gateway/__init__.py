"""The one way to a model. It masks, limits time, counts tokens and keeps to the daily budget.

The gateway is the world's `Models`, and nothing else is given the providers behind it. They try a
failed request again, by the HTTP policy that serves every outside call.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

import attrs

from consensus_core.engines.gateway import checking, fallbacks
from consensus_core.engines.gateway.relay import Relay
from consensus_core.kernel.call import attempt
from consensus_core.kernel.cancellation import StopSignal
from consensus_core.kernel.extras import needing
from consensus_core.ports import Listener, Stop, World
from consensus_core.ports.providers import Providers, Refused
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs import budgets, connections, conversation
from consensus_core.rules.runs.connections import Checked, Connection
from consensus_core.rules.runs.conversation import Request, Turn
from consensus_core.rules.runs.masking import Masker

_CHECK_SECONDS = 120
_LIST_SECONDS = 15
# Providers refuse a limit above what their model can write, so a larger one is not sent.
_LARGEST_LIMIT = 8192

_logger = logging.getLogger(__name__)


class Gateway:
    """The `Models` port. It reads the store, so call it outside any transaction."""

    def __init__(self, providers: Providers) -> None:
        self._providers = providers

    def begin(self, world: World) -> None:
        """Learn the world that it is a part of."""
        self._world = world

    def ask(self, connection: Connection, request: Request, listener: Listener, stop: Stop) -> Turn:
        """Get a model's next turn."""
        mask = self._masker(connection, request.access.token if request.access else "")
        request, relay = mask.request(request), Relay(listener, mask)
        prompt = conversation.size(request)
        with attempt(self._world) as call:
            spent = call.db.server.meter().spent(connection.id, call.now)
        budgets.check(connection, spent, prompt)
        seconds = min(connection.timeout, request.timeout or connection.timeout)
        try:
            with _masking_failures(mask), stop.within(seconds) as own:
                connection = _limited(self._with_model(connection, own), request)
                turn = mask.turn(self._ask(connection, request, relay, own))
            relay.flush()
            # Some providers, and most programs, count nothing.
            relay.tokens = relay.tokens or prompt + conversation.estimate(turn.text)
            return turn
        finally:
            self._count(connection, relay.tokens)

    def ask_once(self, connection: Connection, request: Request, seconds: float) -> str:
        """Get one answer within some time."""
        timed = attrs.evolve(request, timeout=seconds)
        return self.ask(connection, timed, Listener(), StopSignal()).text

    def check(self, connection: Connection) -> Checked:
        """Try a connection as a run would use it, but with no second try of a request."""
        connection, offered = attrs.evolve(connection, retries=0), list[str]()
        with suppress(Unavailable):  # a provider need not list its models
            offered = self.offered(connection)
        with StopSignal().after(_CHECK_SECONDS) as stop:
            try:
                with _masking_failures(mask := self._masker(connection)):
                    name = mask(self._providers.inspect(connection, stop))
                did = checking.rehearse(
                    connection, lambda r: self.ask(connection, r, Listener(), stop)
                )
            except Unavailable as failure:
                error = checking.explained(connection, failure)
                return Checked(ok=False, error=error, models=tuple(offered))
        return Checked(ok=True, result=f"{name} {did}", models=tuple(offered))

    def offered(self, connection: Connection) -> list[str]:
        """List the models of a connection's provider."""
        mask = self._masker(connection)
        with _masking_failures(mask), StopSignal().after(_LIST_SECONDS) as stop:
            return list(map(mask, self._providers.models(connection, stop)))

    def masker(self, connection: Connection) -> Callable[[str], str]:
        """Give what masks a text as the gateway would."""
        return self._masker(connection)

    def from_environment(self) -> Connection | None:
        """Give a connection by ANTHROPIC_API_KEY, or else OPENAI_API_KEY, if either is set."""
        return self._providers.from_environment()

    def secrets(self, connections: Iterable[Connection]) -> dict[str, str]:
        """Give every key that is known here. This alone reads no store."""
        return self._providers.secrets(connections)

    def _masker(self, connection: Connection, *more: str) -> Masker:
        with attempt(self._world) as call:
            stored, places = call.connections, call.db.governance.destinations.all()
        # The stored connection may have another key than the one that is being tried.
        keys = {*self.secrets(stored).values(), *self.secrets([connection]).values(), *more}
        keys.update(secret for place in places for secret in place.secrets)
        with needing("a run", "runs"):
            return Masker(keys, self._world.outside.scanner)

    def _ask(self, connection: Connection, request: Request, relay: Relay, stop: Stop) -> Turn:
        while True:
            try:
                return self._providers.ask(connection, request, relay, stop)
            except Refused as refusal:
                simpler = fallbacks.simpler(request, refusal)
                if simpler is None and fallbacks.lacks_model(refusal):
                    advice = connections.how_to_change_model(connection)
                    raise Refused(
                        f"{refusal.message.rstrip('.')}; {advice}", refusal.code
                    ) from None
                if simpler is None:
                    raise
                request, without = simpler
                relay.starts_again(f"{refusal.message}; asking again without {without}")

    def _with_model(self, connection: Connection, stop: Stop) -> Connection:
        if connection.is_program or connection.model:
            return connection
        return connections.with_model_from(connection, self._providers.models(connection, stop))

    def _count(self, connection: Connection, tokens: int) -> None:
        if not tokens:
            return
        try:
            with attempt(self._world, writes=True) as call:
                meter, ids = call.db.server.meter(), [each.id for each in call.connections]
                call.db.server.save_meter(meter.added(connection.id, tokens, call.now, ids))
        except Unavailable as failure:  # the answer is paid for, and is not to be lost with it
            _logger.warning("%d tokens could not be counted: %s", tokens, failure)


def _limited(connection: Connection, request: Request) -> Connection:
    """Lower a connection's longest reply to what a request allows."""
    own, allowed = connection.max_tokens, request.max_tokens
    if allowed and allowed < (own or _LARGEST_LIMIT):
        return attrs.evolve(connection, max_tokens=allowed)
    return connection


@contextmanager
def _masking_failures(mask: Masker) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise Refused(mask(refusal.message), refusal.code) from None
    except Unavailable as failure:
        raise Unavailable(mask(failure.message)) from None
