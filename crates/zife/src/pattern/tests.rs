//! Every body, held to a plain map of cells.

use std::collections::BTreeMap;

use super::tree::EMPTY;
use super::*;
use crate::splitmix::splitmix;

type Cells = BTreeMap<(i64, i64), u8>;

fn random_bitmap(width: usize, height: usize, planes: usize, seed: u64) -> Bitmap {
    let mut bitmap = Bitmap::new(width, height, planes);
    for index in 0..(width * height).div_ceil(40) as u64 {
        let [x, y, state] = [0, 1, 2].map(|part| splitmix(seed, 3 * index + part) as usize);
        bitmap.set(x % width, y % height, (state % (1 << planes)) as u8);
    }
    bitmap
}

fn cells_of(bitmap: &Bitmap, left: i64, top: i64) -> Cells {
    let places = (0..bitmap.height()).flat_map(|y| (0..bitmap.width()).map(move |x| (x, y)));
    let cells = places.map(|(x, y)| ((left + x as i64, top + y as i64), bitmap.get(x, y)));
    cells.filter(|&(_, state)| state != 0).collect()
}

fn cells_in_blocks(pattern: &Pattern) -> Cells {
    let blocks = pattern.blocks().unwrap();
    let (left, top) = (blocks.origin.0.to_i64().unwrap(), blocks.origin.1.to_i64().unwrap());
    let (mut cells, mut places) = (Cells::new(), Vec::new());
    blocks.for_each(|x, y, words| {
        let mut block = Bitmap::new(64, 64, pattern.planes());
        for (plane, rows) in words.chunks(64).enumerate() {
            block.plane_mut(plane).copy_from_slice(rows);
        }
        cells.extend(cells_of(&block, left + 64 * x, top + 64 * y));
        places.push((y, x));
    });
    assert!(places.is_sorted() && places.len() as u64 <= pattern.block_count());
    cells
}

#[test]
fn every_body_holds_the_same_cells() {
    for (width, height, planes) in [(1, 1, 1), (63, 65, 1), (64, 64, 3), (200, 130, 8), (513, 7, 2)]
    {
        let bitmap = random_bitmap(width, height, planes, 7);
        let cells = cells_of(&bitmap, -70, 5);
        let raster = Pattern::from_raster(bitmap).translated(-70, 5);
        let blocks = Pattern::from_cells(cells.iter().map(|(&(x, y), &state)| (x, y, state)));
        let (tree, (x, y)) = blocks.to_tree();
        let tree = Pattern::from_body(Body::Tree(tree)).translated(x, y);
        let (xs, ys) = (cells.keys().map(|cell| cell.0), cells.keys().map(|cell| cell.1));
        let edges = [xs.clone().min(), ys.clone().min(), xs.max(), ys.max()];
        let bounds = edges[0].map(|_| Bounds::from_edges(edges.map(|edge| edge.unwrap().into())));
        for pattern in [raster, blocks, tree] {
            assert_eq!(pattern.population(), cells.len().into());
            assert_eq!(pattern.bounds(), bounds);
            assert_eq!(pattern.highest_state(), cells.values().copied().max().unwrap_or(0));
            assert_eq!(cells_in_blocks(&pattern), cells);
            for (x, y, width, height) in [(-200, -9, 700, 150), (-67, 6, 50, 3), (1, 9, 65, 70)] {
                let mut inside = cells.clone();
                inside.retain(|at, _| {
                    (x..x + width).contains(&at.0) && (y..y + height).contains(&at.1)
                });
                let window = pattern.window(x, y, width as usize, height as usize);
                assert_eq!(cells_of(&window, x, y), inside);
                assert_eq!(window.population(), inside.len() as u64);
            }
            assert_eq!(pattern.cell(BigInt::from(1) << 200, 0), 0);
        }
    }
}

