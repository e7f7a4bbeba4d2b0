"""Signing this machine's tools in to a server."""

import platform
import re
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import click

from consensus_core import Home, Invalid, NotFound, Unauthorized, connect
from consensus_tui.shared import output
from consensus_tui.shared.session import explained, home_option

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@click.command()
@click.argument("url")
@click.option(
    "--token", envvar="CONSENSUS_TOKEN", help="Your token. With no token or link, you are asked."
)
@click.option("--name", help="A name for the server. Default: its host name.")
@click.option("--default/--no-default", default=True, help="Use it when no --server is given.")
@home_option
def login(
    *, url: str, token: str | None, name: str | None, default: bool, home: Path | None
) -> None:
    """Sign in to a server, for commands, hooks and MCP.

    URL is a sign-in link, or the server's address. With an address, you also need a token.
    """
    address, _, link = url.partition("#")
    address, place = address.rstrip("/").removesuffix("/sign-in"), Home(home)
    with explained():
        connect(address).close()  # which checks the address before anything is asked
        parts = urlsplit(address)
        name = name or _fitted(parts.netloc.rpartition("@")[2], 40)
        place.check_name(name)  # before the link is used up
        with connect(address, token=link or token or _ask(address)) as client:
            if link:
                label = f"{_fitted(platform.node(), 30)} {secrets.token_hex(2)}"
                token = client.sign_in(name=label).token
            token = token or client.credentials.token
        with connect(address, token=token) as client:
            me = client.me()
        place.save_server(name, address, token, default=default)
    if parts.scheme == "http" and parts.hostname not in _LOOPBACK:
        output.mention("This server has no TLS, so the token crosses the network in the clear.")
    use = "Commands now use it; `--server home` is your own" if default else f"Use --server {name}"
    output.say(f"Signed in to {me.server} as {me.me.name}. {use}.")


@click.command()
@click.argument("name", required=False)
@home_option
def logout(*, name: str | None, home: Path | None) -> None:
    """Sign out of a server: revoke your token, and forget the server.

    With no NAME, this signs out of the default server.
    """
    place = Home(home)
    with explained():
        name = place.chosen(name) or ""
        if (saved := place.servers().get(name)) is None:
            raise NotFound("no such server is saved; `consensus servers list` shows them")
        with connect(saved.url, token=saved.token) as client, suppress(Unauthorized):
            client.sign_out()
        place.save_server(name, None)
    output.say(f"Signed out of {saved.url}.")


def _ask(address: str) -> str:
    if sys.stdin.isatty():
        output.mention(f"Make a token at {address}/account")
        return str(click.prompt("Token", hide_input=True, err=True))
    if token := sys.stdin.readline().strip():
        return token
    raise Invalid("give a sign-in link as the URL, or a token with --token or on stdin")


def _fitted(text: str, length: int) -> str:
    return re.sub(r"[^A-Za-z0-9._-]", "-", text)[:length]
