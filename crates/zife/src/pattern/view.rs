//! Any pattern as a stream of 64×64 blocks, or as a tree.

use std::convert::Infallible;
use std::sync::Arc;

use num_bigint::BigInt;

use super::expand::SMALL_LEVEL;
use super::intern::Interner;
use super::{Body, Pattern, Raster, Rect, Tree};

/// How much of a raster is read at a time.
const BAND_BYTES: usize = 16 << 20;

/// A pattern's blocks, laid out as in [`Blocks`](super::Blocks).
pub(crate) struct BlockView<'a> {
    body: &'a Body,
    /// The top left cell of block (0, 0).
    pub(crate) origin: (BigInt, BigInt),
    /// The same cell, in the body's own coordinates.
    corner: (BigInt, BigInt),
}

/// The pattern spans more cells than block coordinates can count.
#[derive(Debug, thiserror::Error)]
#[error("the pattern is more than 2^60 cells across")]
pub(crate) struct TooWide;

impl Pattern {
    /// The pattern as 64×64 blocks.
    pub(crate) fn blocks(&self) -> Result<BlockView<'_>, TooWide> {
        let mut corner = (BigInt::ZERO, BigInt::ZERO);
        if let Body::Tree(tree) = &self.body
            && let Some(bounds) = tree.bounds()
        {
            if bounds.width.max(bounds.height) > (1u64 << (SMALL_LEVEL - 1)).into() {
                return Err(TooWide);
            }
            corner = (bounds.x >> 6 << 6, bounds.y >> 6 << 6);
        }
        let origin = (&self.x + &corner.0, &self.y + &corner.1);
        Ok(BlockView { body: &self.body, origin, corner })
    }

    /// At least the number of non-empty blocks, or `u64::MAX`. A small tree can hold any number.
    pub(crate) fn block_count(&self) -> u64 {
        match &self.body {
            Body::Blocks(blocks) => blocks.len() as u64,
            Body::Tree(tree) => tree.block_count(),
            Body::Raster(raster) => {
                let (width, height) = raster.size();
                width.div_ceil(64) as u64 * height.div_ceil(64) as u64
            }
        }
    }

    /// The pattern as a tree, and the top left cell of its root.
    pub(super) fn to_tree(&self) -> (Arc<Tree>, (BigInt, BigInt)) {
        self.to_tree_with_margin(|_, _| 0)
    }

    /// As [`Self::to_tree`]. If a tree has to be built, `margin` says how many empty blocks to leave
    /// before the first along each axis, from that block's place and the longer side in blocks.
    pub(super) fn to_tree_with_margin(
        &self,
        margin: impl Fn(BigInt, u64) -> i64,
    ) -> (Arc<Tree>, (BigInt, BigInt)) {
        let Ok(tree) = self.try_to_tree(margin, |_| Ok::<(), Infallible>(()));
        tree
    }

    /// As [`Self::to_tree_with_margin`]. `watch` is told the blocks done, and an error stops it.
    pub(crate) fn try_to_tree<E>(
        &self,
        margin: impl Fn(BigInt, u64) -> i64,
        mut watch: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(Arc<Tree>, (BigInt, BigInt)), E> {
        if let Body::Tree(tree) = &self.body {
            return Ok((Arc::clone(tree), (self.x.clone(), self.y.clone())));
        }
        let blocks = self.blocks().expect("only a tree can be too wide");
        let mut interner = Interner::new(self.planes());
        let mut nodes = Vec::new();
        blocks.try_for_each(|x, y, words| {
            nodes.push((x, y, interner.block(words)));
            watch(nodes.len() as u64)
        })?;
        let left = nodes.iter().map(|&(x, _, _)| x).min().unwrap_or(0);
        let top = nodes.iter().map(|&(_, y, _)| y).min().unwrap_or(0);
        let side = nodes.iter().map(|&(x, y, _)| x.abs_diff(left).max(y.abs_diff(top))).max();
        let [left, top] = [(left, &self.x), (top, &self.y)]
            .map(|(first, origin)| first - margin((origin >> 6) + first, side.unwrap_or(0) + 1));
        let nodes = nodes.into_iter().map(|(x, y, id)| (x.abs_diff(left), y.abs_diff(top), id));
        let root = interner.join(nodes.collect());
        Ok((
            Arc::new(interner.finish(root)),
            (&self.x + BigInt::from(left) * 64, &self.y + BigInt::from(top) * 64),
        ))
    }
}

impl BlockView<'_> {
    /// Visits the coordinates and words of each non-empty block, row by row.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(i64, i64, &[u64])) {
        let Ok(()) = self.try_for_each(|x, y, words| {
            visit(x, y, words);
            Ok::<(), Infallible>(())
        });
    }

    /// As [`Self::for_each`], but stops at the first error.
    pub(crate) fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(i64, i64, &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut visit = |x, y, words: &[u64]| match words.iter().any(|&word| word != 0) {
            true => visit(x, y, words),
            false => Ok(()),
        };
        match self.body {
            Body::Blocks(blocks) => {
                let mut blocks: Vec<_> = blocks.iter().collect();
                blocks.sort_unstable_by_key(|&(x, y, _)| (y, x));
                blocks.into_iter().try_for_each(|(x, y, words)| visit(x, y, words))
            }
            Body::Tree(tree) => tree.visit_blocks(&self.corner.0, &self.corner.1, &mut visit),
            Body::Raster(raster) => visit_raster(raster.as_ref(), &mut visit),
        }
    }
}

/// The rows in a band that is worth one call for a window: a multiple of 64 where that fits.
pub(crate) fn band_height(width: usize, planes: usize) -> usize {
    let rows = BAND_BYTES / (width.div_ceil(64).max(1) * 8 * planes);
    if rows < 64 { rows.max(1) } else { rows / 64 * 64 }
}

fn visit_raster<E>(
    raster: &dyn Raster,
    visit: &mut impl FnMut(i64, i64, &[u64]) -> Result<(), E>,
) -> Result<(), E> {
    let ((width, height), planes) = (raster.size(), raster.planes());
    let band_height = band_height(width, planes).max(64);
    let mut words = vec![0; 64 * planes];
    for top in (0..height).step_by(band_height) {
        let band =
            raster.window(Rect { x: 0, y: top, width, height: band_height.min(height - top) });
        for y in (0..band.height()).step_by(64) {
            for column in 0..band.row_words() {
                words.fill(0);
                for (plane, rows) in words.chunks_exact_mut(64).enumerate() {
                    let cells = band.plane(plane)[y * band.row_words() + column..].iter();
                    let cells = cells.step_by(band.row_words());
                    rows.iter_mut().zip(cells).for_each(|(row, cells)| *row = *cells);
                }
                visit(column as i64, ((top + y) / 64) as i64, &words)?;
            }
        }
    }
    Ok(())
}
