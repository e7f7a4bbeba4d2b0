"""The server's settings, and what makes them valid."""

import re
from collections.abc import Iterator, Sequence
from ipaddress import ip_network
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.access.accounts import EMAIL, LOGIN
from consensus_core.rules.access.clerk import ClerkSession, frontend_api
from consensus_core.rules.errors import Forbidden, Invalid
from consensus_core.rules.plans.projects import DEFAULT_STATES, state_problems
from consensus_core.rules.runs.connections import is_address
from consensus_core.rules.runs.tasks import SHIPPED, Task
from consensus_core.rules.runs.views import Llm
from consensus_core.rules.wire import (
    SPARSE,
    Json,
    WireError,
    from_wire,
    to_wire,
    wire_fields,
    wire_name,
)

Scope: TypeAlias = Literal["None", "Local", "Public"]

MASK = "********"
_PORTS = range(65536)
_HOST = re.compile(r"[A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\]")
_URL = re.compile(rf"https?://({_HOST.pattern})(?::[0-9]+)?/?")
WEBHOOK_SECRET = re.compile(r"whsec_(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2,3}={0,2})?")
_UNTIL_RESTART = ("port", "scope", "require_token", "url", "allowed_hosts", "trusted_proxies")


@attrs.frozen(kw_only=True)
class ClerkSettings:
    """How people sign in through Clerk."""

    publishable_key: str = ""
    webhook_secret: str = attrs.field(default="", repr=False)
    admin_email: str = ""
    # Where someone who lacks a licence can get one.
    pricing: str = attrs.field(default="", metadata=SPARSE)


@attrs.frozen(kw_only=True)
class ServerSettings:
    """What `consensus.json` holds: all that is needed before the database is open."""

    name: str = "Consensus"
    port: int = 3500
    scope: Scope = "Local"
    require_token: bool = False
    clerk: ClerkSettings | None = attrs.field(default=None, metadata=SPARSE)
    url: str = attrs.field(default="", metadata=SPARSE)
    allowed_hosts: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    trusted_proxies: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    searxng: str = attrs.field(default="", metadata=SPARSE)

    @property
    def trusts_requests(self) -> bool:
        """Whether a request with no token is the owner's. Any sign of a proxy rules that out."""
        return self.scope == "Local" and not (
            self.require_token or self.url or self.allowed_hosts or self.trusted_proxies
        )

    @property
    def hosts(self) -> tuple[str, ...]:
        """The names, besides loopback's, that the server was told it goes by."""
        own = _URL.fullmatch(self.url)
        return tuple(host.lower() for host in (*self.allowed_hosts, *(own.groups() if own else ())))

    @property
    def clerk_api(self) -> str | None:
        """The address of the Clerk instance, if people sign in through one."""
        return frontend_api(self.clerk.publishable_key) if self.clerk else None

    @property
    def admin_email(self) -> str:
        """The address of the Administrator, if there is one besides the owner."""
        return self.clerk.admin_email if self.clerk else ""


@attrs.frozen(kw_only=True)
class OwnerSettings:
    """The login and the shown name of the server's owner."""

    name: str = "user"
    display: str = "User"


@attrs.frozen(kw_only=True)
class Settings(ServerSettings):
    """The file's settings together with the database's."""

    states: tuple[str, ...] = DEFAULT_STATES
    owner: OwnerSettings = OwnerSettings()
    tasks: tuple[Task, ...] = SHIPPED
    llms: tuple[Llm, ...] = ()


def masked(settings: Settings) -> Settings:
    """Hide the secrets."""
    if not (settings.clerk and settings.clerk.webhook_secret):
        return settings
    return attrs.evolve(settings, clerk=attrs.evolve(settings.clerk, webhook_secret=MASK))


