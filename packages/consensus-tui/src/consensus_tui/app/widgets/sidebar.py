"""The tree of projects, under the row for what waits on you."""

from collections import Counter

from rich.style import Style
from rich.text import Text
from textual.widgets import Tree
from textual.widgets.tree import TreeNode

from consensus_tui.app.overview import Overview, Spot
from consensus_tui.app.state import Navigate, keys
from consensus_tui.app.styles import styler
from consensus_tui.render.styled_text import Line, StyledText, clip, label, width_of

WAITING = "waiting"
_ARCHIVE = "archive of "


class Sidebar(Tree[str]):
    """A node's data is its id. Its label is drawn from the overview, and is never markup."""

    BINDINGS = keys(
        listed={
            "j": ("cursor_down", ""),
            "k": ("cursor_up", ""),
            "right": ("fold(False)", ""),
            "left": ("fold(True)", ""),
        }
    )
    ICON_NODE, ICON_NODE_EXPANDED = "▸ ", "▾ "

    def __init__(self) -> None:
        super().__init__("")
        self._rows: dict[str, tuple[Line, Line]] = {}
        self._by_id: dict[str, TreeNode[str]] = {}
        self._shape: list[tuple[str | None, str]] = []
        self._plans: set[str] = set()

    def on_mount(self) -> None:
        self.show_root = self.show_guides = self.auto_expand = False
        self.guide_depth, self.border_title = 2, "Projects"

    @property
    def cursor_id(self) -> str | None:
        """The id of what the cursor is on."""
        return self.cursor_node.data if self.cursor_node else None

    def show(self, overview: Overview) -> None:
        inbox = overview.inbox
        waiting = Counter(each.plan.id for each in inbox.waiting)
        waiting.update(each.plan.id for each in inbox.reviews)
        waiting.update(each.plan.id for each in inbox.sent_back)
        rows = {WAITING: ([StyledText("Waiting on you", "strong")], _badge(overview.count))}
        shape: list[tuple[str | None, str]] = [(None, WAITING)]
        for spot in overview.spots.values():
            parent = _parent(spot)
            if parent and parent not in rows:
                rows[parent] = ([StyledText("Archive", "muted")], [])
                shape.append((spot.project.id, parent))
            look = "muted" if spot.is_archived else "" if spot.node else "strong"
            rows[spot.id] = ([label(spot.names[-1], look)], _badge(waiting[spot.id]))
            shape.append((parent, spot.id))
        self._plans = {id for id, s in overview.spots.items() if s.kind in ("plan", "document")}
        if (rows, shape) != (self._rows, self._shape):
            self._rows, self._shape = rows, shape
            self._rebuild({project.context_folder for project in overview.projects})

    def point_at(self, id: str | None) -> None:
        """Put the cursor on a node, unfolding what it is in."""
        node = above = self._by_id.get(id or "")
        while above and (above := above.parent):
            above.expand()
        # A node knows its line only once the lines have been counted.
        if node and self.last_line >= 0:
            self.move_cursor(node)

    def render_label(self, node: TreeNode[str], base_style: Style, style: Style) -> Text:
        name, badge = self._rows.get(node.data or "", ([], []))
        depth, above = 0, node.parent
        while above and (above := above.parent):
            depth += 1
        room = self.scrollable_content_region.width - self.guide_depth * depth - 2
        text = styler(self.app).text([*clip(name, max(room - width_of(badge), 4)), *badge])
        text.stylize(style)
        icon = self.ICON_NODE_EXPANDED if node.is_expanded else self.ICON_NODE
        toggle = base_style + Style.from_meta({"toggle": True})
        return Text.assemble((icon, toggle) if node.children else "  ", text)

    def on_tree_node_selected(self, event: Tree.NodeSelected[str]) -> None:
        if event.node.data == WAITING:
            self.post_message(Navigate())
        elif event.node.data in self._plans:
            self.post_message(Navigate(event.node.data))
        else:
            event.node.toggle()

    def action_fold(self, folded: bool) -> None:  # noqa: FBT001
        if node := self.cursor_node:
            if not folded:
                node.expand()
            elif node.children and node.is_expanded:
                node.collapse()
            elif node.parent is not self.root:
                self.move_cursor(node.parent)

    def _rebuild(self, contexts: set[str]) -> None:
        cursor, before = self.cursor_id or WAITING, self._by_id
        self.clear()
        self._by_id = {}
        for parent, id in self._shape:
            starts_open = id not in contexts and not id.startswith(_ARCHIVE)
            is_open = before[id].is_expanded if id in before else starts_open
            holder = self._by_id[parent] if parent else self.root
            self._by_id[id] = holder.add("", id, expand=is_open)
        if self.last_line >= 0 and (node := self._by_id.get(cursor)) and node.line >= 0:
            self.cursor_line = node.line


def _parent(spot: Spot) -> str | None:
    if len(spot.path) > 1:
        return spot.path[-2].id
    return f"{_ARCHIVE * spot.is_archived}{spot.project.id}" if spot.node else None


def _badge(count: int) -> Line:
    return [StyledText(f" ({count})", "accent strong")] if count else []
