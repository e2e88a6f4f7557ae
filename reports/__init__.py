"""Results as pages and figures.

Names load on first use, so that printing a summary does not wait for matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reports.pages.document import figures, page, write, write_versions
    from reports.play.server import serve

__all__ = ["figures", "page", "serve", "write", "write_versions"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'reports' has no attribute {name!r}")
    module = "reports.play.server" if name == "serve" else "reports.pages.document"
    return getattr(import_module(module), name)


def __dir__() -> list[str]:
    return __all__
