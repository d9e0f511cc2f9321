//! One universe from another: a new rule, grid, order or pattern, with the rest kept.

use anyhow::{Result, ensure};
use num_traits::ToPrimitive;
use zife::pattern::Soup;
use zife::{
    BigInt, BigUint, Grid, GridChoice, Order, Pattern, Rule, RuleAndGrid, Settings, Universe,
};

/// The side of a soup where no grid suggests one.
const USUAL_SOUP: usize = 128;
const LARGEST_SOUP: usize = 16_384;
/// The room around a pattern, in a grid that is made for it.
const MARGIN: u64 = 6;

pub fn with_rule(old: &Universe, text: &str) -> Result<Universe> {
    let RuleAndGrid { rule, grid } = text.parse()?;
    let grid = grid.unwrap_or(old.settings().grid);
    placed(old.pattern(), Settings { rule, grid, ..old.settings().clone() })
}

/// A grid without a size keeps the old one's, or else makes room for the pattern.
pub fn with_grid(old: &Universe, text: &str) -> Result<Universe> {
    let choice: GridChoice = text.parse()?;
    let roomy = |side: BigUint| side.to_u64().unwrap_or(u64::MAX).saturating_add(2 * MARGIN);
    let (width, height) = match (old.settings().grid.size(), old.bounds()) {
        (Some((width, height)), _) => (width as u64, height as u64),
        (None, Some(cells)) => (roomy(cells.width), roomy(cells.height)),
        (None, None) => (4 * MARGIN, 4 * MARGIN),
    };
    let square = width.max(height);
    let grid = choice.resolve(width, height).or_else(|_| choice.resolve(square, square))?;
    placed(old.pattern(), Settings { grid, ..old.settings().clone() })
}

/// An order that needs an end to the grid brings a box with it.
pub fn with_order(old: &Universe, text: &str) -> Result<Universe> {
    let order: Order = text.parse()?;
    if order != Order::Sync && old.settings().grid == Grid::PLANE {
        return with_order(&with_grid(old, "box")?, text);
    }
    placed(old.pattern(), Settings { order, ..old.settings().clone() })
}

/// The old cells and generation, with the other settings of `model`.
pub fn with_settings_of(old: &Universe, model: &Universe) -> Result<Universe> {
    let generation = old.generation().clone();
    placed(old.pattern(), Settings { generation, ..model.settings().clone() })
}

/// A pattern of Life. It keeps the grid and the order only if it fits.
pub fn with_classic(old: &Universe, pattern: Pattern) -> Result<Universe> {
    let settings = Settings { rule: Rule::life(), ..anew(old) };
    let on_plane = Settings { grid: Grid::PLANE, order: Order::Sync, ..settings.clone() };
    placed(centred(pattern.clone()), settings).or_else(|_| placed(pattern, on_plane))
}

/// A soup of some side, cut to the grid, or one that fills the grid.
pub fn with_soup(old: &Universe, side: Option<u16>) -> Result<Universe> {
    let grid = old.settings().grid;
    let [width, height] = [grid.width(), grid.height()].map(|room| {
        let wanted = side.map(usize::from).or(room).unwrap_or(USUAL_SOUP);
        wanted.clamp(1, room.unwrap_or(usize::MAX))
    });
    ensure!(width.max(height) <= LARGEST_SOUP, "a soup's side is at most {LARGEST_SOUP} here");
    let soup = Soup { width, height, density: 0.5, seed: getrandom::u64()? };
    let [left, top] = [width, height].map(|side| -BigInt::from(side / 2));
    placed(Pattern::from_raster(soup).translated(left, top), anew(old))
}

pub fn emptied(old: &Universe) -> Result<Universe> {
    placed(Pattern::default(), anew(old))
}

fn anew(old: &Universe) -> Settings {
    Settings { generation: BigUint::ZERO, ..old.settings().clone() }
}

/// The pattern where it is, or at the centre if it is off the grid there.
fn placed(pattern: Pattern, settings: Settings) -> Result<Universe> {
    let in_place = Universe::new(pattern.clone(), settings.clone());
    Ok(in_place.or_else(|_| Universe::new(centred(pattern), settings))?)
}

fn centred(pattern: Pattern) -> Pattern {
    let Some(cells) = pattern.bounds() else { return pattern };
    let to_centre = |first: BigInt, length: BigUint| -first - BigInt::from(length / 2u8);
    pattern.translated(to_centre(cells.x, cells.width), to_centre(cells.y, cells.height))
}
