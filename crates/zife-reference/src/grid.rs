//! Grids: where a step over an edge leads.

/// A grid of any kind. Places count from its top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// 0 if unbounded.
    pub width: i64,
    /// 0 if unbounded.
    pub height: i64,
    kind: char,
    top_bottom: Join,
    left_right: Join,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Join {
    reversed: bool,
    shift: i64,
}

impl Join {
    /// Where along an edge of `length` one comes out, going forwards (1) or backwards (-1).
    fn cross(self, place: i64, length: i64, direction: i64) -> i64 {
        if self.reversed { length - 1 - place + self.shift } else { place + direction * self.shift }
    }
}

impl Grid {
    /// Reads Golly's suffix, such as `:T30+5,20`. No text is the plane.
    pub fn parse(suffix: &str) -> Self {
        let suffix = if suffix.is_empty() { ":P0,0" } else { suffix };
        let kind = suffix.chars().nth(1).unwrap();
        let side = |text: &str| {
            let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
            let reversed = length.ends_with('*') || kind == 'C';
            let shift = if shift.is_empty() { 0 } else { shift.parse().unwrap() };
            (length.trim_end_matches('*').parse().unwrap(), Join { reversed, shift })
        };
        let (first, second) = suffix[2..].split_once(',').unwrap_or((&suffix[2..], &suffix[2..]));
        let ((width, top_bottom), (height, left_right)) = (side(first), side(second));
        Self { width, height, kind, top_bottom, left_right }
    }

    /// The cell at a place, found by crossing one edge after another. Off a box there is none.
    pub fn cell(&self, mut x: i64, mut y: i64) -> Option<(i64, i64)> {
        let (width, height) = (self.width, self.height);
        let beyond = |place: i64, side: i64| match place {
            _ if side == 0 => 0,
            ..0 => -1,
            _ => i64::from(place >= side),
        };
        loop {
            (x, y) = match (self.kind, beyond(x, width), beyond(y, height)) {
                (_, 0, 0) => return Some((x, y)),
                ('P', _, _) => return None,
                // The top edge meets the left, and the right edge the bottom.
                ('S', -1, _) => (y, -1 - x),
                ('S', 1, _) => (y, 2 * width - 1 - x),
                ('S', _, -1) => (-1 - y, x),
                ('S', _, _) => (2 * height - 1 - y, x),
                (_, 0, down) => (self.top_bottom.cross(x, width, down), y - down * height),
                (_, right, _) => (x - right * width, self.left_right.cross(y, height, right)),
            };
        }
    }
}
