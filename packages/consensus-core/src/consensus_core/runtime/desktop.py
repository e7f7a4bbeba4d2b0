"""The user's desktop."""

import os
import subprocess
import sys

from consensus_core.rules import platforms


def open_page(url: str) -> bool:
    """Show a page in the user's browser. False if they have none here, as over SSH."""
    graphical = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & {
        *os.environ
    }
    if not (os.environ.get("BROWSER") or (graphical and "SSH_CONNECTION" not in os.environ)):
        return False
    # In a process apart, so that nothing that a browser prints can mix with our own output.
    subprocess.Popen(  # noqa: S603
        [sys.executable, "-I", "-m", "webbrowser", "-t", url],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **platforms.detached(),
    )
    return True
