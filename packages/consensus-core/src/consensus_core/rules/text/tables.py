"""Table rows with more cells than their heading. GitHub drops the extra cells, and we keep them."""

import re

from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token

_EDGE = r"(?<!\\)\|"
_CELL_EDGE = re.compile(f"(?P<edge>{_EDGE})")
_EDGE_OUTSIDE_CODE = re.compile(rf"(?<![`\\])(`{{1,3}})(?!`).+?(?<!`)\1(?!`)|(?P<edge>{_EDGE})")
_RULE_ROW = re.compile(r"[\s|]*:?-+:?(?:\s*\|\s*:?-+:?)*[\s|]*")
_TOKENS_IN_CELL = 3


def whole_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:  # noqa: FBT001
    """Read a table with the parser's own rule, and then give each row the cells that it lost."""
    first = len(state.tokens)
    has_pipe = state.src.find("|", state.bMarks[start], state.eMarks[start]) >= 0
    if not (has_pipe and table(state, start, end, silent)):
        return False
    read, state.tokens[first:] = state.tokens[first:], []
    opened = 0
    for token in read:
        if token.type == "tr_open":
            opened = len(state.tokens)
        elif token.type == "tr_close":
            state.tokens[opened:] = _whole_row(state, state.tokens[opened:])
        state.tokens.append(token)
    return True


def as_table(rows: str) -> str:
    """Make rows that were quoted without their heading into a table that has only their text."""
    lines = (line.lstrip("> \t").removeprefix("|") for line in rows.splitlines())
    return "| |\n|-|\n" + "".join(f"|{line}\n" for line in lines if not _is_rule(line))


def _is_rule(line: str) -> bool:
    # A row of single dashes with spaces around them is more often a row of empty values.
    return bool(_RULE_ROW.fullmatch(line)) and bool(re.search(r"--|:|-\||\|-", line))


def _whole_row(state: StateBlock, row: list[Token]) -> list[Token]:
    lines = row[0].map or [0]
    line = state.src[state.bMarks[lines[0]] + state.tShift[lines[0]] : state.eMarks[lines[0]]]
    columns = len(row) // _TOKENS_IN_CELL
    if line.strip().count("|", 1, -1) < columns or len(_cells(line, _CELL_EDGE)) <= columns:
        return row
    # The usual cause is a pipe inside a code span, which was not meant to end the cell.
    cells = _cells(line, _EDGE_OUTSIDE_CODE)
    for _ in cells[columns:]:
        row += [Token("td_open", "td", 1), Token("inline", "", 0, map=lines), row[-1].copy()]
    for index, token in enumerate(row[2::_TOKENS_IN_CELL]):
        token.content = cells[index] if index < len(cells) else ""
    return row


def _cells(line: str, edges: re.Pattern[str]) -> list[str]:
    line = line.strip()
    cuts = [found.start() for found in edges.finditer(line) if found["edge"]]
    cells = [line[left + 1 : right] for left, right in zip([-1, *cuts], [*cuts, None], strict=True)]
    inner = cells[not cells[0] : len(cells) - (not cells[-1])]
    return [cell.strip().replace("\\|", "|") for cell in inner]
