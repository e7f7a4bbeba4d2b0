"""A method for each operation. Their types are in `methods.pyi`, which `make generate` writes."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from consensus_core.registry import Operation, operations
from consensus_core.rules.wire import UNSET, Json, from_wire, to_wire


class Methods(ABC):
    """Turns keyword arguments into wire JSON, and the answer into its class."""

    @abstractmethod
    def call(self, name: str, arguments: Json | None = None) -> Any:
        """Perform an operation by name, with wire JSON in and out."""


def _method(operation: Operation) -> Callable[..., Any]:
    names = {parameter.name for parameter in operation.parameters}

    def method(self: Methods, **given: object) -> Any:
        if unknown := given.keys() - names:
            raise TypeError(
                f"{operation.name}() got an unexpected keyword argument {min(unknown)!r}"
            )
        sent = {
            operation.key(name): to_wire(value)
            for name, value in given.items()
            if value is not UNSET
        }
        return from_wire(self.call(operation.name, sent), operation.result)

    signature = inspect.signature(operation.handler)
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    vars(method)["__signature__"] = signature.replace(parameters=[receiver, *operation.keywords])
    method.__name__ = method.__qualname__ = operation.name
    method.__doc__ = operation.description
    return method


for _operation in operations().values():
    setattr(Methods, _operation.name, _method(_operation))
