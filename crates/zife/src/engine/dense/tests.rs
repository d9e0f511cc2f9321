//! Instruction sets that this processor lacks run here through the interpreter.
//!
//! Its own are held to the reference in `tests/dense.rs`.

use super::*;
use crate::engine::Progress;
use crate::pattern::{Bitmap, Soup};
use crate::{BigUint, Grid, Instructions};

fn after_five(pattern: &Pattern, settings: &Settings) -> Bitmap {
    let (mut engine, grid) = (start(pattern, settings).unwrap().unwrap(), settings.grid);
    let (mut generation, mut watch) = (BigUint::ZERO, |_: &_| std::ops::ControlFlow::Continue(()));
    engine.advance(&mut Progress::new(&mut generation, 5u8.into(), &mut watch)).unwrap();
    let ((left, top), (width, height)) = (grid.top_left(), grid.size().unwrap());
    engine.pattern().window(left, top, width, height)
}

#[test]
fn every_instruction_set_agrees_with_the_processors_own() {
    for rule in ["B3/S23", "B1357/S02468", "B2-a3i/S12k4", "B2/S345/C5", "B2/S34H", "LifeHistory"] {
        for order in ["sync", "zigzag", "rows", "alpha=0.6", "shuffle-once"] {
            for grid in [Grid::boxed(70, 530), Grid::torus(131, 37), Grid::torus(5, 70)] {
                let ((left, top), (width, height)) = (grid.top_left(), grid.size().unwrap());
                let soup = Soup { width, height, density: 0.4, seed: 3 };
                let pattern = Pattern::from_raster(soup).translated(left, top);
                let (rule, order) = (rule.parse().unwrap(), order.parse().unwrap());
                let mut settings = Settings { rule, grid, order, ..Settings::default() };
                let expected = after_five(&pattern, &settings);
                for instructions in Instructions::ALL {
                    settings.instructions = instructions;
                    assert!(after_five(&pattern, &settings) == expected, "{settings:?}");
                }
            }
        }
    }
}
