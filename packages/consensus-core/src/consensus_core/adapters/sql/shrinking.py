"""Gives a SQLite file's free pages back to the disk."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeAlias

from sqlalchemy import Connection

from consensus_core.adapters.sql import direct, write_queue
from consensus_core.rules.supervision import StoreUnavailable

# Waits for the writer's turn, runs some statements, and gives their connection.
Writing: TypeAlias = Callable[..., AbstractContextManager[Connection]]

_PAGES_AT_ONCE = 500
_INCREMENTAL = 2

_logger = logging.getLogger(__name__)


def shrink(writing: Writing) -> None:
    """Shrink the file. If that fails, its free pages stay for later writes to use."""
    try:
        _merge_index(writing)
        _release_pages(writing)
        with writing("PRAGMA wal_checkpoint(TRUNCATE)"):
            pass
    except StoreUnavailable as failure:
        _logger.warning("the database could not be made smaller: %s", failure.message)


def _merge_index(writing: Writing) -> None:
    """Merge the full-text index, which until then holds the words that were deleted from it."""
    pages = -_PAGES_AT_ONCE  # the sign begins a merge of everything
    while True:
        with writing("BEGIN IMMEDIATE") as connection:
            before = _number(connection, "SELECT total_changes()")
            merge = "INSERT INTO search_words (search_words, rank) VALUES ('merge', ?)"
            direct.run(connection, merge, [pages])
            is_done = _number(connection, "SELECT total_changes()") - before <= 1
            connection.commit()
        if is_done:
            return
        pages = _PAGES_AT_ONCE
        write_queue.give_way()


def _release_pages(writing: Writing) -> None:
    with writing() as connection:
        mode = _number(connection, "PRAGMA auto_vacuum")
        free = _number(connection, "PRAGMA freelist_count")
    if mode != _INCREMENTAL:
        # Only writing the file afresh lets it shrink in steps from then on.
        with writing("PRAGMA auto_vacuum = INCREMENTAL", "VACUUM"):
            return
    for _ in range(0, free, _PAGES_AT_ONCE):
        with writing("BEGIN IMMEDIATE", *["PRAGMA incremental_vacuum(1)"] * _PAGES_AT_ONCE) as each:
            each.commit()
        write_queue.give_way()


def _number(connection: Connection, query: str) -> int:
    return int(direct.run(connection, query)[0][0][0])
