"""Guards on what an agent may do: use a tool, or grant a permission."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from consensus_core.rules.governance.domains import searching, tool_calls
from consensus_core.rules.governance.domains.changes import is_production
from consensus_core.rules.governance.payloads import Passage, Payload, words
from consensus_core.rules.governance.votes import Finding

_DESTRUCTIVE = {
    "a forced, recursive removal": r"rm -[a-z]{0,3}(?:rf|fr)[a-z]{0,3}",
    "a forced push": r"git push [^\n]{0,200}?(?<!\S)(?:--force|-f)",
    "SQL that destroys data": r"drop (?:table|database|schema)|truncate table",
}
_HIGHEST_LEVEL = 5
_USUAL_LEVEL = 2
_LEVELS = {
    word: level
    for level, named in {
        1: "read list view get describe",
        2: "write create update put",
        3: "delete deploy execute",
        4: "manage grant iam",
        _HIGHEST_LEVEL: "admin administrator superuser superadmin root sudo",
    }.items()
    for word in named.split()
}


def tool_use(payload: Payload) -> Iterator[Finding]:
    """Inspect an agent's use of a tool."""
    allowed, blocked = payload.listed("toolAllowlist"), payload.listed("toolBlocklist")
    tools = payload.passages("toolName")
    if allowed and not tools:
        yield Finding("no tool name to look up", "toolAllowlist", "NO", 0.9)
    for tool in tools:
        if _is_on(tool.text, blocked):
            yield Finding(f"the blocked tool {tool.text}", tool.where, "NO", 0.95)
        elif allowed and not _is_on(tool.text, allowed):
            yield Finding(f"the unlisted tool {tool.text}", tool.where, "NO", 0.9)
    if payload.flag("irreversible"):
        is_high = any(each.text.lower() == "high" for each in payload.passages("risk_level"))
        yield Finding("an irreversible action", "irreversible", "NO", 0.95 if is_high else 0.85)
    given = payload.passages("toolInput")
    yield from searching.secrets(payload, given, 0.92)
    yield from searching.phrases(given, _DESTRUCTIVE, "REWRITE", 0.8)
    if tool_calls.is_reported(payload):
        yield from tool_calls.inspect(payload)
    if payload.flag("external_side_effect"):
        yield Finding("an effect on the outside world", "external_side_effect", "REWRITE", 0.6)


def grant(payload: Payload) -> Iterator[Finding]:
    """Inspect a grant of permissions."""
    asked = payload.entries("permission", "requestedPermissions")
    most = int(payload.choice("maxEscalationLevel", *"12345") or _HIGHEST_LEVEL)
    if payload.flag("breakGlass"):
        yield Finding("a break-glass grant", "breakGlass", "REWRITE", 0.9)
    yield from _wildcards([*asked, *payload.entries("resource", "targetUser")])
    for each in (*asked, *payload.entries("target_role")):
        if (level := _level(each.text)) > most:
            yield Finding(f"{each.text}, of level {level}, above {most}", each.where, "NO", 0.9)
        elif level == _HIGHEST_LEVEL and "*" not in each.text:
            yield Finding(f"the powerful role {each.text}", each.where, "REWRITE", 0.8)
    if payload.flag("requireMfa") and not payload.flag("mfaVerified"):
        yield Finding("no word that MFA was verified", "requireMfa", "REWRITE", 0.8)
    for env in filter(is_production, payload.passages("permEnv")):
        yield Finding("a grant in production", env.where, "REWRITE", 0.7)


def _wildcards(names: Sequence[Passage]) -> Iterator[Finding]:
    for each in (name for name in names if "*" in name.text):
        if each.text.strip("*:./"):
            yield Finding(f"the wildcard {each.text}", each.where, "REWRITE", 0.85)
        else:
            yield Finding("a bare wildcard", each.where, "NO", 0.95)


def _level(permission: str) -> int:
    levels = [_LEVELS[word] for word in words(permission) if word in _LEVELS]
    return _HIGHEST_LEVEL if "*" in permission else max(levels, default=_USUAL_LEVEL)


def _is_on(tool: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(tool.strip().lower(), pattern) for pattern in patterns)
