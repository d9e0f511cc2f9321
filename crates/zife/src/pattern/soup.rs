//! Random rectangles, made as they are read and never stored.

use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::bitmap::bounds_of;
use super::bits::{self, low_bits};
use super::{Bitmap, Raster, Rect};
use crate::splitmix::{biased_word, splitmix};

const MAX_SIDE: usize = 2_000_000_000;
const MAX_WORDS: u64 = 1 << 34;

/// A rectangle of random cells, the same on every machine and in every release.
///
/// At a density of one half it is SplitMix64's output from state `seed`: a word for 64 cells,
/// row by row, each row padded to whole words, lowest bit leftmost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The chance that a cell is alive.
    pub density: f64,
    /// Which soup of this size and density.
    pub seed: u64,
}

/// Why a text is not a [`Soup`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SoupError {
    /// The size is missing or malformed.
    #[error("a soup is written soup:WxH or soup:WxH:DENSITY, with sides of 1 or more")]
    Size,
    /// The size is past the limit.
    #[error("the soup is too large: the limit is 2^40 cells, and 2,000,000,000 a side")]
    TooLarge,
    /// The density is no chance.
    #[error("'{0}' is not a density: give a number from 0 to 1, or a percentage such as 30%")]
    Density(String),
}

impl Soup {
    #[inline(always)]
    fn word(&self, column: usize, y: usize) -> u64 {
        let index = y as u64 * self.width.div_ceil(64) as u64 + column as u64;
        let random = splitmix(self.seed, index);
        let cells = if self.density == 0.5 { random } else { biased_word(random, self.density) };
        cells & low_bits(self.width.saturating_sub(64 * column))
    }
}

impl Raster for Soup {
    fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    fn planes(&self) -> usize {
        1
    }

    fn window(&self, window: Rect) -> Bitmap {
        let skipped = window.x % 64;
        let mut whole_words = Bitmap::new(skipped + window.width, window.height, 1);
        for y in 0..window.height {
            for (column, word) in whole_words.row_mut(0, y).iter_mut().enumerate() {
                *word = self.word(window.x / 64 + column, window.y + y);
            }
        }
        whole_words.clear_padding();
        match skipped {
            0 => whole_words,
            _ => whole_words.window(Rect { x: skipped, y: 0, ..window }),
        }
    }

    fn population(&self) -> u64 {
        let row = |y| (0..self.width.div_ceil(64)).map(move |column| self.word(column, y));
        (0..self.height).map(|y| bits::count_ones(row(y))).sum()
    }

    fn bounds(&self) -> Option<Rect> {
        bounds_of(self.width.div_ceil(64), self.height, |column, y| self.word(column, y))
    }
}

/// Reads `soup:WxH` or `soup:WxH:DENSITY`. The seed is 1.
impl FromStr for Soup {
    type Err = SoupError;

    fn from_str(text: &str) -> Result<Self, SoupError> {
        let text = text.trim().to_lowercase();
        let rest = text.strip_prefix("soup:").ok_or(SoupError::Size)?;
        let (size, density) = rest.split_once(':').unwrap_or((rest, "0.5"));
        let (width, height) = size.split_once(['x', '×']).unwrap_or((size, size));
        let (width, height) = (parse_side(width)?, parse_side(height)?);
        if width.div_ceil(64) as u64 * height as u64 > MAX_WORDS {
            return Err(SoupError::TooLarge);
        }
        let density = parse_density(density).ok_or_else(|| SoupError::Density(density.into()))?;
        Ok(Self { width, height, density, seed: 1 })
    }
}

fn parse_side(text: &str) -> Result<usize, SoupError> {
    match text.trim().parse::<u128>() {
        Ok(0) | Err(_) => Err(SoupError::Size),
        Ok(side) if side > MAX_SIDE as u128 => Err(SoupError::TooLarge),
        Ok(side) => Ok(side as usize),
    }
}

fn parse_density(text: &str) -> Option<f64> {
    let density = match text.strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().ok()? / 100.0,
        None => text.trim().parse().ok()?,
    };
    (0.0..=1.0).contains(&density).then_some(density)
}

/// The rows of the 16×16 soup that apgsearch makes from a seed and an index, lowest bit leftmost.
pub(crate) fn census_soup(seed: &str, index: u64) -> [u16; 16] {
    let hash = Sha256::new().chain_update(seed).chain_update(itoa::Buffer::new().format(index));
    let bytes = hash.finalize();
    std::array::from_fn(|y| u16::from_be_bytes([bytes[2 * y], bytes[2 * y + 1]]))
}
