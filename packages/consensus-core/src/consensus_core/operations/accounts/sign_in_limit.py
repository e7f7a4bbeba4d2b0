"""The count of failed sign-ins, which all the servers on one database share."""

from datetime import timedelta
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.rules.access.roles import Right

_ROUTE = "/api/sign-in/failures"
_MOST_FAILURES = 10
_WINDOW = timedelta(minutes=1)

Address: TypeAlias = Annotated[str, About("the address that the sign-in came from")]


@attrs.frozen(kw_only=True)
class SignInLimit:
    """An address's failures in the last minute, and whether it must wait."""

    failures: int
    blocked: bool


@operation(f"GET {_ROUTE}", who=Right.OWN_SERVER, for_people=True)
def read_sign_in_limit(call: Call, *, address: Address) -> SignInLimit:
    """Say whether an address has too many failed sign-ins. The server asks at each sign-in."""
    failures = call.db.sign_in_failures.count(address, call.now - _WINDOW)
    return SignInLimit(failures=failures, blocked=failures >= _MOST_FAILURES)


@operation(f"POST {_ROUTE}", who=Right.OWN_SERVER, for_people=True)
def count_failed_sign_in(call: Call, *, address: Address) -> SignInLimit:
    """Count a failed sign-in against an address, as the server does when it refuses one."""
    call.db.sign_in_failures.add(address, call.now, call.now - _WINDOW)
    return read_sign_in_limit(call, address=address)
