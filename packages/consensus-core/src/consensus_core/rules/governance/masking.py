"""Putting back what was masked, when data that was shown is sent in again."""

from typing import Any

from consensus_core.rules.errors import Invalid

_MASK = "[masked: "


def restored(given: Any, source: Any, shown: Any) -> Any:
    """Take each part of `given` that is still as `shown` from `source`. Refuse any other mask."""
    if given == shown and type(given) is type(shown) and not isinstance(given, dict | list):
        return source
    if isinstance(given, dict):
        known = _parts(source, shown) if isinstance(shown, dict) else {}
        return {key: restored(each, *known.get(key, (None, None))) for key, each in given.items()}
    if isinstance(given, list):
        pairs = zip(source, shown, strict=True) if isinstance(shown, list) else ()
        known = {_identity(pair[1], place): pair for place, pair in enumerate(pairs)}
        return [
            restored(each, *known.get(_identity(each, place), (None, None)))
            for place, each in enumerate(given)
        ]
    if isinstance(given, str) and _MASK in given:
        raise Invalid("a hidden secret cannot be kept with this change; type it again")
    return given


def _parts(source: dict[str, Any], shown: dict[str, Any]) -> dict[Any, tuple[Any, Any]]:
    return {key: (source[key], shown[key]) for key in shown.keys() & source.keys()}


def _identity(item: Any, place: int) -> str | int:
    """Know a workflow's node by its id, so that it can be moved."""
    name = item.get("id") if isinstance(item, dict) else None
    return name if isinstance(name, str) else place
