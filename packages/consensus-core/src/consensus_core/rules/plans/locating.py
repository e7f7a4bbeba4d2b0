"""Where the page and the report send a plan's relative links and pictures."""

import re
from collections.abc import Callable

from consensus_core.rules.plans import addresses
from consensus_core.rules.plans.addresses import LinkTarget, LinkTargets
from consensus_core.rules.text.destinations import AddressKind, Destination

NO_TARGETS = LinkTargets(plan="", folder="", origin=None, plans={}, pictures={})
# These are not files: a place in the same text, and a plan's own page on this server.
_AS_WRITTEN = re.compile(r"#|/plans/(?:pln|doc)-")


def locate(
    kind: AddressKind, address: str, targets: LinkTargets, stored: Callable[[LinkTarget], str]
) -> Destination | None:
    """Say where an address leads. `stored` gives the address of a plan or a picture, or ""."""
    if _AS_WRITTEN.match(address) or not addresses.is_relative(address):
        return None
    target = addresses.resolve(address, targets)
    if kind == "image":
        source = stored(target) if target and target.kind == "picture" else ""
        return Destination(source) if source else None
    if target is None:
        return Destination()
    if target.kind != "source" and (found := stored(target)):
        return Destination(found)
    return Destination(target.url or "", target.path)


def locate_in_post(kind: AddressKind, address: str) -> Destination | None:
    """Say where an address in a reply or a note leads. A relative path is only shown."""
    return locate(kind, address, NO_TARGETS, lambda _: "")