#[test]
fn any_cell_of_any_body_can_be_set() {
    let raster = Pattern::from_raster(random_bitmap(100, 90, 1, 5));
    let tree = Pattern::from_body(Body::Tree(raster.to_tree().0));
    let far = BigInt::from(1) << 90u32;
    for original in [raster, tree, Pattern::default()] {
        let (mut pattern, mut cells) = (original.clone(), cells_in_blocks(&original));
        for index in 0..200 {
            let [x, y, state] = [0, 1, 2].map(|part| splitmix(index, part) as u16 as i64);
            let (x, y, state) = (x % 300 - 100, y % 300 - 100, (state % 5) as u8);
            pattern.set_cell(x, y, state);
            cells.insert((x, y), state);
        }
        cells.retain(|_, state| *state != 0);
        assert_eq!(cells_in_blocks(&pattern), cells);
        pattern.set_cell(-&far, far.clone(), 200);
        assert_eq!(pattern.cell(-&far, far.clone()), 200);
        pattern.set_cell(-&far, far.clone(), 0);
        assert_eq!(cells_in_blocks(&pattern), cells);
    }
}

#[test]
fn transposing_swaps_coordinates() {
    for (width, height) in [(1, 1), (63, 65), (64, 64), (511, 3), (513, 130)] {
        let bitmap = random_bitmap(width, height, 2, 3);
        let swapped = cells_of(&bitmap, 0, 0).into_iter().map(|((x, y), state)| ((y, x), state));
        assert_eq!(cells_of(&bitmap.transposed(), 0, 0), swapped.collect());
    }
}

#[test]
fn a_deep_tree_needs_no_deep_recursion() {
    let (mut full, mut corner) = (Tree::new(1), Tree::new(1));
    let (mut full_root, mut corner_root) = (full.add_leaf(&[!0]), corner.add_leaf(&[1 << 63]));
    for _ in 3..10_000 {
        full_root = full.add_branch([full_root; 4]);
        corner_root = corner.add_branch([EMPTY, EMPTY, EMPTY, corner_root]);
    }
    let full = Pattern::from_tree(full.with_root(full_root));
    assert_eq!(full.population(), BigUint::from(1u8) << 20_000);
    assert!(full.blocks().is_err());
    let side = BigInt::from(1) << 10_000u32;
    assert_eq!(full.window(&side - 3, -1, 9, 9).population(), 24);
    let corner = Pattern::from_tree(corner.with_root(corner_root)).translated(-&side, -&side);
    assert_eq!(cells_in_blocks(&corner), Cells::from([((-1, -1), 1)]));
}

#[test]
fn a_soup_is_splitmix_output() {
    let soup = Soup { seed: 0, .."soup:70x2".parse().unwrap() };
    let bitmap = soup.window(Rect { x: 0, y: 0, width: 70, height: 2 });
    assert_eq!(bitmap.row(0, 0), [0xe220_a839_7b1d_cdaf, 0x34]);
    assert_eq!(bitmap.row(0, 1)[0], 0x06c4_5d18_8009_454f);
}

#[test]
fn a_soup_has_its_density_and_reads_alike_in_any_window() {
    for density in [0.0, 0.001, 0.05, 0.5, 0.7, 1.0] {
        let soup = Soup { width: 1000, height: 500, density, seed: 9 };
        let whole = soup.window(Rect { x: 0, y: 0, width: 1000, height: 500 });
        let deviation = (500_000.0 * density * (1.0 - density)).sqrt();
        assert!((soup.population() as f64 - 500_000.0 * density).abs() <= 4.0 * deviation);
        assert_eq!((soup.population(), soup.bounds()), (whole.population(), whole.bounds()));
        let part = Rect { x: 77, y: 13, width: 130, height: 9 };
        assert_eq!(soup.window(part), whole.window(part));
    }
}

#[test]
fn soup_texts() {
    assert_eq!("Soup:3X4:30%".parse(), Ok(Soup { width: 3, height: 4, density: 0.3, seed: 1 }));
    assert_eq!("soup:0x4".parse::<Soup>(), Err(SoupError::Size));
    assert_eq!("soup:9999999x9999999".parse::<Soup>(), Err(SoupError::TooLarge));
    assert_eq!("soup:4x4:30".parse::<Soup>(), Err(SoupError::Density("30".into())));
}
