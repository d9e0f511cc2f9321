//! A board in the device's memory.

use wgpu::{BindGroup, Buffer, BufferUsages};

use super::device::{Device, Fault};
use super::layout::{GHOST_STRIPS, Layout};
use super::pipelines::{Chore, Pipelines};
use crate::kernel::Logic;
use crate::pattern::{Bitmap, Rect, band_height};

/// The steps in one submission. The device runs it while the next is recorded.
const BATCH: u64 = 16;
/// The size of `Survey` in `chores.wgsl`.
const SURVEY_BYTES: usize = 24;
const STORAGE: BufferUsages = BufferUsages::STORAGE.union(BufferUsages::COPY_SRC);

/// One copy of the cells: a buffer for each band.
pub(super) type Cells = Vec<Buffer>;

/// How many cells there are of some kind, and where.
pub(super) struct Survey {
    pub(super) count: u64,
    pub(super) bounds: Option<Rect>,
}

/// Its methods share buffers, so those that only read still take it mutably.
pub(super) struct Board {
    device: Device,
    layout: Layout,
    pipelines: Pipelines,
    cells: Cells,
    /// Where the next step writes.
    spare: Cells,
    // These four are as the shaders name them.
    bands: Vec<Buffer>,
    job: Buffer,
    bitmap: Buffer,
    totals: Buffer,
}

impl Board {
    pub(super) fn new(device: Device, layout: Layout, logic: &Logic) -> Result<Self, Fault> {
        device.clone().finish(|| {
            let uniform = || device.buffer(16, BufferUsages::UNIFORM);
            let bands = (0..layout.bands).map(|band| {
                let [above, own, below] = layout.around(band).map(|band| layout.band(band));
                let buffer = uniform();
                write(&device, &buffer, [own.start, own.len(), above.len(), below.len()]);
                buffer
            });
            Self {
                pipelines: Pipelines::new(&device, &layout, logic),
                cells: new_cells(&device, &layout),
                spare: new_cells(&device, &layout),
                bands: bands.collect(),
                job: uniform(),
                bitmap: device.buffer(transfer_rows(&layout) * layout.bitmap_row_bytes(), STORAGE),
                totals: device.buffer(SURVEY_BYTES, STORAGE),
                device,
                layout,
            }
        })
    }

    /// Advances by at least one generation and at most `most`, and returns how many.
    pub(super) fn step(&mut self, most: u64) -> Result<u64, Fault> {
        let generations = most.min(self.layout.tile.generations as u64);
        let steps = most / generations;
        self.device.finish(|| {
            write(&self.device, &self.job, [generations as usize, 0, 0, 0]);
            let turns = [(&self.cells, &self.spare), (&self.spare, &self.cells)]
                .map(|(old, new)| self.bind(old, new));
            for first in (0..steps).step_by(BATCH as usize) {
                self.compute(|pass| {
                    for step in first..steps.min(first + BATCH) {
                        let bands = &turns[step as usize % 2];
                        for (band, buffers) in bands.iter().enumerate() {
                            self.pipelines.step(pass, buffers, self.layout.tiles(band));
                        }
                        self.fill_ghosts(pass, bands);
                    }
                });
            }
        })?;
        if steps % 2 == 1 {
            std::mem::swap(&mut self.cells, &mut self.spare);
        }
        Ok(steps * generations)
    }

    /// Replaces every cell. `window` gives some whole rows of the grid.
    pub(super) fn load(&mut self, window: impl Fn(Rect) -> Bitmap) -> Result<(), Fault> {
        let Self { device, layout, .. } = &*self;
        let bands = device.finish(|| self.bind(&self.spare, &self.cells))?;
        for (band, rect) in self.transfers() {
            let rows = window(rect).with_planes(layout.planes);
            device.finish(|| {
                for plane in 0..layout.planes {
                    let bytes: &[u8] = bytemuck::cast_slice(rows.plane(plane));
                    device.queue.write_buffer(&self.bitmap, (plane * bytes.len()) as u64, bytes);
                }
                self.choose_rows(band, rect);
                let quads = rect.height * layout.strips() * layout.row_quads();
                self.compute(|pass| {
                    self.pipelines.chore(pass, Chore::Interleave, &bands[band], quads)
                });
            })?;
        }
        device.finish(|| self.compute(|pass| self.fill_ghosts(pass, &bands)))
    }

