//! How a board is cut up for the device.
//!
//! Columns are cut into *strips*. One plane of a strip's row is a few 32-bit words, with its cells
//! interleaved: bit `b` of word `w` is column `b * words + w`. So a cell's neighbours are the same
//! bit of the next words, and only a row's first and last word need a shift. The lowest and highest
//! bits of every word are *halo*: junk in memory, and filled from the next strips on loading.
//! Words move four at a time, as *quads*.
//!
//! A *tile* is one workgroup's piece of a strip, with halo rows above and below it. Rows are cut
//! into *bands*, each of which fits one buffer.
//!
//! A torus need not be a whole number of strips wide, so it has three *ghost* strips: its last
//! strip filled up from its first, the strip east of that, and the strip west of its first.

use std::ops::Range;

use crate::grid::Surface;
use crate::{GpuTile, Settings};

/// The threads in a workgroup of any shader but the step.
pub(super) const CHORE_THREADS: usize = 64;
pub(super) const GHOST_STRIPS: usize = 3;
const QUAD_BYTES: usize = 16;
/// Keeps every index and thread number within 32 bits.
const LARGEST_BAND: u64 = 1 << 30;
/// Threads are scheduled at least this many at a time on most devices.
const WARP: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) planes: usize,
    pub(super) wraps: bool,
    pub(super) tile: GpuTile,
    pub(super) bands: usize,
}

impl Layout {
    /// Fits a bounded grid to a device's limits, or says why it does not fit.
    pub(super) fn new(settings: &Settings, limits: &wgpu::Limits) -> Result<Self, String> {
        let (width, height) = settings.grid.size().expect("the grid was checked");
        let (planes, wraps) = (settings.rule.planes(), settings.grid.surface == Surface::Torus);
        let tile = settings.gpu_tile.unwrap_or_else(|| usual_tile(planes));
        let mut layout = Self { width, height, planes, wraps, tile, bands: 1 };
        layout.check_tile(limits)?;
        let threads_needed = (height + 2 * layout.halo_rows()).div_ceil(tile.rows);
        layout.tile.threads = tile.threads.min(threads_needed.next_multiple_of(WARP));

        let largest = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        let most_threads = largest.min(LARGEST_BAND) as usize / layout.thread_bytes();
        layout.bands = height.div_ceil(tile.rows).div_ceil(most_threads.max(1));
        // A tile's halo comes from the next band alone, whose last thread may have a single row.
        let least_rows = (height.div_ceil(tile.rows) / layout.bands).saturating_sub(1) * tile.rows;
        if most_threads == 0 || layout.bands > 1 && least_rows < layout.halo_rows() {
            return Err(format!(
                "rows of {width} cells are too long for the device's buffers; use --engine dense"
            ));
        }
        Ok(layout)
    }

    fn check_tile(&self, limits: &wgpu::Limits) -> Result<(), String> {
        let GpuTile { words, rows, threads, generations } = self.tile;
        let most_threads =
            limits.max_compute_workgroup_size_x.min(limits.max_compute_invocations_per_workgroup);
        let most_bytes = limits.max_compute_workgroup_storage_size as usize;
        let fault = if ![4, 8, 16, 32].contains(&words) || !(1..=32).contains(&rows) {
            "4, 8, 16 or 32 words, and 1 to 32 rows".into()
        } else if !(1..=8 * words).contains(&generations) {
            "1 to 8 generations for each word".into()
        } else if threads > most_threads as usize {
            format!("at most {most_threads} threads on this device")
        } else if threads * rows <= 2 * self.halo_rows() {
            "more threads or rows for so many generations".into()
        } else if 2 * threads * self.row_quads() * QUAD_BYTES > most_bytes {
            format!("fewer threads or words to fit in {most_bytes} bytes of workgroup memory")
        } else {
            return Ok(());
        };
        Err(format!("a tile needs {fault}"))
    }

    /// At each end of a word.
    fn halo_bits(&self) -> usize {
        self.tile.generations.div_ceil(self.tile.words)
    }

    /// At each end of a tile. They are whole threads' rows.
    fn halo_rows(&self) -> usize {
        self.tile.generations.next_multiple_of(self.tile.rows)
    }

    /// Without the halo.
    fn tile_rows(&self) -> usize {
        self.tile.threads * self.tile.rows - 2 * self.halo_rows()
    }

    /// Without the ghosts.
    pub(super) fn strips(&self) -> usize {
        self.width.div_ceil((32 - 2 * self.halo_bits()) * self.tile.words)
    }

    /// In one row of one strip, over all planes.
    pub(super) fn row_quads(&self) -> usize {
        self.planes * self.tile.words / 4
    }

    /// The bytes of one thread's rows, across the whole board.
    fn thread_bytes(&self) -> usize {
        let stored_strips = self.strips() + if self.wraps { GHOST_STRIPS } else { 0 };
        stored_strips * self.tile.rows * self.row_quads() * QUAD_BYTES
    }

    /// How many threads, one below another, hold the highest band.
    pub(super) fn band_threads(&self) -> usize {
        self.height.div_ceil(self.tile.rows).div_ceil(self.bands)
    }

    pub(super) fn band_bytes(&self) -> usize {
        self.band_threads() * self.thread_bytes()
    }

    /// A band's rows.
    pub(super) fn band(&self, band: usize) -> Range<usize> {
        let threads = self.height.div_ceil(self.tile.rows);
        let top = |band: usize| (band * threads / self.bands * self.tile.rows).min(self.height);
        top(band)..top(band + 1)
    }

    /// The band above a band, itself, and the one below, as on a torus.
    pub(super) fn around(&self, band: usize) -> [usize; 3] {
        [band + self.bands - 1, band, band + 1].map(|band| band % self.bands)
    }

    pub(super) fn tiles(&self, band: usize) -> usize {
        self.strips() * self.band(band).len().div_ceil(self.tile_rows())
    }

    /// The bytes of one row of a `Bitmap`, over all planes.
    pub(super) fn bitmap_row_bytes(&self) -> usize {
        self.planes * self.width.div_ceil(64) * 8
    }

    /// The start of every shader.
    pub(super) fn wgsl(&self) -> String {
        let constants = [
            ("WIDTH", self.width),
            ("HEIGHT", self.height),
            ("PLANES", self.planes),
            ("WORDS", self.tile.words),
            ("ROWS", self.tile.rows),
            ("THREADS", self.tile.threads),
            ("CHORE_THREADS", CHORE_THREADS),
            ("HALO_BITS", self.halo_bits()),
            ("HALO_ROWS", self.halo_rows()),
            ("TILE_ROWS", self.tile_rows()),
            ("STRIPS", self.strips()),
            ("BANDS", self.bands),
            ("BAND_THREADS", self.band_threads()),
        ];
        let constants = constants.map(|(name, value)| format!("const {name} = {value}u;\n"));
        let (constants, wraps) = (constants.concat(), self.wraps);
        format!("{constants}const WRAPS = {wraps};\n{}", include_str!("layout.wgsl"))
    }
}

/// At most 64 words a thread, half of the registers that it has when 16 warps share an NVIDIA
/// multiprocessor, and at most the 16 KiB of workgroup memory that every device has.
fn usual_tile(planes: usize) -> GpuTile {
    let (words, rows, threads) = match planes {
        1 => (8, 8, 128),
        2 => (8, 4, 128),
        3 | 4 => (4, 4, 128),
        _ => (4, 2, 64),
    };
    GpuTile { words, rows, threads, generations: 2 * words }
}
