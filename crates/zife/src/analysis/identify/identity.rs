//! What a pattern was found to be.

use std::fmt;

use num_integer::Integer;

use crate::analysis::common_name;

/// What a pattern does in the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back in another place.
    Spaceship,
    /// No cell is left.
    Dies,
    /// It becomes something else that repeats, perhaps with spaceships flying off.
    Settles,
    /// It gains the same cells in every period, as a gun or a puffer does, or has a [`Trend`].
    Grows,
    /// The budget ran out.
    #[default]
    Unknown,
}

/// Growth that the population kept to exactly, but that could not be confirmed on the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    /// It gained the same in every period, as a wickstretcher does.
    Linear,
    /// Its gain rose by the same in every period, as a breeder's does.
    Quadratic,
}

/// What a pattern was found to be. Generations count from the pattern as it was given.
///
/// It prints as a sentence, such as `glider: spaceship, period 4, c/4 diagonal`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// What it does in the end. It decides which other fields are set.
    pub kind: Kind,
    /// The period of the pattern, of what it settles into, or of its growth.
    pub period: Option<u64>,
    /// How far right and down it moves in a period. For growth, how far its source does.
    pub displacement: Option<[i64; 2]>,
    /// For a still life, oscillator or spaceship on the plane, with two states and no B0.
    pub apgcode: Option<String>,
    /// The first generation from which the population is periodic for good.
    pub settles_at: Option<u64>,
    /// The population at that generation.
    pub final_population: Option<u64>,
    /// On a bounded grid, the first generation whose cells come back.
    pub cycle_start: Option<u64>,
    /// The cells gained in each period.
    pub growth: Option<u64>,
    /// Set if it only seems to grow.
    pub trend: Option<Trend>,
    /// What it settles into, as apgcodes and their counts, commonest first.
    pub objects: Vec<(String, u64)>,
    /// How many generations were looked at.
    pub generations: u64,
}

impl Identity {
    /// Its common name, if it has a well-known apgcode.
    pub fn name(&self) -> Option<&'static str> {
        common_name(self.apgcode.as_deref()?)
    }

    /// Its speed and direction, if it moves: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let [x, y] = self.displacement.filter(|&shift| shift != [0, 0])?.map(i64::unsigned_abs);
        let common = x.gcd(&y).gcd(&self.period?);
        let [far, near, period] = [x.max(y), x.min(y), self.period?].map(|number| number / common);
        let cells = if far == 1 { String::new() } else { far.to_string() };
        let over = if period == 1 { String::new() } else { format!("/{period}") };
        Some(match near {
            0 => format!("{cells}c{over} orthogonal"),
            _ if near == far => format!("{cells}c{over} diagonal"),
            _ => format!("({far},{near})c{over} oblique"),
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Dies => "dies",
            Self::Settles => "settles",
            Self::Grows => "grows",
            Self::Unknown => "unknown",
        })
    }
}

impl fmt::Display for Trend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
        })
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (at, population) = (self.settles_at.unwrap_or(0), self.final_population.unwrap_or(0));
        let what = match self.kind {
            Kind::StillLife => "still life".into(),
            Kind::Oscillator | Kind::Spaceship => self.kind.to_string(),
            Kind::Dies => format!("dies at generation {at}"),
            Kind::Settles => format!("settles at generation {at} with {population} cells"),
            Kind::Grows => match (self.trend, self.growth) {
                (None, Some(gain)) => format!("grows by {gain} cells"),
                (Some(_), Some(gain)) => format!("seems to grow by {gain} cells"),
                (_, None) => "seems to grow quadratically".into(),
            },
            Kind::Unknown => format!("unknown after {} generations", self.generations),
        };
        let period = self.period.filter(|_| self.kind != Kind::StillLife);
        let cycle_start = self.cycle_start.filter(|_| self.kind == Kind::Settles);
        let parts = [
            Some(self.name().map(|name| format!("{name}: ")).unwrap_or_default() + &what),
            period.map(|period| format!("period {period}")),
            cycle_start.map(|start| format!("cycle from generation {start}")),
            self.speed(),
        ];
        formatter.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
