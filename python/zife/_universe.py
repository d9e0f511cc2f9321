"""Cells that evolve, on any grid up to the unbounded plane."""

from __future__ import annotations

import operator
import os
import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypedDict, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert, _zife
from ._image import Image

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class Bounds(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    width: int
    height: int


class Options(TypedDict, total=False):
    """The keywords that every way of making a universe takes."""

    rule: str | None
    grid: str | None
    order: str | None
    seed: int | None
    engine: str | None
    threads: int | None
    max_memory: float | None


class Universe:
    """A pattern, a rule, a grid and an order, and how far they have run.

    x runs right and y down, and a bounded grid's top left is (-(w // 2), -(h // 2)).
    `u[x, y]` is a cell, and `u[x0:x1, y0:y1]` a window as an array indexed by row and column.

    Args:
        source: What `load`, `from_text` or `from_numpy` takes, or a universe to go on from under
            other settings. By default there are no cells.
        rule: Any spelling or name, such as "B36/S23". By default the file's, else Life.
        grid: "plane", or "box", "torus", "klein", "cross" or "sphere" with an optional ":WxH".
            By default the file's, a box for an array, else the plane.
        order: "sync", "zigzag", "zigzag-rows", "columns", "rows", "alpha=P", "shuffle-once",
            "shuffle" or "uniform". By default the file's, else "sync".
        seed: For a soup and for a random order. By default the file's, else 1.
        engine: "auto", "dense", "tiles", "hashlife" or "gpu". It never changes the cells.
        threads: The most threads to use. Every core by default.
        max_memory: The most bytes to use. By default, most of what the machine allows.
    """

    __slots__ = ("_core",)
    _core: _zife.Universe

    def __init__(
        self, source: str | os.PathLike[str] | ArrayLike | None = None, **options: Unpack[Options]
    ) -> None:
        if source is None:
            made = self.from_cells([], **options)
        elif isinstance(source, Universe):
            made = self.from_text(source.to_text("mc"), **options)
        elif isinstance(source, str) and ("\n" in source or source.rstrip().endswith(("!", "]"))):
            made = self.from_text(source, **options)
        elif isinstance(source, (str, os.PathLike)):
            made = self.load(source, **options)
        else:
            made = self.from_numpy(source, **options)
        self._core = made._core

    @classmethod
    def _around(cls, core: _zife.Universe) -> Self:
        universe = cls.__new__(cls)
        universe._core = core
        return universe

    @classmethod
    def load(cls, source: str | os.PathLike[str], **options: Unpack[Options]) -> Self:
        """Open a file in any format, a name such as "glider", an apgcode or "census:SEED:INDEX"."""
        return cls._around(_zife.Universe.load(source, _zife.Overrides(**options)))

    @classmethod
    def from_text(cls, text: str, **options: Unpack[Options]) -> Self:
        """Read a text in any format."""
        return cls._around(_zife.Universe.from_text(text, _zife.Overrides(**options)))

    @classmethod
    def soup(
        cls, width: int, height: int, density: float = 0.5, **options: Unpack[Options]
    ) -> Self:
        """Make random cells, which depend only on the size, the density and `seed`."""
        size = f"{_convert.count(width, 'width')}x{_convert.count(height, 'height')}"
        return cls.load(f"soup:{size}:{float(density)}", **options)

    @classmethod
    def from_numpy(cls, array: ArrayLike, **options: Unpack[Options]) -> Self:
        """Copy an array or a list of lists. On the plane, its top left goes at (0, 0)."""
        cells = _convert.states(array)
        if cells.ndim != 2 or cells.size == 0:
            raise ValueError(f"a board has rows and columns, but this has shape {cells.shape}")
        return cls._around(_zife.Universe.from_array(cells, _zife.Overrides(**options)))

    @classmethod
    def from_cells(
        cls, cells: Iterable[Iterable[SupportsIndex]], **options: Unpack[Options]
    ) -> Self:
        """Place cells, each given as (x, y) or (x, y, state)."""
        listed = [(*cell, 1) for cell in map(tuple, cells)]
        for cell in listed:
            if len(cell) not in (3, 4):
                raise ValueError(f"a cell is (x, y) or (x, y, state), not {cell[:-1]}")
            if max(abs(operator.index(place)) for place in cell[:2]) >= 2**59:
                raise ValueError(f"{cell[:2]} is too far out for a list; set it with u[x, y] = 1")
        triples = [(cell[0], cell[1], _state(cell[2])) for cell in listed]
        return cls._around(_zife.Universe.from_cells(triples, _zife.Overrides(**options)))

    def advance(
        self,
        generations: SupportsIndex | float = 1,
        *,
        order: Iterable[Iterable[SupportsIndex]] | None = None,
    ) -> None:
        """Run more generations. After Ctrl-C or a MemoryError it stays whole, where it had got to.

        Args:
            generations: How many, as an integer of any size.
            order: For this call, the (x, y) of each cell to update in turn on a bounded grid. A
                cell may come many times or never, and a generation is one round of the list.
        """
        generations = _convert.count(generations, "generations")
        if order is None:
            self._core.advance(generations)
        elif isinstance(order, str):
            raise TypeError(
                "give a named order where the universe is made; this takes (x, y) pairs"
            )
        else:
            self._core.advance_along(_convert.places(order, "(x, y)"), generations)

    @property
    def generation(self) -> int:
        """The generation that the cells are at."""
        return self._core.generation()

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0."""
        return self._core.population()

    @property
    def bounds(self) -> Bounds | None:
        """The smallest rectangle that holds every cell not in state 0, if there is one."""
        bounds = self._core.bounds()
        return None if bounds is None else Bounds(*bounds)

    @property
    def rule(self) -> str:
        """The rule, as Golly spells it."""
        return self._core.model()[0]

    @property
    def grid(self) -> str:
        """The grid, with its size."""
        return self._core.model()[1]

    @property
    def order(self) -> str:
        """Who updates when."""
        return self._core.model()[2]

    @property
    def seed(self) -> int:
        """Where a random order draws from."""
        return self._core.model()[3]

    @property
    def engine(self) -> str:
        """The engine that ran last, or that would run first."""
        return self._core.engine()

    @property
    def name(self) -> str | None:
        """The pattern's name, if its file gave one."""
        return self._core.name()

    @overload
    def __getitem__(self, key: tuple[SupportsIndex, SupportsIndex]) -> int: ...
    @overload
    def __getitem__(self, key: tuple[Any, slice] | tuple[slice, Any]) -> NDArray[np.uint8]: ...
    def __getitem__(self, key: tuple[Any, Any]) -> int | NDArray[np.uint8]:
        if _is_cell(key):
            return self._core.cell(*key)
        window, axes = self._window_of(key)
        cells: NDArray[np.uint8] = self._core.window(window)[axes]
        return cells

    def __setitem__(self, key: tuple[Any, Any], value: ArrayLike) -> None:
        if _is_cell(key):
            return self._core.set_cell(key[0], key[1], _state(value))
        window, axes = self._window_of(key)
        old = self._core.window(window)
        new = old.copy()
        new[axes] = _convert.states(value)
        # A refused cell must not leave the others changed.
        core, changed = self._core.copy(), new != old
        for (row, column), state in zip(np.argwhere(changed).tolist(), new[changed], strict=True):
            core.set_cell(window.x + column, window.y + row, state)
        self._core = core

    def _window_of(self, key: tuple[Any, Any]) -> tuple[Bounds, tuple[Any, Any]]:
        """The window that a key covers, and the index that drops an axis given as a number."""
        is_open = any(isinstance(part, slice) and None in (part.start, part.stop) for part in key)
        frame = Bounds(*self._core.frame()) if is_open else Bounds(0, 0, 0, 0)
        x, width, columns = _span(key[0], frame.x, frame.width)
        y, height, rows = _span(key[1], frame.y, frame.height)
        return Bounds(x, y, width, height), (rows, columns)

    def to_numpy(self, window: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """Copy the cells of a window (x, y, width, height) into an array.

        By default that is the whole of a bounded grid, and on the plane the `bounds`.
        """
        return self._core.window(_window(window) or self._core.frame())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a universe keeps its cells as bits, so an array is always a copy")
        return np.asarray(self.to_numpy(), dtype)

    def to_cells(self, *, states: bool = False) -> NDArray[np.int64]:
        """List the cells that are not in state 0, as rows of x and y, and if asked the state."""
        return self._core.cells().reshape(-1, 3)[:, : 3 if states else 2]

    def to_text(self, format: str = "rle") -> str:
        """Spell it as "rle", "mc", "cells", "life105", "life106", "matrix", "csv", "json" or "board"."""
        return self._core.to_text(format)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write a pattern, picture or animation, in the format that the extension names, else RLE.

        An old file is replaced only once the new one is whole. It warns if the format cannot hold
        the rule, grid or order.
        """
        kind = (format or os.path.splitext(path)[1][1:]).lower()
        if kind == "png":
            self.picture().save(path)
        elif kind in ("gif", "apng"):
            self.animation(format=kind).save(path)
        elif lost := self._core.save(path, format):
            warnings.warn(f"this format drops the {', '.join(lost)}; rle keeps all", stacklevel=2)

    def picture(
        self,
        window: Sequence[int] | None = None,
        *,
        cell_size: float | None = None,
        size: tuple[int, int] | None = None,
        theme: str = "light",
        lines: bool = True,
    ) -> Image:
        """Draw this generation as a PNG.

        Args:
            window: The (x, y, width, height) to show. By default a bounded grid, else all cells.
            cell_size: Pixels a cell, such as 8, or 1/16 for sixteen cells a pixel.
            size: The width and height in pixels, with the window at the centre.
            theme: "light" or "dark".
            lines: Whether a line parts large cells.
        """
        return self._draw("png", window, cell_size, size, theme=theme, lines=lines)

    def animation(
        self,
        frames: int | None = None,
        *,
        step: int = 1,
        delay: float | None = None,
        format: str = "gif",
        window: Sequence[int] | None = None,
        cell_size: float | None = None,
        size: tuple[int, int] | None = None,
        theme: str = "light",
        lines: bool = True,
    ) -> Image:
        """Draw a run of a copy, from this generation on. The other keywords are `picture`'s.

        Args:
            frames: By default one period, or else 200.
            step: The generations from one frame to the next.
            delay: The seconds that a frame is shown.
            format: "gif" or "apng".
        """
        frames = frames if frames is None else min(_convert.count(frames, "frames"), 2**31)
        motion = {"frames": frames, "step": _convert.count(step, "step"), "delay": delay}
        return self._draw(format, window, cell_size, size, theme=theme, lines=lines, **motion)

    def _draw(
        self,
        format: str,
        window: Sequence[int] | None,
        cell_size: float | None,
        size: Sequence[int] | None,
        **request: object,
    ) -> Image:
        zoom = None if cell_size is None else str(cell_size).removesuffix(".0")
        if size is not None:
            if np.shape(size) != (2,):
                raise ValueError(f"a size is (width, height), not {size!r}")
            size = tuple(min(_convert.count(side, "a side"), 2**31) for side in size)
        request.update(format=format, size=size, window=_window(window), cell_size=zoom)
        return Image(self._core.draw(request), format)

    def _repr_png_(self) -> bytes:
        return self.picture().data

    def __repr__(self) -> str:
        model = ", ".join(self._core.model()[:3])
        return (
            f"<zife.Universe: {model}, generation {self.generation}, population {self.population}>"
        )

    def copy(self) -> Self:
        """Make an independent copy. It shares the cells until either changes."""
        return self._around(self._core.copy())

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __eq__(self, other: object) -> bool:
        """The same cells in the same places, rule, grid and order, at any generation."""
        if not isinstance(other, Universe):
            return NotImplemented
        same_model = self._core.model()[:3] == other._core.model()[:3]
        return same_model and self._core.has_cells_of(other._core)

    def __getstate__(self) -> tuple[str, Options]:
        engine, threads, memory = self._core.resources()
        options = Options(seed=self.seed, engine=engine, threads=threads, max_memory=memory)
        return self.to_text("mc"), options

    def __setstate__(self, state: tuple[str, Options]) -> None:
        self._core = self.from_text(state[0], **state[1])._core


def _is_cell(key: tuple[Any, Any]) -> bool:
    if not (isinstance(key, tuple) and len(key) == 2):
        raise TypeError("index a universe by x and y, as in u[3, -4] or u[0:8, 0:8]")
    return not (isinstance(key[0], slice) or isinstance(key[1], slice))


def _span(part: Any, first: int, length: int) -> tuple[int, int, int | slice]:
    """Start, length and index along one axis. An open end is that of `first` and `length`."""
    if not isinstance(part, slice):
        return operator.index(part), 1, 0
    if part.step not in (None, 1):
        raise ValueError("a window takes no step; slice the array that it gives")
    start = first if part.start is None else operator.index(part.start)
    stop = first + length if part.stop is None else operator.index(part.stop)
    return start, max(stop - start, 0), slice(None)


def _window(window: Sequence[int] | None) -> Bounds | None:
    if window is None:
        return None
    if len(window) != 4:
        raise ValueError(f"a window is (x, y, width, height), not {window!r}")
    x, y, width, height = window
    return Bounds(x, y, _convert.count(width, "width"), _convert.count(height, "height"))


def _state(value: Any) -> int:
    if value not in range(256):
        raise ValueError(
            f"{value!r} is not a state; a cell is 0 or 1, or under some rules up to 255"
        )
    return int(value)
