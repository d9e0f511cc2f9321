//! Seeded random rules, grids, orders and boards.

use std::ops::RangeInclusive;

use zife::pattern::Bitmap;
use zife::{Grid, Order, Pattern, Rule};

/// A family of two-state rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Birth and survival counts, over eight, six or four neighbours.
    Counts,
    Isotropic,
    Map,
    /// Larger than Life, in any shape, to range 7.
    Ranged,
}

impl Family {
    pub const NEAREST: [Self; 3] = [Self::Counts, Self::Isotropic, Self::Map];
    pub const ALL: [Self; 4] = [Self::Counts, Self::Isotropic, Self::Map, Self::Ranged];
}

/// A kind of bounded grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Box,
    Torus,
    ShiftedTorus,
    Klein,
    Cross,
    Sphere,
}

impl Surface {
    pub const PLAIN: [Self; 2] = [Self::Box, Self::Torus];
    pub const ALL: [Self; 6] =
        [Self::Box, Self::Torus, Self::ShiftedTorus, Self::Klein, Self::Cross, Self::Sphere];
}

/// A source of random choices, the same on every run.
pub struct Random(fastrand::Rng);

/// One source for each of `count` cases.
pub fn cases(count: u64) -> impl Iterator<Item = Random> {
    (0..count).map(Random::new)
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed).fork())
    }

    pub fn number(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.usize(range)
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.0.f64() < chance
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    /// A rule with two states, Generations or History. It may have B0.
    pub fn rule(&mut self, families: &[Family]) -> Rule {
        self.rule_text(families).parse().unwrap()
    }

    /// A rule with two states. It may have B0.
    pub fn two_state_rule(&mut self, families: &[Family]) -> Rule {
        let family = self.pick(families);
        self.text_with_states(family, 2).parse().unwrap()
    }

    /// A rule that can run on the plane: it has B0 only if it has two states.
    pub fn plane_rule(&mut self, families: &[Family]) -> Rule {
        let mut rules = std::iter::repeat_with(|| self.rule(families));
        rules.find(|rule| rule.states() == 2 || !rule.has_b0()).unwrap()
    }

    /// As [`rule`](Self::rule), in a spelling that the reference reads too.
    pub fn rule_text(&mut self, families: &[Family]) -> String {
        let family = self.pick(families);
        let states = self.pick(&[3, 3, 4, 4, 5, 8, 9, 25, 129, 255, 256]);
        match self.number(0..=5) {
            0..=2 => self.text_with_states(family, 2),
            3..=4 => self.text_with_states(family, states),
            _ => self.text_with_states(family, 2) + "History",
        }
    }

    fn text_with_states(&mut self, family: Family, states: usize) -> String {
        let (suffix, neighbours) = match family {
            Family::Map => return self.map(states),
            Family::Ranged => {
                let range = self.number(2..=7);
                return self.ranged_text(range, states);
            }
            Family::Isotropic => ("", 8),
            Family::Counts => self.pick(&[("", 8), ("", 8), ("", 8), ("H", 6), ("V", 4)]),
        };
        let mut list =
            || (0..=neighbours).map(|count| self.term(family, count)).collect::<String>();
        let (birth, survival) = (list(), list());
        match states {
            2 => format!("B{birth}/S{survival}{suffix}"),
            _ => format!("{survival}/{birth}/{states}{suffix}"),
        }
    }

    fn term(&mut self, family: Family, count: usize) -> String {
        if !self.chance(if count == 0 { 0.25 } else { 0.5 }) {
            return String::new();
        }
        let valid = &"cekainyqjrtwz"[..[0, 2, 6, 10, 13, 10, 6, 2, 0][count]];
        let letters: String =
            valid.chars().filter(|_| family == Family::Isotropic && self.chance(0.5)).collect();
        let minus = if !letters.is_empty() && self.chance(0.5) { "-" } else { "" };
        format!("{count}{minus}{letters}")
    }

    fn map(&mut self, states: usize) -> String {
        let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        let length = self.pick(&[86, 86, 22, 6]);
        let digits: String = (0..length).map(|_| char::from(self.pick(alphabet))).collect();
        if states == 2 { format!("MAP{digits}") } else { format!("MAP{digits}/{states}") }
    }

    /// A Larger than Life rule in any shape, with one or many runs of counts.
    pub fn ranged_text(&mut self, range: usize, states: usize) -> String {
        let (square, diamond) = (4 * range * (range + 1), 2 * range * (range + 1));
        let hexagon = 3 * range * (range + 1);
        let shapes =
            [("M", square), ("N", diamond), ("B", diamond), ("+", 4 * range), ("H", hexagon)];
        // The circle's size has no simple formula, but is at least the hexagon's.
        let (shape, size) =
            if self.chance(1.0 / 6.0) { ("C", hexagon) } else { self.pick(&shapes) };
        let mut list = || {
            let runs = self.pick(&[1, 1, 1, 2, 3, 12]);
            let run = |_| {
                let least = if self.chance(0.1) { 0 } else { self.number(1..=size * 6 / 10) };
                format!("{least}-{}", size.min(least + self.number(0..=size * 2 / 3 / runs)))
            };
            (0..runs).map(run).collect::<Vec<_>>().join(",")
        };
        format!("R{range},C{states},S{},B{},N{shape}", list(), list())
    }

    /// A length up to `longest`, often tiny or beside a power of two.
    pub fn side(&mut self, longest: usize) -> usize {
        let side = match self.number(0..=5) {
            0 => self.number(1..=4),
            1..=2 => (1 << self.number(0..=longest.ilog2() as usize)) + self.number(0..=2) - 1,
            _ => self.number(1..=longest),
        };
        side.clamp(1, longest)
    }

    /// A bounded grid with sides up to `longest`.
    pub fn grid(&mut self, surfaces: &[Surface], longest: usize) -> Grid {
        let (width, height) = (self.side(longest), self.side(longest));
        self.grid_of_size(surfaces, width, height)
    }

    /// A bounded grid of this size, except that a sphere takes the shorter side.
    pub fn grid_of_size(&mut self, surfaces: &[Surface], width: usize, height: usize) -> Grid {
        let (letter, mark) = match self.pick(surfaces) {
            Surface::Box => ('P', String::new()),
            Surface::Torus => ('T', String::new()),
            Surface::ShiftedTorus => ('T', format!("{:+}", self.0.i32(-70..=70))),
            Surface::Klein => ('K', self.pick(&["*", "*+1"]).to_owned()),
            Surface::Cross => ('C', String::new()),
            Surface::Sphere => return format!("S{}", width.min(height)).parse().unwrap(),
        };
        let (first, second) = self.pick(&[(&mark[..], ""), ("", &mark[..])]);
        format!("{letter}{width}{first},{height}{second}").parse().unwrap()
    }

    /// One of the four fixed sweeps.
    pub fn sweep(&mut self) -> Order {
        self.pick(&["zigzag", "zigzag-rows", "columns", "rows"]).parse().unwrap()
    }

    /// `alpha=P`, with round and awkward chances.
    pub fn alpha(&mut self) -> Order {
        let any = self.0.f64();
        Order::Alpha(self.pick(&[0.0, 0.01, 0.5, 0.75, 1.0, any, any, any, any]))
    }

    /// An order of any kind.
    pub fn order(&mut self) -> Order {
        let (sweep, alpha) = (self.sweep(), self.alpha());
        self.pick(&[
            Order::Sync,
            sweep,
            sweep,
            alpha,
            Order::ShuffleOnce,
            Order::Shuffle,
            Order::Uniform,
        ])
    }

    /// Random cells in all the rule's states, with the top left at (0, 0).
    pub fn soup(&mut self, rule: &Rule, width: usize, height: usize) -> Pattern {
        let density = self.pick(&[0.05, 0.3, 0.4, 0.5, 0.5, 0.9]);
        let other_states = self.pick(&[0.0, 0.01, 0.3]);
        let mut cells = Bitmap::new(width, height, rule.planes());
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let any = self.0.u16(..rule.states()) as u8;
            cells.set(
                x,
                y,
                if self.chance(other_states) { any } else { self.chance(density).into() },
            );
        }
        Pattern::from_raster(cells)
    }

    /// A soup that fills a bounded grid.
    pub fn board(&mut self, rule: &Rule, grid: Grid) -> Pattern {
        let ((width, height), (left, top)) = (grid.size().unwrap(), grid.top_left());
        self.soup(rule, width, height).translated(left, top)
    }
}
