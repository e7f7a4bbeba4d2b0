"""Runs the command in a process that is forked with its imports done, which takes most of its time."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "consensus_core.runtime.factory",
        "consensus_core.runtime.remote",
        "consensus_core.rules.wire_conversion",
        "consensus_core.adapters.http.pooled",
        "consensus_core.adapters.sql.store",
        "consensus_core.engines.supervisor",
        "consensus_tui.shared.session",
        "alembic.command",
        "httpcore",
        "markdown_it",
        "rich.table",
        "sqlalchemy.dialects.sqlite",
    ]
)


def _become(command, folder, environment, files):
    from consensus_tui.cli import main  # noqa: PLC0415

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, mode in enumerate(("rb", "wb", "wb")):
        with Path(files, str(number)).open(mode) as file:
            os.dup2(file.fileno(), number)
    sys.stdin, sys.argv = os.fdopen(0), command
    main(prog_name="consensus")


def run(command, input, cwd=None):
    with tempfile.TemporaryDirectory() as files:
        Path(files, "0").write_text(input)
        process = _CONTEXT.Process(
            target=_become, args=[command, cwd or Path.cwd(), dict(os.environ), files]
        )
        process.start()
        try:
            process.join()
        finally:
            process.kill()
        printed = (Path(files, name).read_text() for name in "12")
        return subprocess.CompletedProcess(command, process.exitcode, *printed)
