"""What a new database starts with."""

from consensus_core.kernel.call import attempt
from consensus_core.ports import World
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.settings import OwnerSettings
from consensus_core.services.projects.creation import start_project


def initialize(world: World) -> None:
    """Give a new database its owner and a first project."""
    with attempt(world) as call:
        if call.accounts:
            return
    with attempt(world, writes=True) as call:
        if not call.db.accounts.all():
            owner = OwnerSettings()
            call.db.accounts.save(
                Account(
                    id=call.new_id("usr"),
                    type="owner",
                    login=owner.name,
                    display=owner.display,
                    created=call.now,
                )
            )
            start_project(call, "Default", None)
