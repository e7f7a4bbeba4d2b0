"""The `Outside` port. Each part loads its libraries when it is first used."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from importlib import import_module
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from consensus_core.adapters.time_limit import TimeLimited
from consensus_core.kernel.extras import needing
from consensus_core.ports import Stop
from consensus_core.rules.errors import Invalid
from consensus_core.rules.governance.guards import Evaluator
from consensus_core.rules.governance.payloads import Scanner
from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.governance.workflows.schedules import NICKNAMES
from consensus_core.rules.wire import Json


class Integrations:
    """Scanning, custom evaluators, cron, webhooks and GitHub."""

    @property
    def scanner(self) -> Scanner:
        scanner: Scanner = _loaded("consensus_core.adapters.scanning")
        return scanner

    @cached_property
    def evaluators(self) -> dict[str, dict[str, Evaluator]]:
        """Start from the installed ones. An entry point's name is its type of action."""
        found: dict[str, dict[str, Evaluator]] = {}
        for point in import_module("importlib.metadata").entry_points(group="consensus.evaluators"):
            found.setdefault(point.name, {})[point.attr] = TimeLimited(_on_use(point))
        return found

    def add_evaluator(self, action_type: str, name: str, evaluator: Evaluator) -> None:
        # A new mapping, since another thread may be going through the old one.
        of_type = self.evaluators.get(action_type, {}) | {name: TimeLimited(evaluator)}
        self.evaluators = self.evaluators | {action_type: of_type}

    def local_zone(self) -> str:
        return str(_loaded("tzlocal").get_localzone_name() or "UTC")

    def firings(self, expression: str, zone: str, after: datetime) -> Iterator[datetime]:
        cronsim = _loaded("cronsim")
        try:
            start = after.astimezone(ZoneInfo(zone))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise Invalid(
                "timezone must name a time zone, such as Europe/Paris",
                plain="that is no time zone; write one such as Europe/Paris",
            ) from None
        try:
            times = cronsim.CronSim(NICKNAMES.get(expression, expression), start)
        except cronsim.CronSimError as error:
            why = str(error).lower()
            raise Invalid(
                f"cronExpression is not valid: {why}",
                plain=f"the schedule cannot be read ({why}); write one such as 30 9 * * MON-FRI",
            ) from None
        # In the hour that the clocks repeat, a time may come out earlier than the start.
        return (utc for each in times if (utc := each.astimezone(UTC)) > after)

    def post(self, destination: Destination, message_id: str, body: Json, stop: Stop) -> int:
        return int(
            _loaded("consensus_core.adapters.http.webhooks").post(
                destination, message_id, body, stop
            )
        )

    def pull_request(self, destination: Destination, repo: str, number: int, stop: Stop) -> Json:
        return dict(_github(destination, stop).pull_request(repo, number))

    def merge(self, destination: Destination, pull_request: Json, method: str, stop: Stop) -> Json:
        return dict(_github(destination, stop).merge(pull_request, method))


def _github(destination: Destination, stop: Stop) -> Any:
    return _loaded("consensus_core.adapters.http.github").GitHub(destination, stop)


def _on_use(point: Any) -> Evaluator:
    """Load an evaluator as it is asked, so that one that cannot be loaded counts as failing."""
    return lambda payload: point.load()(payload)  # noqa: PLW0108


def _loaded(module: str) -> Any:
    with needing("governance", "governance"):
        return import_module(module)
