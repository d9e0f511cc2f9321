"""Living in a Python process: threads, Ctrl-C, fork, and a notebook."""

import _thread
import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest

import zife

FOR_EVER = 10**15


def soup(side):
    return zife.Universe.soup(side, side).to_numpy()


def interrupted(call):
    """Only a call that has released the GIL lets the timer's thread press Ctrl-C."""
    # A shell's background job starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.1, _thread.interrupt_main)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call()
    finally:
        timer.cancel()


@pytest.mark.parametrize("boards", [(), (600,)])
def test_ctrl_c_leaves_a_board_as_it_was(boards):
    board = np.tile(soup(32), (*boards, 1, 1))
    interrupted(lambda: zife.step(board, FOR_EVER, grid="torus", order="alpha=0.5"))
    assert (board == soup(32)).all()


def test_ctrl_c_leaves_a_universe_whole():
    universe = zife.Universe(soup(64), grid="torus", order="alpha=0.5")
    twin = universe.copy()
    interrupted(lambda: universe.advance(FOR_EVER))
    twin.advance(universe.generation)
    assert universe == twin


@pytest.mark.parametrize(
    "call",
    [
        lambda: zife.census(FOR_EVER),
        lambda: zife.ensemble("soup:64x64", FOR_EVER, order="alpha=0.5"),
        lambda: zife.identify("soup:2048x2048", time_limit=600),
        lambda: zife.Universe(soup(64), grid="torus", order="alpha=0.5").animation(step=FOR_EVER),
    ],
)
def test_ctrl_c_stops_any_long_call(call):
    interrupted(call)


def population_after(generations):
    board = soup(2100)
    zife.step(board, generations, threads=2)
    return np.count_nonzero(board)


def test_threads_step_boards_of_one_size_at_once():
    work = [1, 20, 2, 21] * 2
    with ThreadPoolExecutor(4) as executor:
        assert list(executor.map(population_after, work)) == list(map(population_after, work))


def drawn(_):
    board = soup(32)
    zife.step(board, order="shuffle")
    return board.tobytes()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_has_its_own_threads_and_draws():
    expected, draws = population_after(20), {drawn(0)}
    for _ in range(2):
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(population_after, [20]).get(timeout=60) == expected
            draws.add(pool.apply(drawn, [0]))
    assert len(draws) == 3


def test_the_example_notebook_runs_and_shows_images():
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert any("image/png" in data for data in shown)
    assert any("data:image/gif" in data.get("text/html", "") for data in shown)
