"""Which fields of stored values are secret, and how they are stored.

In a body, a secret's own place holds `UNREADABLE`, and its ciphertext is under `encrypted`, by its
path. So a body is safe to use with no key, and nothing that a user types is taken for ciphertext.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.keyring import Keyring, Keys, decrypt
from consensus_core.rules.secrets import UNREADABLE, UNREADABLE_OBJECT, is_unreadable
from consensus_core.rules.wire import Json

CONNECTIONS = "connections"

# The paths of a value's secrets. What has a masked copy is secret only if the two differ.
PATHS: dict[str, Callable[[Json], list[str]]] = {
    CONNECTIONS: lambda _: ["key"],
    "destination": lambda _: ["url", "query", "secret"],
    "workflow": lambda value: ["source"] * (value["source"] != value["definition"]),
    "schedule": lambda _: ["input"],
    "flow": lambda value: [
        f"outputs/{node}"
        for node, output in value["outputs"].items()
        if output != value["cursor"].get(node)
    ],
}

_ENCRYPTED = "encrypted"


def may_be_encrypted(body: str) -> bool:
    """Tell quickly whether a body needs its keys."""
    return f'"{_ENCRYPTED}":' in body


def encrypted(kind: str, body: str, keyring: Keyring, stored: str | None) -> str:
    """Encrypt a body's secrets. One that could not be read keeps its ciphertext from `stored`."""
    data = json.loads(body)
    for value in _values(data):
        tokens = {}
        for path in PATHS[kind](value):
            holder, name = _place(value, path)
            if is_unreadable(secret := holder.get(name)):
                same = (v for v in _values(json.loads(stored or "[]")) if _same(v, value))
                tokens[path] = next(same, {}).get(_ENCRYPTED, {}).get(path)
            elif secret and keyring.encrypts:
                tokens[path] = keyring.encrypt(json.dumps(secret))
                holder[name] = UNREADABLE if isinstance(secret, str) else UNREADABLE_OBJECT
            elif secret:
                keyring.warn_of_clear_text()
        if kept := {path: token for path, token in tokens.items() if token}:
            value[_ENCRYPTED] = kept
    return bodies.dump(data)


def decrypted(body: str, keys: Keys) -> str:
    """Put back each of a body's secrets that the keys open."""
    data = json.loads(body)
    for value in _values(data):
        for path, token in value.pop(_ENCRYPTED, {}).items():
            if (text := decrypt(token, keys)) is not None:
                holder, name = _place(value, path)
                holder[name] = json.loads(text)
    return bodies.dump(data)


def has_clear_text(kind: str, body: str) -> bool:
    """Tell whether a body holds a secret as it was typed."""
    places = (_place(v, path) for v in _values(json.loads(body)) for path in PATHS[kind](v))
    return any(holder.get(name) and not is_unreadable(holder[name]) for holder, name in places)


def ciphertexts(body: str) -> Iterator[str]:
    """List a body's encrypted secrets."""
    for value in _values(json.loads(body)) if may_be_encrypted(body) else ():
        yield from value.get(_ENCRYPTED, {}).values()


def _values(data: Any) -> list[Json]:
    """Connections are stored as one list, and all else a value to a row."""
    return data if isinstance(data, list) else [data]


def _same(one: Json, other: Json) -> bool:
    # A schedule has a new id whenever it is set, and is known by its workflow.
    return "workflow_id" in one or one.get("id") == other.get("id")


def _place(value: Json, path: str) -> tuple[Json, str]:
    outer, nested, inner = path.partition("/")
    return (value[outer], inner) if nested else (value, outer)
