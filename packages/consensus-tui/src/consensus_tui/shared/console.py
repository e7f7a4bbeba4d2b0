"""Has a command on Windows take its arguments and write its output as it does elsewhere."""

import io
import sys
from typing import Any

import click


class PortableGroup(click.Group):
    """The top command of a program."""

    def main(self, *args: Any, **options: Any) -> Any:
        """Run it. On Windows, Click would expand `*`, `?`, `~` and variables in people's words."""
        if sys.platform == "win32":
            use_utf8(sys.stdin, sys.stdout, sys.stderr)
        return super().main(*args, windows_expand_args=False, **options)


def use_utf8(*streams: object) -> None:
    """Give pipes and files UTF-8 and plain newlines. The system's code page lacks most letters."""
    for stream in streams:
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")
