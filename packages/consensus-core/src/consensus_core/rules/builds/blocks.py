"""A plan as a list of blocks, each of which knows the heading, item or label that it is under."""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias

import attrs
from markdown_it.token import Token

from consensus_core.rules.text.markdown import parse, shown

BlockKind: TypeAlias = Literal["heading", "paragraph", "item", "row", "cell", "code"]

# What the author struck out or commented out asks for nothing.
_WITHDRAWN = re.compile(r"`[^`]*`|(~~[^~]+~~|<!--(?:(?!<!--).)*?-->)", re.DOTALL)
_SECTION = re.compile(r"^(?:#{2,6}|\d+\.) ", re.MULTILINE)
_INTRODUCES = re.compile(r"[:\uff1a][*_]*$|^\*\*[^*]+\*\*$")


@attrs.frozen(eq=False)
class PlanBlock:
    """A heading, a paragraph, a list item's first paragraph, a table's row or cell, or code.

    `text` is markdown, so that a quote is exact and `__init__.py` is not read as emphasis.
    """

    kind: BlockKind
    text: str
    line: int
    parent: "PlanBlock | None"
    inline: tuple[Token, ...] = ()
    # An ordered item's number, and whether an item has a checkbox.
    number: int | None = None
    task: bool = False
    # A cell's column heading.
    column: str = ""

    @property
    def plain(self) -> str:
        """The words that a reader sees, on one line."""
        return " ".join("".join(map(shown, self.inline)).split())

    def ancestors(self) -> Iterator["PlanBlock"]:
        """Give what the block is under, nearest first."""
        block = self.parent
        while block:
            yield block
            block = block.parent


def read_blocks(markdown: str) -> list[PlanBlock]:
    """List the blocks of a plan, in order."""
    tokens, reader = parse(markdown), _Reader()
    if tokens and tokens[0].type == "front_matter" and _SECTION.search(tokens[0].content):
        # Agents often put a whole plan between two rules, which looks like front matter.
        tokens = parse(markdown.replace("---", "***", 1))
    for index, token in enumerate(tokens):
        reader.take(token, tokens, index)
    return reader.blocks


class _Reader:
    def __init__(self) -> None:
        self.blocks: list[PlanBlock] = []
        self.headings: list[tuple[str, PlanBlock]] = []
        self.items: list[PlanBlock] = []
        # For each open list: what it is under, and the number of its next item.
        self.lists: list[tuple[PlanBlock | None, int | None]] = []
        # A paragraph such as "Files:", which is the parent of the list, table or code after it.
        self.label: PlanBlock | None = None
        self.columns: list[str] = []

    def take(self, token: Token, tokens: list[Token], index: int) -> None:
        line = token.map[0] + 1 if token.map else 0
        match token.type:
            case "heading_open":
                self._heading(token.tag, tokens[index + 1], line)
            case "paragraph_open" if not index or tokens[index - 1].type != "list_item_open":
                self.label = None
                block = self._add("paragraph", tokens[index + 1], line, self._parent())
                self.label = block if _INTRODUCES.search(block.text) else None
            case "bullet_list_open" | "ordered_list_open":
                first = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
                self.lists.append((self._parent(), first))
            case "bullet_list_close" | "ordered_list_close":
                self.lists.pop()
            case "list_item_open":
                has_text = tokens[index + 1].type == "paragraph_open"
                self._item(token, tokens[index + 2] if has_text else token, line)
            case "list_item_close":
                self.items.pop()
                self.label = None
            case "tr_open":
                self._row(tokens, index, line)
            case "fence" | "code_block" | "front_matter":
                first = line + (token.type != "code_block")
                self.blocks.append(PlanBlock("code", token.content, first, self._parent()))

    def _parent(self) -> PlanBlock | None:
        if self.label or self.items:
            return self.label or self.items[-1]
        return self.headings[-1][1] if self.headings else None

    def _heading(self, tag: str, inline: Token, line: int) -> None:
        self.label = None
        while self.headings and self.headings[-1][0] >= tag:
            self.headings.pop()
        self.headings.append((tag, self._add("heading", inline, line, self._parent())))

    def _item(self, token: Token, inline: Token, line: int) -> None:
        parent, number = self.lists[-1]
        task, self.label = "checked" in token.meta, None
        if task and parent and parent.kind == "paragraph" and self._follows_bullet(parent):
            # Markdown joins the tasks to the list of files above them, but they are not files.
            parent = parent.parent
        self.lists[-1] = parent, None if number is None else number + 1
        self.items.append(self._add("item", inline, line, parent, number=number, task=task))

    def _follows_bullet(self, label: PlanBlock) -> bool:
        last = self.blocks[-1]
        return any(b.parent is label and not b.task for b in (last, *last.ancestors()))

    def _row(self, tokens: list[Token], index: int, line: int) -> None:
        cells = []
        while tokens[index + 1].type != "tr_close":
            cells.append(tokens[index + 2])
            index += 3
        if tokens[index].type == "th_close":
            self.columns = [cell.content for cell in cells]
            return
        row = PlanBlock("row", " | ".join(cell.content for cell in cells), line, self._parent())
        self.blocks.append(row)
        for column, cell in zip(self.columns, cells, strict=False):
            self._add("cell", cell, line, row, column=column)

    def _add(
        self,
        kind: BlockKind,
        inline: Token,
        line: int,
        parent: PlanBlock | None,
        *,
        number: int | None = None,
        task: bool = False,
        column: str = "",
    ) -> PlanBlock:
        text = inline.content
        if "~~" in text or "<!--" in text:
            text = _WITHDRAWN.sub(lambda m: "\n" * m[0].count("\n") if m[1] else m[0], text)
        children = tuple(inline.children or ())
        self.blocks.append(PlanBlock(kind, text, line, parent, children, number, task, column))
        return self.blocks[-1]
