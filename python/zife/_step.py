"""Stepping the caller's own board in place."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable, MutableSequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _convert, _zife
from ._universe import Universe


def step(
    board: NDArray[Any] | list[Any],
    generations: SupportsIndex | float = 1,
    *,
    rule: str = "B3/S23",
    grid: str | None = None,
    order: str | Iterable[Iterable[SupportsIndex]] = "sync",
    seed: int | np.random.Generator | None = None,
    engine: str = "auto",
    threads: int | None = None,
) -> None:
    """Advance a board in place. After any exception, Ctrl-C included, it is as it was.

    Args:
        board: An array or a list of lists, indexed by row and column. With three dimensions it is
            a stack of separate boards.
        generations: How many. In a one-cell-at-a-time order, a generation is one round.
        rule: Any spelling or name, such as "B36/S23", "highlife" or "B2/S345/C4".
        grid: "box", "torus", "klein", "cross" or "sphere". By default the rule's suffix, else a
            box, which is dead beyond its edges.
        order: "sync", "zigzag", "zigzag-rows", "columns", "rows", "alpha=P", "shuffle-once",
            "shuffle", "uniform", or the (row, column) of each cell to update in turn.
        seed: For a random order. An integer makes the same draws in every call. A NumPy generator
            makes new ones in each call, repeatably. By default each call makes new ones.
        engine: "auto", "dense", "tiles" or "gpu". It never changes the result.
        threads: The most threads to use. Every core by default.
    """
    if type(generations) is not int or generations < 0:
        generations = _convert.count(generations, "generations")
    array = board if isinstance(board, np.ndarray) else _array_of(board)
    if isinstance(order, str):
        stepper = _stepper(array.shape, rule, grid, order, engine, threads)
        number = 0 if order == "sync" else _seed_of(seed)
        if array.size and not stepper.advance(generations, number, array):
            _step_copy(array, stepper, functools.partial(stepper.advance, generations, number))
    else:
        stepper = _stepper(array.shape, rule, grid, "sync", engine, threads)
        places = _convert.places(order, "(row, column)")
        _step_copy(array, stepper, functools.partial(_step_along, generations, places, rule, grid))
    if array is not board:
        _write_back(board, array)


@functools.lru_cache(maxsize=16)
def _stepper(
    shape: tuple[int, ...],
    rule: str,
    grid: str | None,
    order: str,
    engine: str,
    threads: int | None,
) -> _zife.Stepper:
    _check_dimensions(len(shape))
    overrides = _zife.Overrides(rule=rule, grid=grid, order=order, engine=engine, threads=threads)
    return _zife.Stepper(shape[-2] or 1, shape[-1] or 1, overrides)


def _step_copy(
    array: NDArray[Any], stepper: _zife.Stepper, advance: Callable[[NDArray[np.uint8]], object]
) -> None:
    """Step what the compiled module does not take as it is, by way of a copy."""
    if not array.flags.writeable:
        raise ValueError("the board is read-only; step a copy")
    if stepper.states() > {"?": 2, "b": 128}.get(array.dtype.char, 256):
        raise ValueError(
            f"the rule has {stepper.states()} states, too many for {array.dtype}; use uint8"
        )
    if array.size:
        cells = _convert.states(array)
        advance(cells)
        array[...] = cells


def _check_dimensions(dimensions: int) -> None:
    if dimensions not in (2, 3):
        raise ValueError(f"a board has 2 dimensions and a stack has 3, but this has {dimensions}")


def _seed_of(seed: int | np.random.Generator | None) -> int:
    if seed is None:
        # Unlike a generator's state, this is not copied into forked workers.
        return int.from_bytes(os.urandom(8), "little")
    if isinstance(seed, (int, np.integer)):
        return int(seed)
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(2**63))
    raise TypeError(f"seed must be an integer or a numpy.random.Generator, not {seed!r}")


def _step_along(
    rounds: int, order: list[tuple[int, int]], rule: str, grid: str | None, cells: NDArray[np.uint8]
) -> None:
    height, width = shape = cells.shape[-2:]
    for row, column in order:
        if not (0 <= row < height and 0 <= column < width):
            raise IndexError(f"the order has ({row}, {column}), off a board of shape {shape}")
    places = [(column - width // 2, row - height // 2) for row, column in order]
    for board in cells.reshape(-1, height, width):
        universe = Universe.from_numpy(board, rule=rule, grid=grid)
        universe.advance(rounds, order=places)
        board[...] = universe.to_numpy()


def _array_of(board: list[Any]) -> NDArray[Any]:
    if not isinstance(board, list):
        raise TypeError(
            f"step changes a NumPy array or a list of lists, not {type(board).__name__}"
        )
    array = _convert.numbers(board or [[]])
    _check_dimensions(array.ndim)
    rows = _rows(board, array.ndim)
    for row in rows:
        if not (
            row.flags.writeable if isinstance(row, np.ndarray) else isinstance(row, MutableSequence)
        ):
            raise TypeError(f"a row is a {type(row).__name__} that cannot change; use lists")
    if array.size and len(set(map(id, rows))) < len(rows):
        raise ValueError("some rows are one list, as [[0] * w] * h makes them; copy each row")
    return array


def _rows(board: Iterable[Any], dimensions: int) -> list[Any]:
    return list(board) if dimensions == 2 else [row for one in board for row in one]


def _write_back(board: Iterable[Any], array: NDArray[Any]) -> None:
    rows = _rows(board, array.ndim)
    for row, cells in zip(rows, _rows(array.tolist(), array.ndim), strict=False):
        row[:] = cells