def changed(current: Settings, given: Json) -> Settings:
    """Lay the given fields over the current ones, but for Llms. A masked secret keeps its value."""
    known = [wire_name(field.name) for field in wire_fields(Settings)]
    if not given:
        raise Invalid(f"no setting was given; the settings are {', '.join(known)}")
    _refuse([f"{name} is not one of {', '.join(known)}" for name in given if name not in known])
    fields = to_wire(current)
    for name, value in given.items():
        if name == "Llms":
            continue
        if isinstance(value, dict):
            kept = {key: part for key, part in value.items() if part != MASK}
            fields[name] = {**fields[name], **kept} if isinstance(fields.get(name), dict) else kept
        elif value is not None or name == "Clerk":
            fields[name] = value
    try:
        settings = from_wire(fields, Settings)
    except WireError as error:
        raise Invalid.listing(error.problems, "the settings are not valid") from None
    _refuse(
        [*server_problems(settings), *state_problems(settings.states), *_owner_problems(settings)]
    )
    return settings


def check_scope(old: Settings, new: Settings, session: ClerkSession | None) -> None:
    """Refuse to make a server Public for someone from Clerk who lacks the licence."""
    if session and session.plan != "Host" and new.scope == "Public" != old.scope:
        raise Forbidden("going Public needs the Host licence", plan="Host")


def with_administrator(settings: ServerSettings, email: str) -> ServerSettings:
    """Name the Administrator."""
    clerk = attrs.evolve(settings.clerk or ClerkSettings(), admin_email=email)
    return attrs.evolve(settings, clerk=clerk)


def needs_restart(running: ServerSettings, saved: ServerSettings) -> bool:
    """Tell whether a server must start again to take up what was saved."""
    return bool(not_in_effect(running, saved))


def not_in_effect(running: ServerSettings, saved: ServerSettings) -> tuple[str, ...]:
    """Name the saved settings that are read only at a start, and differ from those in use."""
    differing = (name for name in _UNTIL_RESTART if getattr(running, name) != getattr(saved, name))
    return tuple(map(wire_name, differing))


def server_problems(settings: ServerSettings) -> Iterator[str]:
    """Say what is wrong with the file's settings."""
    yield from _name_problems(settings.name, "Name")
    if settings.port not in _PORTS:
        yield f"Port must be from 0 to {_PORTS[-1]}"
    if settings.url and not _URL.fullmatch(settings.url):
        yield "Url must be an address with no path, such as https://plans.example.com"
    if settings.searxng and not is_address(settings.searxng):
        yield "Searxng must be an http or https address, with no password or query in it"
    if not all(map(_HOST.fullmatch, settings.allowed_hosts)):
        yield "AllowedHosts must be host names, with no scheme or port"
    for proxy in settings.trusted_proxies:
        try:
            ip_network(proxy, strict=False)
        except ValueError:
            yield f"TrustedProxies must be addresses or networks, such as 10.0.0.0/8; not {proxy}"
    yield from _clerk_problems(settings.clerk or ClerkSettings())


def _clerk_problems(clerk: ClerkSettings) -> Iterator[str]:
    if clerk.publishable_key and not frontend_api(clerk.publishable_key):
        yield "Clerk.PublishableKey must be the key from Clerk that starts pk_live_ or pk_test_"
    if clerk.webhook_secret and not WEBHOOK_SECRET.fullmatch(clerk.webhook_secret):
        yield "Clerk.WebhookSecret must be the signing secret from Clerk that starts whsec_"
    if clerk.admin_email and not EMAIL.fullmatch(clerk.admin_email):
        yield "Clerk.AdminEmail must be an address, such as name@example.com"
    if clerk.pricing and not clerk.pricing.startswith(("https://", "http://")):
        yield "Clerk.Pricing must be the address of a web page"


def _owner_problems(settings: Settings) -> Iterator[str]:
    if not LOGIN.fullmatch(settings.owner.name):
        yield "Owner.Name must be 1 to 40 letters, digits, dots, hyphens or underscores"
    yield from _name_problems(settings.owner.display, "Owner.Display")


def _name_problems(text: str, name: str) -> Iterator[str]:
    try:
        limits.label(text, name)
    except Invalid as refusal:
        yield refusal.message


def _refuse(problems: Sequence[str]) -> None:
    if problems:
        raise Invalid.listing(problems, "the settings are not valid")
