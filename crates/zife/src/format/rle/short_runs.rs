//! The quick way through the short runs that make up nearly all of a large RLE file.
//!
//! Vector code gives each byte of the text a state and a length, which is 0 for a digit or a line
//! end. Each byte then stores eight cells of its state into a strip that has a byte a cell, and
//! moves on by its length. The next store mends what reached too far. So there is no branch on the
//! kind of byte, which nothing could predict.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

use crate::format::canvas::{Canvas, Refusal};
use crate::format::text::EACH_BYTE;

const LANES: usize = 32;

/// The cells that are gathered before they go to the canvas.
const BATCH: usize = 2048;

/// Room for a batch and for one more vector of runs, each under 100 cells.
const STRIP: usize = (BATCH + 100 * LANES).next_power_of_two();

/// A strip of cells, all in state 0 between calls.
pub(super) struct ShortRuns {
    strip: [u8; STRIP + 8],
    level: Level,
}

impl ShortRuns {
    pub(super) fn new() -> Self {
        Self { strip: [0; STRIP + 8], level: Level::new() }
    }

    /// Adds some short runs from `start`, where a run starts, and returns where the next one does.
    pub(super) fn read(
        &mut self,
        text: &[u8],
        start: usize,
        canvas: &mut Canvas,
    ) -> Result<usize, Refusal> {
        dispatch!(self.level, simd => {
            let (end, length) = fill(simd, text, start, &mut self.strip);
            let words = self.strip[..length.next_multiple_of(64)].as_chunks_mut().0;
            for (index, states) in words.iter_mut().enumerate() {
                let any = bytemuck::cast::<_, [u64; 8]>(*states).iter().fold(0, |any, w| any | w);
                let count = 64.min(length - 64 * index);
                if any & !EACH_BYTE == 0 {
                    canvas.words([plane_of(simd, states, 0)], count)?;
                } else {
                    let mut planes = [0; 5];
                    for (plane, word) in planes.iter_mut().enumerate() {
                        *word = plane_of(simd, states, plane);
                    }
                    canvas.words(planes, count)?;
                }
                *states = [0; 64];
            }
            // A count with no letter yet is left for the caller.
            let digits = text[start..end].iter().rev().take_while(|byte| byte.is_ascii_digit());
            Ok(end - digits.count())
        })
    }
}

/// Puts runs in the strip, and returns the place reached in the text and in the strip.
#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    text: &[u8],
    mut at: usize,
    strip: &mut [u8; STRIP + 8],
) -> (usize, usize) {
    let mut x = 0;
    while let Some(window) = text.get(at.wrapping_sub(2)..at + LANES)
        && x < BATCH
    {
        let (states, lengths, short) = classify(simd, window);
        let mut store = |lane: usize| {
            let cells = EACH_BYTE * u64::from(states[lane]);
            strip[x % STRIP..][..8].copy_from_slice(&cells.to_le_bytes());
            x += usize::from(lengths[lane]);
        };
        at += short;
        if short < LANES {
            (0..short).for_each(store);
            break;
        }
        (0..LANES).for_each(&mut store);
    }
    strip[x..][..8].fill(0);
    (at, x)
}

/// The state and length of each byte after the first two, and how many lead as short runs.
#[inline(always)]
fn classify<S: Simd>(simd: S, window: &[u8]) -> ([u8; LANES], [u8; LANES], usize) {
    let bytes = |start: usize| u8x32::from_slice(simd, &window[start..][..LANES]);
    let (zero, one) = (u8x32::splat(simd, 0), u8x32::splat(simd, 1));
    let (tens, units, byte) = (bytes(0) - b'0', bytes(1) - b'0', bytes(2));
    let has_units = units.simd_lt(10);
    let has_tens = has_units & tens.simd_lt(10);
    let count = has_units.select(units + has_tens.select(tens * 10, zero), one);

    let is_capital = (byte - b'A').simd_lt(24);
    let state = is_capital.select(byte - (b'A' - 1), byte.simd_eq(b'o').select(one, zero));
    let is_gap = (byte.simd_eq(b'b') | byte.simd_eq(b'.')) & !count.simd_eq(0);
    let is_run = is_gap | (!state.simd_eq(0) & (count - 1).simd_lt(8));
    let is_digit = (byte - b'0').simd_lt(10) & !has_tens;
    let is_line_end = (byte.simd_eq(b'\n') | byte.simd_eq(b'\r')) & !has_units;
    let short = (is_run | is_digit | is_line_end).to_bitmask().trailing_ones();
    (state.into(), is_run.select(count, zero).into(), short as usize)
}

/// One bit of each of 64 states.
#[inline(always)]
fn plane_of<S: Simd>(simd: S, states: &[u8; 64], plane: usize) -> u64 {
    let (low, high) =
        (u8x32::from_slice(simd, &states[..32]), u8x32::from_slice(simd, &states[32..]));
    let bit = 1u8 << plane;
    (low & bit).simd_eq(bit).to_bitmask() | (high & bit).simd_eq(bit).to_bitmask() << 32
}
