"""Every operation: its name, route, arguments and answer, and who may call it."""

import consensus_core.operations  # noqa: F401 (they declare themselves as they load)
from consensus_core.kernel.operation import JSON, About, Area, ForRuns, Operation, Parameter
from consensus_core.kernel.registry import Handler, arrange, find, operation, operations

__all__ = [
    "JSON",
    "About",
    "Area",
    "ForRuns",
    "Handler",
    "Operation",
    "Parameter",
    "arrange",
    "find",
    "operation",
    "operations",
]
