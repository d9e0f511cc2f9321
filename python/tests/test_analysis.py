"""Identify, census and ensemble, here and on a cluster of worker processes."""

import os
import signal
import zlib
from concurrent.futures import ThreadPoolExecutor

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from dask.distributed import Client

import zife

STUDY = {"runs": 12, "rule": ["life", "highlife"], "order": ["zigzag", "alpha=0.4..0.6:0.2"]}


def test_identify_takes_what_a_universe_does():
    glider = zife.Universe("bo$2bo$3o!")
    [found] = zife.identify(glider)
    assert (found["apgcode"], found["displacement"], glider.generation) == ("xq4_153", (1, 1), 0)
    assert zife.identify([[0, 1, 0]] * 3)[0]["period"] == 2
    assert zife.identify("acorn", generations=10)[0]["kind"] == "unknown"
    table = pd.DataFrame(zife.identify([glider, "block", np.ones((1, 1))]))
    assert list(table["kind"]) == ["spaceship", "still-life", "dies"]


def test_a_census_names_soups_that_hold_its_objects():
    table = pd.DataFrame(zife.census(100, seed="python"))
    assert list(table) == ["apgcode", "count", "name", "samples"]
    rarest = table.iloc[-1]
    objects = zife.identify(rarest["samples"][0])[0]["objects"]
    assert rarest["apgcode"] in [one["apgcode"] for one in objects]


def test_an_ensemble_is_the_mean_of_runs_that_repeat_alone():
    means = pd.DataFrame(zife.ensemble("soup:20x16", 9, **STUDY))
    runs = pd.DataFrame(zife.ensemble("soup:20x16", 9, per_run=True, **STUDY))
    series = pd.DataFrame(zife.ensemble("soup:20x16", 9, every=4, **STUDY))
    assert list(means["order"]) == ["zigzag", "alpha=0.4", "alpha=0.6"] * 2
    densities = runs.groupby(["rule", "order"], sort=False)["density"]
    assert np.allclose(densities.mean(), means["density"])
    assert np.allclose(densities.sem(), means["standard_error"])
    assert np.allclose(series[series["generation"] == 9]["density"], means["density"])
    for run in runs[::7].itertuples():
        alone = zife.Universe.soup(
            20, 16, grid="torus", rule=run.rule, order=run.order, seed=run.seed
        )
        alone.advance(9)
        assert alone.population / 320 == run.density


@pytest.mark.parametrize("options", [{}, {"every": 4}, {"per_run": True}, {"burn_in": 3}])
def test_parts_add_up_to_the_whole(options):
    with ThreadPoolExecutor(2) as executor:
        rows = zife.ensemble("soup:20x16", 9, executor=executor, parts=5, **STUDY, **options)
    assert rows == zife.ensemble("soup:20x16", 9, **STUDY, **options)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: zife.identify("soup:8x8", grid="box", order="shuffle"), "draws anew"),
        (lambda: zife.census(10, rule="B2/S/C3"), "two states"),
        (lambda: zife.census(-1), "0 or more"),
        (lambda: zife.ensemble("glider", 5), "soup"),
        (lambda: zife.ensemble("soup:8x8", 5, grid="plane"), "bounded"),
        (lambda: zife.ensemble("soup:8x8", 5, runs=0), "1 or more"),
        (lambda: zife.ensemble("soup:8x8", 5, runs=10**12), "runs"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(ValueError, match=words):
        call()


WORKER_MEMORY = 550_000_000


@pytest.fixture(scope="module")
def client():
    sizes = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": WORKER_MEMORY}
    with Client(host="127.0.0.1", dashboard_address=None, **sizes) as client:
        yield client


@pytest.mark.parametrize("analysis", ["census", "ensemble"])
def test_a_cluster_gives_the_local_result_though_a_worker_is_killed(client, analysis, tmp_path):
    def run(**options):
        if analysis == "census":
            return zife.census(300, **options)
        return zife.ensemble("soup:32x32", 50, **STUDY, **options)

    def kills_one_worker(work, ends):
        result = work(ends)
        if ends[0] > 0 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    executor = client.get_executor()
    submit = executor.submit
    executor.submit = lambda work, ends: submit(kills_one_worker, work, ends)
    assert run(executor=executor, parts=6) == run()
    assert (tmp_path / "killed").exists()


def test_a_board_larger_than_a_workers_memory(client):
    bands, height, generations = 40, 600, 6
    side = bands * height
    assert side**2 > WORKER_MEMORY

    def soup():
        return zife.Universe.soup(side, side, grid="torus")

    def band(universe, index):
        return universe.to_numpy((-side // 2, index * height - side // 2, side, height))

    def stepped(cells):
        cells = cells.copy()
        zife.step(cells, generations, grid="torus", threads=1)
        return cells

    def checksum(cells):
        return np.array([[zlib.crc32(np.packbits(cells))]])

    chunks = (height,) * bands, (side,)
    board = da.map_blocks(lambda block_id: band(soup(), block_id[0]), chunks=chunks, dtype="u1")
    result = board.map_overlap(stepped, depth=(generations, 0), boundary="periodic")
    checksums = result.map_blocks(checksum, chunks=(1, 1), dtype=int).compute(scheduler=client)

    whole = soup()
    whole.advance(generations)
    assert np.array_equal(checksums, np.vstack([checksum(band(whole, i)) for i in range(bands)]))
