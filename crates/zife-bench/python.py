"""Times the Python package beside NumPy, and checks the answers.

It prints a line for each piece of work that contains its argument: the work, our seconds, the
yardstick's name and seconds, and the ratio to reach, with tabs between.
"""

import subprocess
import sys
import time

import numpy as np

import zife

PATIENCE = 1.5
FIRST_RESULT = """
import time, numpy
board = numpy.zeros((64, 64), numpy.uint8)
board[9, 9:11] = 1
start = time.perf_counter()
import zife
zife.step(board, rule="B2-c3678/S34-k678")
print(time.perf_counter() - start)
assert board.sum() == 4
"""


def numpy_step(board):
    """Life on a torus by separable rolls, with as few passes as we could find."""
    rows = np.roll(board, 1, -2)
    rows += np.roll(board, -1, -2)
    threes = rows + board
    rows += np.roll(threes, 1, -1)
    rows += np.roll(threes, -1, -1)
    rows |= board
    np.equal(rows, 3, out=board.view(bool))


def numpy_steps(board, generations):
    for _ in range(generations):
        numpy_step(board)


def zife_steps(board, generations):
    zife.step(board, generations, grid="torus")


def best(steps, start, generations, calls):
    """The least seconds that a call takes, and the board after `calls` of them."""
    times, began, board = [], time.perf_counter(), start.copy()
    while len(times) < 2 or time.perf_counter() - began < PATIENCE:
        board[...] = start
        before = time.perf_counter()
        for _ in range(calls):
            steps(board, generations)
        times.append((time.perf_counter() - before) / calls)
    return min(times), board


def beside_numpy(shape, generations, calls):
    start = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
    ours, found = best(zife_steps, start, generations, calls)
    theirs, expected = best(numpy_steps, start, generations, calls)
    if not np.array_equal(found, expected):
        sys.exit(f"zife and NumPy differ on {shape} after {generations * calls} generations")
    return ours, "NumPy", theirs


def first_result():
    command = [sys.executable, "-c", FIRST_RESULT]
    return min(float(subprocess.check_output(command)) for _ in range(5))


WORK = {
    "one step of 1024²": (lambda: beside_numpy((1024, 1024), 1, 3), 10),
    "1,000 steps of 1024²": (lambda: beside_numpy((1024, 1024), 1000, 1), 250),
    "one step of 16²": (lambda: (beside_numpy((16, 16), 1, 100)[0], "limit", 2e-6), 1),
    "10,000 boards of 32², 100 steps": (lambda: beside_numpy((10_000, 32, 32), 100, 1), 100),
    "import, and a step under a new rule": (lambda: (first_result(), "limit", 50e-3), 1),
}

# After freeing a large block, glibc reuses memory. Otherwise NumPy would mostly wait for new pages.
np.empty(30 << 20, np.uint8)

for work, (measure, target) in WORK.items():
    if "".join(sys.argv[1:]) in work:
        print(work, *measure(), target, sep="\t", flush=True)