    /// A copy of every cell.
    pub(super) fn unload(&mut self) -> Result<Bitmap, Fault> {
        let Self { device, layout, .. } = &*self;
        let bands = device.finish(|| self.bind(&self.spare, &self.cells))?;
        let mut whole = Bitmap::new(layout.width, layout.height, layout.planes);
        let row_words = whole.row_words();
        for (band, rect) in self.transfers() {
            let bytes = rect.height * layout.bitmap_row_bytes();
            device.finish(|| {
                self.choose_rows(band, rect);
                self.compute(|pass| {
                    self.pipelines.chore(pass, Chore::Deinterleave, &bands[band], bytes / 4);
                });
            })?;
            device.read(&self.bitmap, bytes, |planes| {
                for (to, from) in whole.planes_mut().zip(planes.chunks(bytes / layout.planes)) {
                    let rows = &mut to[rect.y * row_words..][..rect.height * row_words];
                    bytemuck::cast_slice_mut(rows).copy_from_slice(from);
                }
            })?;
        }
        Ok(whole)
    }

    /// Surveys the cells that are not in state 0 or, given another copy, that differ from it.
    pub(super) fn survey(&mut self, other: Option<&Cells>) -> Result<Survey, Fault> {
        let Self { device, layout, .. } = &*self;
        device.finish(|| {
            write(device, &self.job, [other.is_some().into(), 0, 0, 0]);
            device.queue.write_buffer(&self.totals, 0, &[0; SURVEY_BYTES]);
            let bands = self.bind(other.unwrap_or(&self.spare), &self.cells);
            let threads = layout.strips() * layout.band_threads() * layout.tile.words / 4;
            self.compute(|pass| {
                for buffers in &bands {
                    self.pipelines.chore(pass, Chore::Survey, buffers, threads);
                }
            });
        })?;
        let [low, high, left, top, right, bottom]: [u32; 6] =
            device.read(&self.totals, SURVEY_BYTES, bytemuck::pod_read_unaligned)?;
        let count = u64::from(high) << 32 | u64::from(low);
        let [x, y, right, bottom] = [!left, !top, right, bottom].map(|edge| edge as usize);
        let bounds =
            (count > 0).then(|| Rect { x, y, width: right - x + 1, height: bottom - y + 1 });
        Ok(Survey { count, bounds })
    }

    /// Another copy of the cells, on the device.
    pub(super) fn copy(&self) -> Result<Cells, Fault> {
        let copy = self.device.finish(|| new_cells(&self.device, &self.layout))?;
        self.device.finish(|| {
            self.device.submit(|encoder| {
                for (from, to) in self.cells.iter().zip(&copy) {
                    encoder.copy_buffer_to_buffer(from, 0, to, 0, None);
                }
            });
        })?;
        Ok(copy)
    }

    /// Each band's buffers, for a shader that may read `old` and change `cells`.
    fn bind(&self, old: &Cells, cells: &Cells) -> Vec<BindGroup> {
        let Self { pipelines, bands, job, bitmap, totals, .. } = self;
        let bind = |band| {
            let [above, own, below] = self.layout.around(band).map(|band| &old[band]);
            pipelines.bind([&bands[band], job, above, own, below, &cells[band], bitmap, totals])
        };
        (0..bands.len()).map(bind).collect()
    }

    fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass)) {
        self.device.submit(|encoder| record(&mut encoder.begin_compute_pass(&Default::default())));
    }

    fn fill_ghosts(&self, pass: &mut wgpu::ComputePass, bands: &[BindGroup]) {
        if self.layout.wraps {
            for (band, buffers) in bands.iter().enumerate() {
                let quads = GHOST_STRIPS * self.layout.band(band).len() * self.layout.row_quads();
                self.pipelines.chore(pass, Chore::FillGhosts, buffers, quads);
            }
        }
    }

    /// The pieces in which cells come and go, each with its band.
    fn transfers(&self) -> impl Iterator<Item = (usize, Rect)> {
        let (width, most) = (self.layout.width, transfer_rows(&self.layout));
        (0..self.layout.bands).flat_map(move |band| {
            let rows = self.layout.band(band);
            let piece = move |y: usize| Rect { x: 0, y, width, height: most.min(rows.end - y) };
            rows.step_by(most).map(move |y| (band, piece(y)))
        })
    }

    fn choose_rows(&self, band: usize, rows: Rect) {
        write(&self.device, &self.job, [rows.y - self.layout.band(band).start, rows.height, 0, 0]);
    }
}

fn new_cells(device: &Device, layout: &Layout) -> Cells {
    (0..layout.bands).map(|_| device.buffer(layout.band_bytes(), STORAGE)).collect()
}

/// No more than a band's rows, so that they fit a buffer too.
fn transfer_rows(layout: &Layout) -> usize {
    band_height(layout.width, layout.planes).min(layout.band(0).len())
}

fn write(device: &Device, uniform: &Buffer, numbers: [usize; 4]) {
    device.queue.write_buffer(uniform, 0, bytemuck::bytes_of(&numbers.map(|it| it as u32)));
}
