"""A fast, exact Game of Life engine for any rule, grid and update order.

`step` updates your own array or list in place. A `Universe` keeps its own cells, on any grid up to
the unbounded plane.
"""

from . import _zife
from ._image import Image
from ._step import step
from ._universe import Bounds, Universe

__all__ = ["Bounds", "Image", "Universe", "step"]
__version__: str = _zife.VERSION
