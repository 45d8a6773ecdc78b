"""How many examples do you really have when they share objects, and what can you prove?

Data flows one way: table → Network → Weighting → bound. Pictures live in
``netlearn_lite.display``, which is imported on its own.
"""

import importlib
from typing import TYPE_CHECKING, Any

from . import bounds, data, learning, structure
from .bounds import *  # noqa: F403
from .data import *  # noqa: F403
from .learning import *  # noqa: F403
from .structure import *  # noqa: F403

if TYPE_CHECKING:
    from .data.reading import from_wide, read_table  # noqa: F401
    from .display.reports import Comparison, Report, compare_models, report  # noqa: F401

# These need pandas or matplotlib, so they load on first use.
_LAZY = {
    "read_table": ".data.reading",
    "from_wide": ".data.reading",
    "report": ".display.reports",
    "Report": ".display.reports",
    "compare_models": ".display.reports",
    "Comparison": ".display.reports",
}

__version__ = "0.1.0"
__all__ = [*structure.__all__, *bounds.__all__, *learning.__all__, *data.__all__, *_LAZY]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
