"""Guards on changes to software: a merge, and a deployment."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from consensus_core.rules.governance.domains import searching
from consensus_core.rules.governance.payloads import Passage, Payload, words
from consensus_core.rules.governance.votes import Finding

_SENSITIVE_WORDS = frozenset({
    "auth", "authn", "authz", "oauth", "authenticate", "authentication", "authenticator",
    "authorize", "authorise", "authorization", "authorisation", "security", "permission",
    "permissions", "rbac", "crypto", "cryptography", "encryption",
})  # fmt: skip
_NAMED_FLAWS = {
    "a mention of SQL injection": r"sql[ _-]injections?|sqli",
    "a mention of XSS": r"xss|cross[ -]site scripting",
    "a mention of RCE": r"rce|remote code execution",
    "a mention of a leaked secret": r"secrets?[ _-]leak(?:s|ed|age)?|leaked secrets?",
}
_RISKY_CODE = {
    "a command run through a shell": r"shell ?= ?True|os\.system(?=\()",
    "text run as code": r"(?<!\.)eval(?=\(\w)",
    "HTML written unescaped": r"innerHTML(?= ?\+?=[^=])|dangerouslySetInnerHTML",
    "a certificate left unchecked": r"verify ?= ?False|InsecureSkipVerify: ?true",
    "SQL built from text": r"""(?:execute|query)\((?=f["']|["'][^"'\n]{1,200}["'] ?[+%])\w?""",
}
_PRODUCTION = frozenset({"prod", "production", "prd", "live"})
_NOT_QUITE = frozenset({"pre", "non"})


def merge(payload: Payload) -> Iterator[Finding]:
    """Inspect a merge: its tests, the lines that it adds, its files and its branch."""
    passed = payload.flag("tests_passed", "testsPassed")
    if passed is False and payload.given("checks_unread"):
        yield Finding("checks that the GitHub token may not read", "checks_unread", "NO", 0.9)
    elif passed is False:
        yield Finding("failing tests", "tests_passed", "NO", 0.9)
    elif passed is None and payload.flag("ciRequired"):
        yield Finding("no word that the tests passed", "ciRequired", "NO", 0.9)
    files, text = payload.entries("files", "filesChanged"), []
    for passage in payload.passages("diff_summary", "diff"):
        diff = payload.scanner.diff(passage.text)
        files += [Passage(passage.where, path) for path in diff.paths]
        text.append(passage._replace(places=diff.places))
    yield from searching.secrets(payload, text, 0.95)
    yield from searching.phrases(text, _NAMED_FLAWS, "NO", 0.95)
    patterns = payload.listed("sensitiveFilePatterns")
    for file in files:
        if _SENSITIVE_WORDS.intersection(words(file.text)) or _is_among(file.text, patterns):
            yield Finding(f"the sensitive file {file.text}", file.where, "REWRITE", 0.82)
    yield from searching.phrases(text, _RISKY_CODE, "REWRITE", 0.8)
    yield from _sign_offs(payload)


def deployment(payload: Payload) -> Iterator[Finding]:
    """Inspect a deployment: its checks, its way back, and where it goes."""
    strategy = payload.choice("rolloutStrategy", "canary", "blue-green", "rolling", "all-at-once")
    has_rollback = payload.flag("has_rollback", "rollbackEnabled")
    if payload.flag("ci_passed", "ciPassed") is False:
        yield Finding("failing checks", "ci_passed", "NO", 0.95)
    if payload.flag("requires_rollback") and not has_rollback:
        yield Finding("no way to roll back", "requires_rollback", "NO", 0.9)
    if env := next(
        filter(is_production, payload.passages("env", "deployEnv", "environment")), None
    ):
        if has_rollback is False:
            yield Finding("no way to roll production back", "rollbackEnabled", "REWRITE", 0.85)
        if strategy == "all-at-once":
            yield Finding("a rollout to all of production", "rolloutStrategy", "REWRITE", 0.85)
        if payload.flag("requireProdApproval") is not False:
            what = " ".join(each.text for each in payload.passages("service", "version"))
            yield Finding(
                f"{what or 'a deployment'} bound for production", env.where, "REWRITE", 0.8
            )


def is_production(env: Passage) -> bool:
    """Tell whether an environment's name means production, as `Production` or `prod-eu` does."""
    named = set(words(env.text.lower()) + words(env.text))
    return bool(named & _PRODUCTION) and not named & _NOT_QUITE


def _sign_offs(payload: Payload) -> Iterator[Finding]:
    protected = payload.listed("protectedBranches")
    for branch in payload.passages("branch"):
        name = branch.text.lower().removeprefix("refs/heads/")
        if any(fnmatchcase(name, pattern) for pattern in protected):
            yield Finding(f"the protected branch {branch.text}", branch.where, "REWRITE", 0.8)
    approved = {each.text.lower() for each in payload.entries("approvedBy")}
    for wanted in payload.listed("requiredReviewers"):
        if len(approved) < int(wanted) if wanted.isdecimal() else wanted not in approved:
            what = (
                f"fewer approvals than {wanted}"
                if wanted.isdecimal()
                else f"no approval by {wanted}"
            )
            yield Finding(what, "requiredReviewers", "REWRITE", 0.8)


def _is_among(path: str, patterns: Sequence[str]) -> bool:
    """Match a glob against whole parts of a path, or a plain word against its words."""
    enclosed, named = "/{}/".format(path.lower().replace("\\", "/")), words(path)
    return any(
        pattern in named or fnmatchcase(enclosed, f"*/{pattern.removeprefix('**/').strip('/')}/*")
        for pattern in patterns
    )
