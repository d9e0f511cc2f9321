"""A fast, exact Game of Life engine for any rule, grid and update order.

`step` updates your own array or list in place. A `Universe` keeps its own cells, on any grid up to
the unbounded plane. `identify`, `census` and `ensemble` give answers as plain data.
"""

from . import _zife
from ._analysis import census, ensemble, identify
from ._image import Image
from ._step import step
from ._universe import Bounds, Universe

__all__ = ["Bounds", "Image", "Universe", "census", "ensemble", "identify", "step"]
__version__: str = _zife.VERSION
