"""Answers as plain data, computed here or by any executor."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _convert, _zife
from ._universe import Options, Universe

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack

Row: TypeAlias = dict[str, Any]
Source: TypeAlias = "Universe | str | os.PathLike[str] | NDArray[Any]"
Part = TypeVar("Part")

MEANS = ("density", "standard_error", "activity")

# An executor does not tell its size. These keep a few hundred workers busy, in parts that are
# worth sending.
MOST_PARTS = 1000
SOUPS_IN_A_PART = 5000
UPDATES_IN_A_PART = 10**10


def identify(
    source: Source | Sequence[Any],
    *,
    generations: float | None = None,
    time_limit: float | None = None,
    **options: Unpack[Options],
) -> list[Row]:
    """Find out what patterns do in the end: a row for each, whose "kind" says which fields are set.

    Args:
        source: A universe, which stays as it is, or what `Universe` takes along with `options`.
            Or a list of universes, names, paths and arrays.
        generations: The kind is "unknown" after this many generations: by default a million, or
            fewer for a large pattern.
        time_limit: It is also "unknown" after this many seconds.
    """
    budget = None if generations is None else _small_count(generations, "generations"), time_limit

    def row(one: Any) -> Row:
        if isinstance(one, Universe) and options:
            raise TypeError(f"a Universe has its own {', '.join(options)}")
        universe = one if isinstance(one, Universe) else Universe(one, **options)
        label = os.fspath(one) if isinstance(one, (str, os.PathLike)) else universe.name
        return {"input": label, **_zife.identify(universe._core, *budget)}

    def is_source(item: Any) -> bool:
        return isinstance(item, (Universe, str, os.PathLike)) or np.ndim(item) == 2

    if isinstance(source, (list, tuple)) and all(map(is_source, source)):
        return [row(one) for one in source]
    return [row(source)]


def census(
    soups: float,
    *,
    seed: str | int = "1",
    rule: str = "B3/S23",
    threads: int | None = None,
    executor: Executor | None = None,
    parts: int | None = None,
) -> list[Row]:
    """Count what 16x16 soups leave behind: rows of apgcode, count, name and samples, commonest first.

    Args:
        soups: How many.
        seed: Any text. It gives the soups that it does in apgsearch.
        rule: Any rule of two states without B0.
        threads: The most threads for a part. Every core by default, or one under an executor.
        executor: Who runs the parts. It never changes the result.
        parts: How many tasks to give the executor. By default that follows the amount of work.
    """
    soups = _small_count(soups, "soups")
    options = Options(rule=rule, threads=1 if executor and threads is None else threads)
    work = functools.partial(_census_part, options, str(seed))
    counted = _in_parts(work, soups, executor, parts or min(soups // SOUPS_IN_A_PART, MOST_PARTS))
    return _zife.join_census(_zife.Overrides(**options), str(seed), counted)


def _census_part(options: Options, seed: str, soups: tuple[int, int]) -> object:
    return _zife.census(_zife.Overrides(**options), seed, soups)


def ensemble(
    soup: str,
    generations: float = 1000,
    *,
    runs: int = 32,
    rule: str | Iterable[str] = "B3/S23",
    grid: str | None = None,
    order: str | Iterable[str] = "sync",
    seed: int = 1,
    burn_in: int | None = None,
    per_run: bool = False,
    every: int | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    parts: int | None = None,
) -> list[Row]:
    """Run many soups under each rule and order: a row for each, of means over the runs.

    "density" is the share of cells not in state 0 at the end, with its "standard_error", and
    "activity" is the share of cells that the last step changed.

    Args:
        soup: "soup:WxH" or "soup:WxH:DENSITY".
        generations: The length of each run.
        runs: How many for each rule and order.
        rule: One rule or several.
        grid: By default the rule's suffix, else a torus. Without a size it has the soup's.
        order: One order or several. "alpha=0.8..1:0.05" stands for five.
        seed: What the runs' own seeds are made from.
        burn_in: Average over all generations after this one, in place of taking the last.
        per_run: Give a row for each run, with the seed that repeats it in a `Universe`.
        every: Give a row for the start, each multiple of this many generations, and the end.
        threads: As for `census`, and so are `executor` and `parts`.
    """
    runs, generations = _small_count(runs, "runs"), _small_count(generations, "generations")
    burn_in = None if burn_in is None else _small_count(burn_in, "burn_in")
    every = None if every is None else _small_count(every, "every")
    if 0 in (runs, generations, every):
        raise ValueError("runs, generations and every must be 1 or more")
    if every and (per_run or burn_in is not None):
        raise ValueError("a time series (every) has no per_run or burn_in")
    orders = [one for text in _several(order) for one in _zife.orders(text)]
    threads = 1 if executor and threads is None else threads
    models = [
        Options(
            rule=rule,
            grid=grid or (None if ":" in rule else "torus"),
            order=order,
            seed=seed,
            threads=threads,
        )
        for rule, order in itertools.product(_several(rule), orders)
    ]
    cells = _zife.cells_in(soup)
    work = functools.partial(_ensemble_part, soup, models, generations, burn_in, every)
    worth = runs * generations * cells * len(models) // UPDATES_IN_A_PART
    measured = _in_parts(work, runs, executor, parts or min(worth, MOST_PARTS))

    rows: list[Row] = []
    for index, model in enumerate(models):
        means, each, series = _zife.join_ensemble([part[index] for part in measured])
        tables: tuple[Sequence[str], Iterable[Iterable[Any]]]
        if per_run:
            tables = ("run", "seed", "density", "activity"), each
        elif every:
            tables = ("generation", *MEANS), [(generation, *it) for generation, it in series]
        else:
            tables = MEANS, [means]
        names = {"rule": Universe(rule=model["rule"], grid="box:1x1").rule, "order": model["order"]}
        rows += [names | dict(zip(tables[0], row, strict=True)) for row in tables[1]]
    return rows


def _ensemble_part(
    soup: str,
    models: list[Options],
    generations: int,
    burn_in: int | None,
    every: int | None,
    runs: tuple[int, int],
) -> list[object]:
    overrides = [_zife.Overrides(**model) for model in models]
    return _zife.ensemble(soup, overrides, runs, generations, burn_in, every)


def _in_parts(
    work: Callable[[tuple[int, int]], Part], count: int, executor: Executor | None, parts: int
) -> list[Part]:
    """Do `work` on ranges that together run from 0 to `count`."""
    if executor is None:
        return [work((0, count))]
    # A mistake is raised here and at once, not by every worker.
    work((0, 0))
    parts = max(min(parts, count), 1)
    cuts = [count * part // parts for part in range(parts + 1)]
    futures = [executor.submit(work, ends) for ends in itertools.pairwise(cuts)]
    try:
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()


def _several(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _small_count(value: float, name: str) -> int:
    if (number := _convert.count(value, name)) >= 2**63:
        raise ValueError(f"{name} must be under 2**63")
    return number
