"""From what a caller passes to what the compiled module takes, with plain errors."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray


def count(value: SupportsIndex | float, name: str) -> int:
    """A whole number from 0 up, which may be written as a float such as 1e6."""
    if isinstance(value, float) and value.is_integer():
        if abs(value) > 2**53:
            raise ValueError(f"{name}={value} is not exact as a float; write it as in 10**30")
        value = int(value)
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if (number := operator.index(value)) < 0:
        raise ValueError(f"{name} must be 0 or more, not {number}")
    return number


def numbers(cells: ArrayLike) -> NDArray[Any]:
    """Nested lists or any array as an array of bools, integers or floats."""
    try:
        array = np.asarray(cells)
    except ValueError:
        raise ValueError("the rows differ in length; a board must be a rectangle") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"cells must be bools or small whole numbers, not of type {array.dtype}")
    return array


def states(cells: ArrayLike) -> NDArray[np.uint8]:
    """Cells as a new array of bytes in C's order."""
    array = numbers(cells)
    with np.errstate(invalid="ignore"):
        result = array.astype(np.uint8, order="C")
    if array.dtype not in (np.bool_, np.uint8) and (wrong := result != array).any():
        place = np.argwhere(wrong)[0].tolist()
        raise ValueError(f"the cell at {place} is {array[tuple(place)]}, which is not a state")
    return result


def places(cells: Iterable[Iterable[Any]], form: str) -> list[tuple[int, int]]:
    """Pairs of whole numbers. An error says that each must be `form`."""
    try:
        return [(operator.index(first), operator.index(second)) for first, second in cells]
    except (TypeError, ValueError):
        raise TypeError(f"an order is a name, or a list of {form} pairs of integers") from None
