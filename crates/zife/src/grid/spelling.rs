//! Grids as text: our names (`torus:30x20`) and Golly's suffixes (`:T30,20`).

use std::fmt;
use std::str::FromStr;

use super::{Grid, Join, Surface};
use crate::spelling::{Cursor, SpellingError};

/// Without a `*`, Golly twists the left-right join.
const KLEIN: Surface = Surface::Klein { twisted: Join::LeftRight, shifted: false };

/// Each kind of surface: our name, Golly's letter, and its plainest form.
const KINDS: [(&str, &str, Surface); 5] = [
    ("box", "P", Surface::Box),
    ("torus", "T", Surface::Torus),
    ("klein", "K", KLEIN),
    ("cross", "C", Surface::Cross),
    ("sphere", "S", Surface::Sphere),
];

/// A grid as a user names it, perhaps leaving its size to the input: `torus` or `torus:30x20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridChoice(Choice);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    Sized(Grid),
    Unsized(Surface),
}

/// An input whose size cannot be the size of the chosen grid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the input is {width}x{height}, but {need}; give the grid a size, as in {name}:100x100")]
pub struct GridSizeError {
    width: u64,
    height: u64,
    need: &'static str,
    name: &'static str,
}

impl GridChoice {
    /// The grid, if it does not depend on the input.
    pub fn grid(&self) -> Option<Grid> {
        match self.0 {
            Choice::Sized(grid) => Some(grid),
            Choice::Unsized(_) => None,
        }
    }

    /// The grid for an input of this size.
    pub fn resolve(&self, width: u64, height: u64) -> Result<Grid, GridSizeError> {
        let surface = match self.0 {
            Choice::Sized(grid) => return Ok(grid),
            Choice::Unsized(surface) => surface,
        };
        let need = if width.min(height) == 0 {
            "a grid needs at least one cell"
        } else if width.max(height) > Grid::MAX_SIDE as u64 {
            "a grid's side is at most 2000000000"
        } else if surface == Surface::Sphere && width != height {
            "a sphere is square"
        } else {
            return Ok(Grid::new(surface, width as usize, height as usize));
        };
        Err(GridSizeError { width, height, need, name: surface.names().0 })
    }
}

impl From<Grid> for GridChoice {
    fn from(grid: Grid) -> Self {
        Self(Choice::Sized(grid))
    }
}

impl FromStr for GridChoice {
    type Err = SpellingError;

    fn from_str(text: &str) -> Result<Self, SpellingError> {
        let mut cursor = Cursor::new(text);
        if cursor.eat("plane") {
            cursor.expect_end("the plane has no size; a bounded one is a box, as in box:30x20")?;
            return Ok(Grid::PLANE.into());
        }
        if let Some(&(name, _, surface)) = KINDS.iter().find(|(name, ..)| cursor.eat(name)) {
            if cursor.peek().is_none() {
                return Ok(Self(Choice::Unsized(surface)));
            }
            cursor.expect(":", &format!("write {name}, or {name}:30x30 to give a size"))?;
            return read_size(cursor, surface).map(Self::from);
        }
        if cursor.eat(":") || cursor.rest().as_bytes().get(1).is_some_and(u8::is_ascii_digit) {
            return Grid::read_suffix(cursor).map(Self::from);
        }
        Err(cursor.error("unknown grid; the grids are plane, box, torus, klein, cross and sphere"))
    }
}

impl FromStr for Grid {
    type Err = SpellingError;

    fn from_str(text: &str) -> Result<Self, SpellingError> {
        let no_size = || Cursor::new(text).error("the grid needs a size, as in torus:30x20");
        text.parse::<GridChoice>()?.grid().ok_or_else(no_size)
    }
}

impl fmt::Display for GridChoice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Choice::Sized(grid) => grid.fmt(f),
            Choice::Unsized(surface) => f.write_str(surface.names().0),
        }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (width, height) = (self.side(Join::TopBottom), self.side(Join::LeftRight));
        match *self {
            Self::PLANE => f.write_str("plane"),
            _ => write!(f, "{}:{width}x{}", self.surface.names().0, height.trim_end_matches('*')),
        }
    }
}

