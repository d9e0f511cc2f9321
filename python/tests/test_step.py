"""`zife.step` on every kind of board, against plain NumPy and a cell-by-cell loop."""

import numpy as np
import pytest

import zife

INTEGERS = [f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)]


def soup(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 2, shape, np.uint8)


def life(board, generations=1, grid="box", births=(3,)):
    board = np.array(board, np.uint8)
    height, width = board.shape[-2:]
    for _ in range(generations):
        margins = [(0, 0)] * (board.ndim - 2) + [(1, 1), (1, 1)]
        padded = np.pad(board, margins, "wrap" if grid == "torus" else "constant")
        around = [padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3)]
        count = sum(around) - board
        board = np.where(board, np.isin(count, (2, 3)), np.isin(count, births)).astype(np.uint8)
    return board


def life_in_turn(board, cells):
    padded = np.pad(board, 1)
    for row, column in cells:
        alive = padded[row + 1, column + 1]
        count = padded[row : row + 3, column : column + 3].sum() - alive
        padded[row + 1, column + 1] = count == 3 or (alive and count == 2)
    return padded[1:-1, 1:-1]


VIEWS = {
    "C": lambda array: array,
    "Fortran": lambda array: array.T,
    "inner": lambda array: array[1:-2, 3:-1],
    "strided": lambda array: array[::2, ::-3],
}


@pytest.mark.parametrize("dtype", [*INTEGERS, "bool", ">i4", "float64"])
@pytest.mark.parametrize("view", VIEWS)
def test_any_type_and_layout_changes_only_its_own_cells(dtype, view):
    whole = soup(21, 75).astype(dtype)
    expected = whole.copy()
    VIEWS[view](expected)[...] = life(VIEWS[view](whole), 3)
    zife.step(VIEWS[view](whole), 3)
    assert np.array_equal(whole, expected)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (16, 16), (63, 64), (65, 257), (7, 5, 33)])
@pytest.mark.parametrize("grid", ["box", "torus"])
def test_sizes_grids_and_generations(shape, grid):
    for generations in (0, 1, 2, 30, 1, 30):
        board = soup(*shape, seed=generations)
        expected = life(board, generations, grid, births=(3, 6))
        zife.step(board, generations, rule="highlife", grid=grid)
        assert np.array_equal(board, expected)


@pytest.mark.parametrize("shape", [(1, 8, 8), (1100, 9, 12), (3, 200, 300)])
def test_a_stack_is_its_boards(shape):
    for stack in (soup(*shape), np.asfortranarray(soup(*shape)).astype(bool)):
        expected = life(stack, 12, "torus")
        zife.step(stack, 12, grid="torus")
        assert np.array_equal(stack, expected)


@pytest.mark.parametrize("rule", ["B2/S345/C4", "R2,C0,S4-9,B5-7", "B0/S8"])
@pytest.mark.parametrize(("grid", "order"), [("klein", "sync"), ("torus", "zigzag")])
def test_a_stack_under_any_model_is_as_a_universe(rule, grid, order):
    stack = soup(5, 17, 20)
    universes = [zife.Universe(board, rule=rule, grid=grid, order=order) for board in stack]
    zife.step(stack, 3, rule=rule, grid=grid, order=order)
    for board, universe in zip(stack, universes, strict=True):
        universe.advance(3)
        assert np.array_equal(board, universe)


@pytest.mark.parametrize("kind", [int, bool])
@pytest.mark.parametrize("shape", [(6, 7), (2, 6, 7)])
def test_lists_keep_their_rows_and_their_type(kind, shape):
    board = soup(*shape).astype(kind).tolist()
    expected, first = life(board).tolist(), board[0]
    zife.step(board)
    assert board == expected
    assert board[0] is first
    assert np.array(board).dtype == kind


@pytest.mark.parametrize("board", [[], [[]], [[], []], np.zeros((0, 4)), np.zeros((0, 3, 3), int)])
def test_a_board_with_no_cells_stays_so(board):
    shape = np.shape(board)
    zife.step(board)
    assert np.shape(board) == shape


def test_a_rule_may_name_the_grid_and_a_cycle_is_skipped():
    glider = zife.Universe("glider", grid="torus:8x8").to_numpy()
    board = glider.copy()
    zife.step(board, 32 * 10**30, rule="B3/S23:T8,8")
    assert np.array_equal(board, glider)


