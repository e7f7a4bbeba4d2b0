"""What changed in the files of a set."""

from collections.abc import Iterator

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.plans import baselines, file_changes, sets
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.plans import Plan, SetFile
from consensus_core.services.plans import comparison, set_files


@attrs.frozen
class FileChanges:
    """A file's changes since the revision `start`. With no start, the whole file is new."""

    pin: SetFile
    file: Plan
    start: int | None
    changes: tuple[Change, ...]


def by_block(call: Call, plan: Plan, start: int, end: int) -> tuple[Change, ...]:
    """Compare any two revisions of a plan, with its files if it is a set."""
    found = list(comparison.by_block(call, plan, start, end))
    if plan.files:
        old, new = (_pins(call, plan, number) for number in (start, end))
        for pin, file in set_files.members(call, plan, (old | new).values()):
            if pin.id not in old or pin.id not in new:
                whole = set_files.revision(call, file, pin.revision)
                found += _in_file(pin, file_changes.of_whole_file(whole, added=pin.id in new))
            elif (was := old[pin.id].revision) != pin.revision:
                found += _in_file(pin, comparison.by_block(call, file, was, pin.revision))
    return tuple(found)


def since_baseline(call: Call, plan: Plan, end: int) -> tuple[int, tuple[Change, ...]]:
    """Give the caller's baseline, and what changed since in a plan and any files that it has."""
    start, own = comparison.since_baseline(call, plan, end)
    files = unreviewed_files(call, plan, start, end) if plan.files else ()
    return start, (*own, *(each for file in files for each in _in_file(file.pin, file.changes)))


def unreviewed_files(call: Call, lead: Plan, start: int, end: int) -> Iterator[FileChanges]:
    """Give what the caller has not reviewed in each file, given their baseline on the lead."""
    reviewed = _pins(call, lead, start)
    for pin, file in set_files.members(call, lead, set_files.revision(call, lead, end).files):
        baseline = baselines.of(file, call.caller.account.id)
        if baseline is None and pin.id in reviewed:
            baseline = reviewed[pin.id].revision
        if pin.removed:
            yield FileChanges(pin, file, baseline, ())
        elif baseline is None:
            whole = set_files.revision(call, file, pin.revision)
            yield FileChanges(pin, file, None, file_changes.of_whole_file(whole))
        else:
            yield FileChanges(pin, file, *comparison.since(call, file, baseline, pin.revision))


def _pins(call: Call, lead: Plan, number: int) -> dict[str, SetFile]:
    return {pin.id: pin for pin in sets.present(set_files.revision(call, lead, number).files)}


def _in_file(pin: SetFile, changes: tuple[Change, ...]) -> list[Change]:
    """Name the file of some changes. Their places are dropped, as they are not in the lead."""
    return [attrs.evolve(each, file=pin.id, path=pin.path, found=None) for each in changes]