impl Surface {
    fn names(self) -> (&'static str, &'static str) {
        let (name, letter, _) = KINDS[match self {
            Self::Box => 0,
            Self::Torus | Self::ShiftedTorus { .. } => 1,
            Self::Klein { .. } => 2,
            Self::Cross => 3,
            Self::Sphere => 4,
        }];
        (name, letter)
    }
}

impl Grid {
    /// Golly's suffix with its colon, such as `:T30,20`; nothing for the plane.
    pub fn suffix(&self) -> String {
        let (width, height) = (self.side(Join::TopBottom), self.side(Join::LeftRight));
        match self.surface {
            _ if *self == Self::PLANE => String::new(),
            Surface::Sphere => format!(":S{width}"),
            surface => format!(":{}{width},{height}", surface.names().1),
        }
    }

    /// Reads Golly's suffix, from after its colon.
    pub(crate) fn read_suffix(mut cursor: Cursor) -> Result<Self, SpellingError> {
        match KINDS.iter().find(|(_, letter, _)| cursor.eat(letter)) {
            Some(&(.., surface)) => read_size(cursor, surface),
            None if cursor.peek().is_none() => Ok(Self::PLANE),
            None => Err(cursor.unexpected("a grid starts with P, T, K, C or S, as in :T30,20")),
        }
    }

    /// The length of a pair of edges, with the marks that say how they join.
    fn side(&self, edges: Join) -> String {
        let length = if edges == Join::TopBottom { self.width } else { self.height }.unwrap_or(0);
        match self.surface {
            Surface::ShiftedTorus { join, shift } if join == edges => format!("{length}{shift:+}"),
            Surface::Klein { twisted, shifted } if twisted == edges => {
                format!("{length}*{}", if shifted { "+1" } else { "" })
            }
            _ => length.to_string(),
        }
    }
}

/// One side as written: `30`, `30+5`, `30*` or `30*+1`.
#[derive(Clone, Copy)]
struct Side<'a> {
    place: Cursor<'a>,
    length: usize,
    twisted: bool,
    shift: i64,
}

fn read_side<'a>(cursor: &mut Cursor<'a>, surface: Surface) -> Result<Side<'a>, SpellingError> {
    let (place, most) = (*cursor, Grid::MAX_SIDE as u32);
    let least = u32::from(!matches!(surface, Surface::Box | Surface::Torus));
    let length = cursor.number("a side of this grid", least..=most)? as usize;
    if cursor.peek() == Some('*') && surface != KLEIN {
        return Err(cursor.unexpected("only a Klein bottle has a twisted side"));
    }
    let twisted = cursor.eat("*");
    if matches!(cursor.peek(), Some('+' | '-')) && surface != Surface::Torus && !twisted {
        return Err(cursor.unexpected("only a torus, or a Klein bottle's side with *, can shift"));
    }
    let shift = match [("+", 1), ("-", -1)].iter().find(|(sign, _)| cursor.eat(sign)) {
        Some((_, sign)) => sign * i64::from(cursor.number("a shift", 0..=most)?),
        None => 0,
    };
    Ok(Side { place, length, twisted, shift })
}

fn read_size(mut cursor: Cursor, surface: Surface) -> Result<Grid, SpellingError> {
    let width = read_side(&mut cursor, surface)?;
    let height = match [",", "x", "×"].iter().any(|separator| cursor.eat(separator)) {
        true => read_side(&mut cursor, surface)?,
        false => Side { twisted: false, shift: 0, ..width },
    };
    cursor.expect_end("a grid's size is its width and its height")?;

    let (join, marked, other) = match width.twisted || width.shift != 0 {
        true => (Join::TopBottom, width, height),
        false => (Join::LeftRight, height, width),
    };
    if other.twisted || other.shift != 0 {
        return Err(other.place.error("only one side can be twisted or shifted"));
    }
    let surface = match surface {
        Surface::Sphere if width.length != height.length => {
            return Err(height.place.error("a sphere is square; give one number"));
        }
        Surface::Torus if marked.shift != 0 && width.length.min(height.length) == 0 => {
            return Err(marked.place.error("a torus with an unbounded side cannot shift"));
        }
        Surface::Torus if marked.shift != 0 => Surface::ShiftedTorus { join, shift: marked.shift },
        KLEIN => Surface::Klein { twisted: join, shifted: marked.shift != 0 },
        other => other,
    };
    Ok(Grid::new(surface, width.length, height.length))
}
