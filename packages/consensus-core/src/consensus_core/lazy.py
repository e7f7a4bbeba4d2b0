"""Names that are imported at their first use, so that a short command loads only what it needs."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate
from types import ModuleType
from typing import Any


class LazyModule:
    """Stands for a module, which is imported when one of its names is first read."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        """Read a name, and keep it so that it costs nothing from then on."""
        vars(self)[name] = value = getattr(_load(self._module), name)
        return value


def exports(
    facade: str, sources: Mapping[str, Sequence[str]], submodules: Sequence[str] = ()
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Make the `__getattr__` and `__dir__` of a module that offers names from other modules."""
    offered = vars(sys.modules[facade])
    modules = {name: module for module, names in sources.items() for name in names}

    def get(name: str) -> Any:
        if name in submodules:
            return _load(f"{facade}.{name}")
        if name not in modules:
            raise AttributeError(f"module {facade!r} has no attribute {name!r}")
        offered[name] = value = getattr(_load(modules[name]), name)
        return value

    return get, lambda: sorted({*offered, *modules, *submodules})


def offer_submodules(package: str) -> None:
    """Let `package.module` be read with no import of its own, as release 0.1.0 did."""

    def get(name: str) -> ModuleType:
        if not (name.isidentifier() and find_spec(f"{package}.{name}")):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return _load(f"{package}.{name}")

    vars(sys.modules[package])["__getattr__"] = get


def _load(module: str) -> ModuleType:
    """Import a module after its packages.

    Python locks a module before its package. If the package imports its modules, as `operations`
    does, two threads that each begin with one of them would deadlock.
    """
    return [*map(import_module, accumulate(module.split("."), "{}.{}".format))][-1]
