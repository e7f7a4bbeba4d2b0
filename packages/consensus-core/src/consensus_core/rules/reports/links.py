"""A report's links and pictures. A saved report needs no server, so it holds its pictures."""

import posixpath
from collections.abc import Mapping, Sequence
from functools import partial

from consensus_core.rules import limits
from consensus_core.rules.plans import locating, pictures
from consensus_core.rules.plans.addresses import LinkTarget, LinkTargets
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.reports.outline import Section
from consensus_core.rules.text.destinations import AddressKind, Destination


class Links:
    """Leads links to the report's own sections, and writes pictures into it."""

    def __init__(self, sections: Sequence[Section], contents: Mapping[str, bytes]) -> None:
        plans = (section.plan for section in sections if section.plan)
        self._plans = {each.origin.path: each.id for each in plans if each.origin}
        self._contents = contents
        # A picture is written again wherever it is shown, so a short text could fill any memory.
        self._room = sum(map(len, contents.values())) + limits.ALL_PICTURES_BYTES

    def locate(self, plan: Plan, kind: AddressKind, address: str) -> Destination | None:
        """Say where an address in one of the report's plans leads."""
        path = plan.origin.path if plan.origin else ""
        targets = LinkTargets(
            plan=plan.id,
            folder=path if plan.files else posixpath.dirname(path),
            origin=plan.origin,
            plans=self._plans,
            pictures={each.path: each.digest for each in plan.pictures},
        )
        return locating.locate(kind, address, targets, partial(self._stored, kind))

    def _stored(self, kind: AddressKind, target: LinkTarget) -> str:
        if target.kind == "plan":
            return f"#{target.plan}"
        content = self._contents.get(target.digest or "")
        if kind == "link" or content is None or len(content) > self._room:
            return ""
        self._room -= len(content)
        return (
            f"data:{pictures.media_type(content, target.path)};base64,{pictures.encoded(content)}"
        )