def test_an_own_order():
    board = soup(6, 9)
    cells = np.random.default_rng(1).integers(0, (6, 9), (80, 2))
    expected = life_in_turn(board, [*cells, *cells])
    zife.step(board, 2, order=cells)
    assert np.array_equal(board, expected)


def test_the_zigzag_goes_down_and_up_the_columns():
    for seed in range(2):
        board = soup(20, 7, seed=seed)
        cells = [(19 - row if x % 2 else row, x) for x in range(7) for row in range(20)]
        expected = life_in_turn(board, cells)
        zife.step(board, order="zigzag")
        assert np.array_equal(board, expected)


@pytest.mark.parametrize("order", ["alpha=0.5", "shuffle-once", "shuffle", "uniform"])
def test_draws_repeat_only_when_asked(order):
    def after(seed):
        board = soup(32, 32)
        zife.step(board, 2, order=order, seed=seed)
        return board.tobytes()

    assert after(None) != after(None)
    assert after(7) != after(8)
    universe = zife.Universe(soup(32, 32), order=order, seed=7)
    universe.advance(2)
    assert after(7) == universe.to_numpy().tobytes()

    one, other = np.random.default_rng(1), np.random.default_rng(1)
    assert after(one) == after(other) != after(other)

    stack = np.stack([soup(32, 32)] * 3)
    zife.step(stack, 2, order=order, seed=7)
    assert len({board.tobytes() for board in stack}) == 3


def read_only(array):
    array.flags.writeable = False
    return array


def ending_in(value, dtype, shape=(5, 70)):
    board = soup(*shape).astype(dtype)
    board.flat[-1] = value
    return board


@pytest.mark.parametrize(
    ("board", "options", "error", "words"),
    [
        (read_only(soup(4, 4)), {}, ValueError, "read-only"),
        (soup(9), {}, ValueError, "2 dimensions"),
        (soup(2, 2, 2, 2), {}, ValueError, "has 4"),
        (ending_in(2, "u1"), {}, ValueError, "row 4, column 69"),
        (ending_in(256, "i8").T, {}, ValueError, "row 69, column 4"),
        (ending_in(-1, "i1"), {}, ValueError, "0 to 1"),
        (ending_in(3, "u1"), {"rule": "B2/S/C3"}, ValueError, "0 to 2"),
        (ending_in(2, "u1", (900, 4, 4)), {}, ValueError, "board 899"),
        (ending_in(0.5, "f8"), {}, ValueError, r"\[4, 69\] is 0.5"),
        (soup(4, 4).astype(bool), {"rule": "B2/S/C3"}, ValueError, "3 states"),
        (soup(4, 4).astype(bool)[::2], {"rule": "B2/S/C3"}, ValueError, "3 states"),
        (soup(4, 4).astype("i1")[::2], {"rule": "B2/S/C200"}, ValueError, "200 states"),
        (soup(4, 4), {"rule": "B9/S"}, ValueError, "9"),
        (soup(4, 4), {"grid": "plane"}, ValueError, "bounded"),
        (soup(4, 4), {"grid": "torus:5x4"}, ValueError, "4 wide"),
        (soup(4, 4), {"order": "spiral"}, ValueError, "zigzag"),
        (soup(4, 4), {"order": [(0, 0), (0, 4)]}, IndexError, r"\(0, 4\)"),
        (soup(4, 4), {"order": [0, 1]}, TypeError, "pairs"),
        (soup(4, 4), {"order": [(0, 0)], "grid": "plane"}, ValueError, "bounded"),
        (soup(4, 4), {"order": "shuffle", "seed": -1}, ValueError, "seed"),
        (soup(4, 4), {"generations": -1}, ValueError, "0 or more"),
        (soup(4, 4), {"generations": 1.5}, TypeError, "whole"),
        (soup(4, 4), {"generations": 1e30}, ValueError, "exact"),
        (soup(4, 4), {"threads": 0}, ValueError, "threads"),
        ([[1, 1, 1], [1, 1]], {}, ValueError, "length"),
        ([[1, 1, 1], (1, 1, 1)], {}, TypeError, "tuple"),
        (((1, 1), (1, 1)), {}, TypeError, "tuple"),
        ([["1", "0"]], {}, TypeError, "numbers"),
        ([[1] * 3] * 3, {}, ValueError, "one list"),
    ],
)
def test_a_refusal_changes_nothing(board, options, error, words):
    def cells():
        return board.tobytes() if isinstance(board, np.ndarray) else repr(board)

    before = cells()
    with pytest.raises(error, match=words):
        zife.step(board, **options)
    assert cells() == before
