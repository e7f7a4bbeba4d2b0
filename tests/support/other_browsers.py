"""Debian's Firefox and WebKitGTK, which Playwright cannot drive.

Both take WebDriver's commands: WebKit over HTTP, and Firefox over its Marionette socket, since
Debian has no geckodriver.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx

from support import lacking
from support.commands import until

_SIZE = {"width": 1400, "height": 900}
_PATIENCE = 120
# Marionette turns off updates, telemetry and the like. These end its other requests, and save processes.
_FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,",
    "browser.newtabpage.enabled": False,
    # With no screen it would take itself for a touch device.
    "ui.primaryPointerCapabilities": 6,
    "ui.allPointerCapabilities": 6,
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
# Each command's name in Marionette, and its path in WebDriver.
_PATHS = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "SetWindowRect": "window/rect",
}


class Browser:
    """A window, with a real pointer and keyboard."""

    def __init__(self, send):
        self._send = send
        send("SetWindowRect", _SIZE)

    def goto(self, url):
        self._send("Navigate", {"url": url})

    def run(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self._send("ExecuteScript", {"script": script, "args": arguments})

    def drag(self, *points):
        """Press at the first point, and let go at the last. With one point, that is a click."""
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act("pointer", [first, down, *rest, up])

    def type(self, text):
        keys = text.replace("\n", "\ue006")
        self._act("key", [{"type": t, "value": key} for key in keys for t in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("PerformActions", {"actions": [source]})


@contextmanager
def _running(command, folder, **options):
    """Run a program in an empty home, and end it with all that it has started."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
    environment |= options.pop("env", {})
    with (
        (folder / "output.log").open("ab") as log,
        subprocess.Popen(
            command,
            env=environment,
            stderr=log,
            start_new_session=True,
            **{"stdout": log} | options,
        ) as process,
    ):
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _program(name, package):
    return shutil.which(name) or lacking(f"{package} is not installed")


@contextmanager
def firefox(folder: Path):
    lines = (
        f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _FIREFOX_PREFERENCES.items()
    )
    (folder / "user.js").write_text("".join(lines))
    options = ["--headless", "--marionette", "--no-remote", "--profile", folder]
    command, port = (
        [_program("firefox-esr", "firefox-esr"), *options],
        folder / "MarionetteActivePort",
    )
    # Only with this does a release build take another address for its remote settings.
    with _running(command, folder, env={"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}):
        until(lambda: port.exists() and port.read_text())
        with (
            socket.create_connection(("127.0.0.1", int(port.read_text())), _PATIENCE) as connection,
            connection.makefile("rwb") as line,
        ):
            numbers = count()

            def receive():
                length = b"".join(iter(lambda: line.read(1).strip(b":"), b""))
                return json.loads(line.read(int(length)))

            def send(name, arguments):
                message = json.dumps([0, next(numbers), f"WebDriver:{name}", arguments]).encode()
                line.write(b"%d:%b" % (len(message), message))
                line.flush()
                _, _, error, result = receive()
                assert not error, error
                return result.get("value")

            receive()  # its greeting
            send("NewSession", {})
            yield Browser(send)


@contextmanager
def webkit(folder: Path):
    """WebKitGTK has no headless mode, so it gets a virtual screen. It fetches nothing unasked."""
    driver = _program("WebKitWebDriver", "webkit2gtk-driver")
    screen = [_program("Xvfb", "xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    screen += ["-screen", "0", "{width}x{height}x24".format_map(_SIZE)]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with _running(screen, folder, stdout=subprocess.PIPE) as xvfb:
        display = {"DISPLAY": f":{int(xvfb.stdout.readline())}", "NO_AT_BRIDGE": "1"}
        display |= {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}  # there is no GPU to draw with
        with (
            _running([driver, f"--port={port}"], folder, env=display),
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=_PATIENCE
            ) as http,
        ):

            def post(path, arguments):
                answer = http.post(path, json=arguments)
                assert answer.is_success, answer.text
                return answer.json()["value"]

            until(is_listening)
            session = post("/session", {"capabilities": {}})["sessionId"]
            yield Browser(lambda name, given: post(f"/session/{session}/{_PATHS[name]}", given))
