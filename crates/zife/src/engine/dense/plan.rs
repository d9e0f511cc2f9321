//! Chooses how to fold a board for stepping, and how to share it among threads.

use super::layout::{Axis, Layout};
use super::step_kernel::Takers;
use crate::Settings;
use crate::grid::Surface;
use crate::kernel::Gates;

/// The most steps in a pass.
const DEPTH: usize = 8;
/// Up to this size a board stays in a core's own cache, and deep passes gain nothing.
const CACHED_BYTES: f64 = 512.0 * 1024.0;
/// The least of a board that is worth a thread.
const BAND_BYTES: f64 = 256.0 * 1024.0;

pub(super) struct Plan {
    pub(super) layout: Layout,
    pub(super) bands: usize,
    /// The most steps in a pass.
    pub(super) depth: usize,
}

impl Plan {
    /// The cheapest of all ways to cut the board into segments.
    pub(super) fn new(settings: &Settings, takers: Takers) -> Self {
        let Settings { rule, grid, instructions, .. } = settings;
        let (width, height) = grid.size().expect("the grid is bounded");
        let (bits, state_planes) = (64 * instructions.lanes(), rule.planes());
        let planes = state_planes + takers.planes();
        let bytes = width as f64 * height as f64 * planes as f64 / 8.0;
        // A twisted grid's margin, like a mask, has to be set before each step.
        let margin = usize::from(!matches!(grid.surface, Surface::Box | Surface::Torus));
        let bands = match (bytes / BAND_BYTES) as usize {
            worth @ 2.. if margin == 0 => worth.min(settings.thread_limit()),
            _ => 1,
        };
        let is_shallow =
            margin > 0 || takers == Takers::Masked || bands == 1 && bytes <= CACHED_BYTES;

        let candidate = |transposed: bool, segments: usize, unit: usize| {
            let (along, across) = if transposed { (height, width) } else { (width, height) };
            let along = Axis::new(along, margin, segments, unit);
            let across = Axis::new(across, margin, bits / along.segments, 2);
            let (along, instructions) = (Axis { pitch: across.segments, ..along }, *instructions);
            let layout = Layout { instructions, along, across, transposed, state_planes, planes };
            let depth = if is_shallow { 1 } else { DEPTH.min(across.length) };
            Self { layout, bands: bands.min(across.length / (2 * depth)).max(1), depth }
        };
        let kinds = [(false, width, 1), (true, height, 1), (false, width.div_ceil(64), 64)];
        // A mask is drawn in whole rows.
        let kinds = kinds.into_iter().filter(|kind| !kind.0 || takers != Takers::Masked);
        let plans = kinds.flat_map(|(transposed, most, unit)| {
            (1..=most.min(bits)).map(move |segments| candidate(transposed, segments, unit))
        });
        let plans = plans.map(|plan| (plan.cost(takers), plan));
        plans.min_by(|one, other| one.0.total_cmp(&other.0)).expect("a side is at least 1").1
    }

    /// The work of a step, in vectors.
    fn cost(&self, takers: Takers) -> f64 {
        let Layout { along, across, instructions, .. } = &self.layout;
        // Ghost lines are filled, and in a deep pass also stepped. A line's ends cost a little.
        let lines = across.length as f64 + (self.bands * self.depth) as f64 - 0.3;
        let stepping = lines * (along.length as f64 + 2.0);
        // Long lines push one another out of the cache, which matters more with faster logic.
        let short_line = if instructions.gates() == Gates::ThreeInput { 2300.0 } else { 4400.0 };
        let misses = 1.0 + 0.06 * (self.layout.line_bytes() as f64 / short_line).log2().max(0.0);
        // Folding goes by whole words, fastest if segments start on them. A mask needs it each step.
        let (x_axis, y_axis) = self.layout.axes();
        let words = x_axis.length.div_ceil(64) as f64 * if x_axis.is_aligned() { 1.0 } else { 1.5 };
        let folds = if takers == Takers::Masked { 1.0 } else { 0.002 };
        stepping * misses + folds * 200.0 * words * y_axis.length as f64
    }
}
