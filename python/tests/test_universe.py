"""Making a universe, reading and changing it, and getting it out again."""

import copy
import io
import pickle

import numpy as np
import PIL.Image
import pytest

from zife import Universe

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
CELLS = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]


def test_every_source_gives_the_same_glider(tmp_path):
    path = tmp_path / "glïder.cells"
    path.write_text(".O.\n..O\nOOO\n")
    for universe in [
        Universe(path),
        Universe.load(str(path)),
        Universe("bo$2bo$3o!"),
        Universe.from_text(".O.\n..O\nOOO"),
        Universe(GLIDER, grid="plane"),
        Universe.from_numpy(np.asfortranarray(GLIDER, bool), grid="plane"),
        Universe.from_cells(np.array(CELLS)),
        Universe.from_cells({(x, y, 1) for x, y in CELLS}),
    ]:
        assert universe.to_numpy().tolist() == GLIDER
        assert universe.to_cells().tolist() == CELLS
        assert universe == Universe.from_cells(CELLS)


def test_a_universe_goes_on_under_other_settings():
    glider = Universe("glider")
    glider.advance(9)
    other = Universe(glider, rule="highlife")
    assert (other.rule, other.generation, other.bounds) == ("B36/S23", 9, glider.bounds)
    assert Universe(other, rule="life") == glider


def test_a_soup_depends_on_its_seed():
    soup = Universe.soup(100, 60, 0.25, seed=3, grid="torus")
    assert soup == Universe("soup:100x60:0.25", seed=3, grid="torus")
    assert soup != Universe.soup(100, 60, 0.25, grid="torus")
    assert (soup.grid, soup.to_numpy().shape) == ("torus:100x60", (60, 100))
    assert 1300 < soup.population < 1700


def test_counts_and_places_of_any_size():
    glider, far = Universe(GLIDER, grid="plane", engine="hashlife"), 10**30
    glider.advance(4 * far)
    assert (glider.generation, glider.population) == (4 * far, 5)
    assert glider.bounds == (far, far, 3, 3)
    assert glider[far + 1, far] == 1
    assert glider[far : far + 3, far:].tolist() == GLIDER
    assert pickle.loads(pickle.dumps(glider)) == glider
    with pytest.raises(ValueError, match="too far"):
        glider.to_cells()

    glider[0, 0] = 1
    with pytest.raises(MemoryError, match="window"):
        glider.to_numpy()


def test_indexing_is_by_x_and_y():
    universe = Universe(grid="box:6x4", rule="B2/S/C3")
    assert universe.bounds is None
    universe[-3, 1] = 2
    universe[0:3, -2:1] = GLIDER
    universe[-2, :] = True
    expected = np.array([[0, 1, 0, *row] for row in GLIDER] + [[2, 1, 0, 0, 0, 0]])
    assert np.array_equal(universe[:, :], expected)
    assert np.array_equal(universe[:, 1], expected[3])
    assert np.array_equal(universe.to_numpy((-1, -2, 4, 2)), expected[:2, 2:])
    assert (universe[np.int8(-3), 1], universe[50, 50]) == (2, 0)
    assert universe[2:1, :].shape == (4, 0)
    cells = universe.to_cells(states=True)
    assert Universe.from_cells(cells, grid="box:6x4", rule="B2/S/C3") == universe

    for key, value in [((3, 0), 1), ((0, 0), 3), ((0, 0), -1), ((slice(0, 4), 1), 1)]:
        with pytest.raises(ValueError, match=r"state|outside"):
            universe[key] = value
    assert np.array_equal(universe, expected)


def test_equality_looks_at_every_cell():
    soup = Universe.soup(90, 90)
    soup.advance(50)
    assert soup == Universe.from_cells(soup.to_cells()) == Universe(soup.to_text("mc"))
    assert Universe("o2bo$bo!") != Universe("o2bo$2bo!")
    assert Universe("glider") != Universe("glider", rule="highlife")
    assert soup != "soup"


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rule": "B2/S345/C4", "grid": "klein"},
        {"rule": "B013/S0123", "grid": "box"},
        {"rule": "B013/S0123"},
        {"grid": "torus", "order": "alpha=0.3", "seed": 9, "threads": 1},
    ],
)
@pytest.mark.parametrize(
    "twin", [copy.copy, copy.deepcopy, lambda u: pickle.loads(pickle.dumps(u))]
)
def test_a_twin_has_the_same_future_and_its_own_cells(options, twin):
    universe = Universe.soup(30, 20, **options)
    universe.advance(3)
    other = twin(universe)
    assert (other, other.generation) == (universe, 3)
    other.advance(5)
    assert other != universe
    universe.advance(5)
    assert other == universe


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz", "a.cells", "a.lif", "a.csv", "a"])
def test_a_saved_file_loads(tmp_path, name):
    Universe(GLIDER, grid="box" if name == "a.csv" else "plane").save(tmp_path / name)
    assert Universe(tmp_path / name).to_numpy().tolist() == GLIDER


def test_saving_loses_nothing_silently(tmp_path):
    path = tmp_path / "old.cells"
    with pytest.warns(UserWarning, match="rule"):
        Universe("glider", rule="highlife").save(path)
    old = path.read_bytes()
    with pytest.raises(ValueError, match="state 2"):
        Universe([[2]], rule="B2/S/C3").save(path)
    assert path.read_bytes() == old


def test_pictures_and_animations(tmp_path):
    picture = Universe(GLIDER).picture(cell_size=2, theme="dark")
    pixels = np.array(PIL.Image.open(io.BytesIO(picture.data)).convert("L"))
    assert (pixels[::2, ::2] > 100).tolist() == GLIDER
    assert Universe()._repr_png_().startswith(b"\x89PNG")

    pulsar = Universe("pulsar")
    for name in ("pulsar.gif", "pulsar.apng"):
        pulsar.save(tmp_path / name)
        with PIL.Image.open(tmp_path / name) as image:
            assert image.n_frames == 3
    assert 'src="data:image/gif;base64,R0lG' in pulsar.animation(2, delay=0.1)._repr_html_()
    assert pulsar.generation == 0


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Universe("glidr"), FileNotFoundError, "did you mean 'glider'"),
        (lambda: Universe("x = 3, y = 1\no?o!"), ValueError, ":2:2"),
        (lambda: Universe([[0, 2]]), ValueError, "only states 0 and 1"),
        (lambda: Universe([0, 1]), ValueError, "shape"),
        (lambda: Universe(rules="life"), TypeError, "rules"),
        (lambda: Universe("glider", order="zigzag"), ValueError, "grid=torus"),
        (lambda: Universe.from_cells([(1,)]), ValueError, "x, y"),
        (lambda: Universe.from_cells([(2**63 - 1, -(2**63)), (0, 0)]), ValueError, "far"),
        (lambda: Universe("glider").advance(order=[(0, 0)]), ValueError, "bounded"),
        (lambda: Universe(GLIDER).advance(order=[(2, 0)]), ValueError, "outside"),
        (lambda: Universe("glider")[0], TypeError, "x and y"),
        (lambda: Universe("glider").to_text("doc"), ValueError, "format"),
        (lambda: Universe("glider").save("no/such/folder.rle"), FileNotFoundError, "folder.rle"),
        (lambda: Universe("glider").picture(cell_size=10**6), ValueError, "pixels"),
        (lambda: Universe("glider").picture(size=300), ValueError, "width, height"),
        (lambda: Universe("glider").animation(delay=-1), ValueError, "delay"),
        (
            lambda: Universe.soup(9999, 9999, grid="box", max_memory=1e6).advance(),
            MemoryError,
            "max_memory",
        ),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call()
