"""How many examples do you really have when they share objects, and what can you prove?

Data flows one way: table → Network → Weighting → bound. Pictures live in
``netlearn_lite.display``, which is imported on its own.
"""

from . import bounds, data, learning, structure
from .bounds import *  # noqa: F403
from .data import *  # noqa: F403
from .learning import *  # noqa: F403
from .structure import *  # noqa: F403

__version__ = "0.1.0"
__all__ = [*structure.__all__, *bounds.__all__, *learning.__all__, *data.__all__]
