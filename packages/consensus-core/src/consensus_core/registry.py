"""Every operation: its name, route, arguments and answer, and who may call it."""

from typing import TYPE_CHECKING

from consensus_core import lazy

if TYPE_CHECKING:
    from consensus_core.kernel.operation import JSON, About, Area, ForRuns, Operation, Parameter
    from consensus_core.operations import Handler, arrange, find, operation, operations
else:
    __getattr__, __dir__ = lazy.exports(
        __name__,
        {
            "consensus_core.kernel.operation": [
                "JSON",
                "About",
                "Area",
                "ForRuns",
                "Operation",
                "Parameter",
            ],
            # Whoever uses the table thereby loads the operations, which enter themselves in it.
            "consensus_core.operations": ["Handler", "arrange", "find", "operation", "operations"],
        },
    )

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
