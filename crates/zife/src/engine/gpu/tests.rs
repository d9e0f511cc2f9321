//! What needs a hand on the device: small limits, NVIDIA's gates, whole dispatches, and a loss.

use std::ops::ControlFlow;

use zife_reference as reference;

use super::*;
use crate::kernel::Gates;
use crate::pattern::Soup;
use crate::{GpuTile, Grid};

/// An engine with a soup, beside the reference with the same one.
struct Pair {
    gpu: Mutex<Gpu>,
    reference: reference::Board,
    generation: BigUint,
}

impl Pair {
    fn new(device: Device, settings: &Settings) -> Self {
        let grid = settings.grid;
        let ((width, height), (left, top)) = (grid.size().unwrap(), grid.top_left());
        let soup = Pattern::from_raster(Soup { width, height, density: 0.4, seed: 1 });
        let soup = soup.translated(left, top);
        let mut gpu = Gpu::new(&soup, settings);
        gpu.make_board(device, &BigUint::ZERO).unwrap();
        let surface = reference::Grid::parse(&grid.suffix());
        let reference = reference::Board::new(surface, states(&soup, grid));
        Self { gpu: Mutex::new(gpu), reference, generation: BigUint::ZERO }
    }

    fn advance(&mut self, generations: u8) -> Result<(), UniverseError> {
        // Whole dispatches from the start, however slow the adapter.
        lock(&self.gpu).pace = u64::MAX;
        let watch = &mut |_: &BigUint| ControlFlow::Continue(());
        self.gpu.advance(&mut Progress::new(&mut self.generation, generations.into(), watch))?;
        let rule = reference::Rule::parse(&lock(&self.gpu).settings.rule.to_string());
        (0..generations).for_each(|_| self.reference.step(&rule));
        Ok(())
    }

    #[track_caller]
    fn assert_agrees(&self) {
        let population = self.reference.cells.iter().filter(|&&state| state != 0).count();
        assert_eq!(self.gpu.population(), population.into());
        let (pattern, grid) = (self.gpu.pattern(), lock(&self.gpu).settings.grid);
        assert!(states(&pattern, grid) == self.reference.cells, "the cells differ on {grid}");
        assert_eq!(self.gpu.bounds(), pattern.bounds());
    }

    fn is_on_device(&self) -> bool {
        lock(&self.gpu).is_loaded
    }
}

fn small_tiles(grid: Grid) -> Settings {
    let gpu_tile = Some(GpuTile { words: 4, rows: 2, threads: 8, generations: 4 });
    Settings { grid, gpu_tile, ..Settings::default() }
}

fn states(pattern: &Pattern, grid: Grid) -> Vec<u8> {
    let ((width, height), (left, top)) = (grid.size().unwrap(), grid.top_left());
    let window = pattern.window(left, top, width, height);
    (0..width * height).map(|index| window.get(index % width, index / width)).collect()
}

#[test]
fn a_board_is_split_to_fit_small_limits() {
    let mut device = Device::shared().unwrap();
    device.limits.max_storage_buffer_binding_size = 2000;
    device.limits.max_compute_workgroups_per_dimension = 4;
    for grid in [Grid::torus(250, 101), Grid::boxed(250, 101)] {
        let settings = small_tiles(grid);
        assert!(Layout::new(&settings, &device.limits).unwrap().bands >= 3);
        let mut pair = Pair::new(device.clone(), &settings);
        pair.advance(23).unwrap();
        pair.assert_agrees();
        assert!(pair.is_on_device());
    }
}

#[test]
fn the_usual_tiles_with_three_input_gates() {
    let mut device = Device::shared().unwrap();
    device.gates = Gates::ThreeInput;
    // Each is just over one tile each way. Under B1, a wrong cell spreads at the speed of light.
    for (rule, grid) in [
        ("B3/S23", Grid::torus(230, 1000)),
        ("B13/S23/C4", Grid::boxed(230, 490)),
        ("LifeHistory", Grid::boxed(120, 500)),
        ("B13/S23/C20", Grid::torus(120, 120)),
    ] {
        let settings = Settings { rule: rule.parse().unwrap(), grid, ..Settings::default() };
        let mut pair = Pair::new(device.clone(), &settings);
        pair.advance(17).unwrap();
        pair.assert_agrees();
        assert!(pair.is_on_device());
    }
}

#[test]
fn a_lost_device_is_an_error_and_loses_no_cells() {
    let device = Device::open().unwrap();
    let mut pair = Pair::new(device.clone(), &small_tiles(Grid::torus(40, 30)));
    pair.advance(9).unwrap();
    device.device.destroy();
    let error = pair.advance(5).unwrap_err().to_string();
    assert!(error.contains("the device was lost"), "{error}");
    assert_eq!(pair.generation, 9u8.into());
    pair.assert_agrees();
    assert!(!pair.is_on_device());

    pair.advance(5).unwrap();
    pair.assert_agrees();
    assert!(pair.is_on_device());
}
