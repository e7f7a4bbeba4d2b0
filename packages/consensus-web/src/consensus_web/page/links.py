"""Where a plan's relative links and pictures lead on the page."""

from typing import Self
from urllib.parse import quote

import attrs

from consensus_core import Client
from consensus_core.rules.plans import locating
from consensus_core.rules.plans.addresses import LinkTarget, LinkTargets
from consensus_core.rules.plans.plans import Revision, SetFile
from consensus_core.rules.text.destinations import AddressKind, Destination


def picture_address(plan_id: str, digest: str) -> str:
    """Give the address of a stored picture."""
    return f"/api/plans/{quote(plan_id, safe='')}/pictures/{quote(digest, safe='')}/file"


@attrs.frozen
class Links:
    """Locates a text's addresses. It is hashable, so that a rendered text can be remembered."""

    targets: LinkTargets = attrs.field(default=locating.NO_TARGETS, eq=repr)
    # An earlier revision of a set leads to its files as they were then.
    pins: tuple[SetFile, ...] = ()

    @classmethod
    def of(cls, client: Client, plan_id: str, revision: Revision) -> Self:
        """Ask where the addresses in one revision lead."""
        return cls(client.link_targets(id=plan_id, revision=revision.revision), revision.files)

    def __call__(self, kind: AddressKind, address: str) -> Destination | None:
        """Say where an address leads."""
        return locating.locate(kind, address, self.targets, self._stored)

    def _stored(self, target: LinkTarget) -> str:
        if target.digest:
            return picture_address(self.targets.plan, target.digest)
        pinned = (f"/revisions/{pin.revision}" for pin in self.pins if pin.id == target.plan)
        # The prefix keeps a heading such as "Plan" apart from the page's own ids.
        heading = f"#heading={quote(target.heading)}" if target.heading else ""
        return f"/plans/{target.plan}{next(pinned, '')}{heading}"
