"""The secrets in the database."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.registry import operation
from consensus_core.rules.access.roles import Right
from consensus_core.rules.secrets import UnreadableSecret
from consensus_core.services.accounts import unreadable_secrets


@attrs.frozen(kw_only=True)
class UnreadableSecrets:
    """What cannot be used until its secret is typed again, or the database's key is back."""

    secrets: tuple[UnreadableSecret, ...]


@operation("GET /api/secrets/unreadable", who=Right.ADMINISTER, for_people=True)
def list_unreadable_secrets(call: Call) -> UnreadableSecrets:
    """List the stored secrets that this server has no key to decrypt."""
    return UnreadableSecrets(secrets=tuple(unreadable_secrets.find(call)))
