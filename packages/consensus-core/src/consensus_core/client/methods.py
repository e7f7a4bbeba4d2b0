"""A method for each operation. Their types are in `methods.pyi`, which `make generate` writes."""

import inspect
from abc import ABC, abstractmethod
from types import MethodType
from typing import Any

from consensus_core import answers, registry
from consensus_core.kernel.route_table import ROUTES
from consensus_core.rules.wire import UNSET, Json, from_wire, to_wire


class Methods(ABC):
    """Turns keyword arguments into wire JSON, and the answer into its class."""

    @abstractmethod
    def call(self, name: str, arguments: Json | None = None) -> Any:
        """Perform an operation by name, with wire JSON in and out."""


class _Method:
    # A call needs only the route. The operation itself is loaded to describe the method.

    def __init__(self, name: str) -> None:
        self.__name__ = self.__qualname__ = name

    def __get__(self, client: Methods | None, _: type | None = None) -> Any:
        return self if client is None else MethodType(self, client)

    def __call__(self, client: Methods, /, *positional: object, **given: object) -> Any:
        name, route = self.__name__, ROUTES[self.__name__]
        if positional:
            raise TypeError(f"{name}() takes only keyword arguments")
        if unknown := given.keys() - route.keys.keys():
            raise TypeError(f"{name}() got an unexpected keyword argument {min(unknown)!r}")
        sent = {
            route.keys[key]: to_wire(value) for key, value in given.items() if value is not UNSET
        }
        return from_wire(client.call(name, sent), self._result)

    @property
    def _result(self) -> Any:
        if answer := ROUTES[self.__name__].answer:
            return getattr(answers, answer)
        return registry.find(self.__name__).result

    @property
    def __doc__(self) -> str:
        return registry.find(self.__name__).description

    @property
    def __signature__(self) -> inspect.Signature:
        operation = registry.find(self.__name__)
        receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        declared = inspect.signature(operation.handler)
        return declared.replace(parameters=[receiver, *operation.keywords])


for _name in ROUTES:
    setattr(Methods, _name, _Method(_name))
