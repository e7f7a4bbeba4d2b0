"""Making, naming, moving and putting away what is in the tree."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import attrs
from textual.app import App

from consensus_core import Client
from consensus_tui.app.overview import Spot
from consensus_tui.app.screens.dialogs import Prompt
from consensus_tui.app.screens.picker import Choice, Picker
from consensus_tui.app.state import AppState
from consensus_tui.render.styled_text import label

T = TypeVar("T")


@attrs.frozen
class TreeActions:
    """Acts on one place in the tree. Each action answers with the id of what to point at."""

    app: App[Any]
    app_state: AppState
    spot: Spot

    def offers(self) -> dict[str, bool]:
        """Say what can be done here."""
        spot, project = self.spot, self.spot.project
        is_fixed = spot.is_archived or spot.id in (project.context_folder, project.context.id)
        is_shelved = spot.is_archived and len(spot.path) == 1
        # A file is moved and archived only with its set.
        is_loose = not any(holder.keeps(spot.id) for holder in spot.path[-2:-1])
        needs = {
            "new_plan": ("create_plan", True),
            "new_subplan": ("create_plan", spot.kind == "plan" and not spot.is_archived),
            "new_folder": ("create_folder", True),
            "rename": ("rename_plan" if spot.node else "update_project", not is_fixed),
            "move": ("move_item", spot.node is not None and not is_fixed and is_loose),
            "archive": ("archive_item", spot.kind == "plan" and not spot.is_archived and is_loose),
            "restore": ("restore_item", is_shelved),
            "trash": (
                "delete_plan",
                spot.kind in ("plan", "document") and not is_fixed and is_loose,
            ),
        }
        can = self.app_state.overview.can
        return {name: fits and can(need, project.id) for name, (need, fits) in needs.items()}

    async def new_plan(self) -> str | None:
        """Make a plan in the nearest folder; in the Context folder, that is a document."""
        return await self._create(self._folder)

    async def new_subplan(self) -> str | None:
        """Make a plan under this one."""
        return await self._create(self.spot)

    async def new_folder(self) -> str | None:
        """Make a folder in the nearest."""
        home = self._folder
        project, parent = home.project.id, home.parent
        return await self._ask(
            f"New folder in {home.names[-1]}",
            lambda client, name: client.create_folder(project=project, parent=parent, name=name).id,
        )

    async def rename(self) -> str | None:
        """Rename a project, a folder, a plan or a document."""
        spot = self.spot

        def rename(client: Client, name: str) -> str:
            if spot.kind == "project":
                client.update_project(project=spot.id, name=name)
            elif spot.kind == "folder":
                client.rename_folder(project=spot.project.id, folder=spot.id, name=name)
            else:
                client.rename_plan(id=spot.id, title=name)
            return spot.id

        return await self._ask(f"Rename the {spot.kind}", rename, spot.names[-1])

    async def move(self) -> str | None:
        """Move it to a place that can hold it, in any project."""
        choices = [
            Choice([label(" / ".join(place.names))], place)
            for place in self.app_state.overview.spots.values()
            if self._could_go(place)
        ]
        to = await self.app.push_screen_wait(Picker(f"Move {self.spot.names[-1]} to", choices))
        if to is None:
            return None
        await self.app_state.link.write(
            lambda client: client.move_item(
                id=self.spot.id, project=to.project.id, parent=to.parent
            )
        )
        return self.spot.id

    async def archive(self) -> str:
        """Put a plan in the archive."""
        await self.app_state.link.write(lambda client: client.archive_item(id=self.spot.id))
        self.app.notify("Archived. The same key restores it.", timeout=3)
        return self.spot.id

    async def restore(self) -> str:
        """Bring a plan back from the archive."""
        await self.app_state.link.write(lambda client: client.restore_item(id=self.spot.id))
        return self.spot.id

    async def trash(self) -> None:
        """Put a plan or document in the trash."""
        await self.app_state.link.write(lambda client: client.delete_plan(id=self.spot.id))
        self.app.notify("Moved to the trash. Z restores from there.", timeout=3)

    @property
    def _folder(self) -> Spot:
        folders = tuple(node for node in self.spot.path if node.kind == "folder")
        return Spot(self.spot.project, folders)

    async def _create(self, home: Spot) -> str | None:
        def create(client: Client, title: str) -> str:
            return client.create_plan(
                title=title,
                project=home.project.id,
                parent=home.parent,
                kind="document" if home.in_context else "plan",
            ).id

        kind = "document" if home.in_context else "plan"
        return await self._ask(f"New {kind} in {home.names[-1]}", create)

    def _ask(
        self, title: str, write: Callable[[Client, str], T], value: str = ""
    ) -> Awaitable[T | None]:
        def send(name: str) -> Awaitable[T]:
            return self.app_state.link.write(lambda client: write(client, name))

        return self.app.push_screen_wait(Prompt(title, send, value))

    def _could_go(self, place: Spot) -> bool:
        spot = self.spot
        holders = ("project", "folder", "plan") if spot.kind == "plan" else ("project", "folder")
        return (
            place.kind in holders
            and place.in_context == spot.in_context
            and not place.is_archived
            and all(node.id != spot.id for node in place.path)
            and self.app_state.overview.can("move_item", place.project.id)
        )
