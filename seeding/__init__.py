"""The science of tag seeding, on arrays and frames. Nothing here needs Django.

In a notebook, start at `Dataset` (docs/notebook.md). In the code, a `corpus` and its `genome` give
`candidates`, which `strategies` rank, `dealing` puts on pages, and `information` measures.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from seeding.errors import InputError
    from seeding.notebook import Dataset
    from seeding.protocol import Protocol

__all__ = ["Dataset", "InputError", "Protocol"]
_MODULES = {"Dataset": "notebook", "InputError": "errors", "Protocol": "protocol"}


def __getattr__(name: str) -> Any:
    # On first use, because the web server imports this package and must not load pandas.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
