"""Which files hold keys or passwords. An agent's hook asks this of each file that it reads."""

import re

_CREDENTIALS = re.compile(
    r"/\.(?:ssh|gnupg|aws|azure|kube|password-store|config/gcloud)(?:/|$)"
    r"|/(?:\.(?:netrc|pgpass|pypirc|git-credentials|vault-token|credentials\.json|env(?:[.*][^/]*)?)"
    r"|\.docker/config\.json|\.config/gh/hosts\.yml|\.cargo/credentials[^/]*|\.codex/auth\.json"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|credentials\.json|service[-_]account[^/]{0,60}\.json"
    r"|\.m2/settings\.xml|etc/g?shadow|proc/[^/]+/environ)$"
    r"|(?:\.(?:key|p12|pfx|jks|keystore)|(?:key|private)\.pem)$",
    re.IGNORECASE,
)
_PUBLIC = re.compile(
    r"\.(?:pub|example|sample|template|dist|test|defaults)$|/known_hosts$|/pub[^/]*\.pem$"
)


def holds_credentials(path: str, home: str) -> bool:
    """Tell by its name whether a file or folder holds keys or passwords."""
    is_known = path == f"{home}/.npmrc" or _CREDENTIALS.search(path)
    return bool(is_known) and not _PUBLIC.search(path)
