//! Rules: the next state of one cell.

const MOORE: &[(i64, i64)] =
    &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const HEXAGONAL: &[(i64, i64)] = &[(-1, -1), (0, -1), (-1, 0), (1, 0), (0, 1), (1, 1)];
const VON_NEUMANN: &[(i64, i64)] = &[(0, -1), (-1, 0), (1, 0), (0, 1)];

/// Hensel's letters, each with its live neighbours going clockwise from north.
const HENSEL: &str = "c01000000 e10000000 \
    a11000000 c01010000 e10100000 i10001000 k10010000 n01000100 \
    a11100000 c01010100 e10101000 i11000001 j11000010 k10100100 n11010000 q11000100 r11001000 \
    y10010100 a11110000 c01010101 e10101010 i11011000 j11001010 k11010010 n11010001 q11100100 \
    r11101000 t11001001 w11000110 y11010100 z11001100";

/// A rule of any family.
#[derive(Clone, Debug)]
pub struct Rule {
    neighbours: Vec<(i64, i64)>,
    /// Whether neighbours are counted, or read as the digits of a binary number.
    counts: bool,
    /// The outcomes for a dead cell and for a live one, by that count or number.
    birth: Vec<bool>,
    survival: Vec<bool>,
    states: u32,
    history: bool,
}

impl Rule {
    /// Reads `B3/S23`, `B2-a/S12`, `345/2/4H`, `MAP…/3`, `R5,C2,S33-57,B34-45,NN` or `…History`.
    pub fn parse(text: &str) -> Self {
        if let Some(plain) = text.strip_suffix("History") {
            let plain = if plain == "Life" { "B3/S23" } else { plain };
            Self { history: true, ..Self::parse(plain) }
        } else if let Some(map) = text.strip_prefix("MAP") {
            Self::parse_map(map)
        } else if text.starts_with('R') {
            Self::parse_ranged(text)
        } else {
            Self::parse_lists(text)
        }
    }

    fn parse_lists(text: &str) -> Self {
        let neighbours = match text.chars().last() {
            Some('V') => VON_NEUMANN,
            Some('H') => HEXAGONAL,
            _ => MOORE,
        };
        let parts: Vec<&str> = text.trim_end_matches(['V', 'H']).split('/').collect();
        let (birth, survival, states) = match parts[..] {
            [birth, survival] => (&birth[1..], &survival[1..], 2),
            [survival, birth, states] => (birth, survival, states.parse().unwrap()),
            _ => panic!("not a rule: {text}"),
        };
        let outcomes =
            |list| (0..1u32 << neighbours.len()).map(|cells| listed(list, cells as u8)).collect();
        let (birth, survival) = (outcomes(birth), outcomes(survival));
        Self {
            neighbours: neighbours.into(),
            counts: false,
            birth,
            survival,
            states,
            history: false,
        }
    }

    fn parse_map(text: &str) -> Self {
        let (length, neighbours) = match text.len() {
            86.. => (86, MOORE),
            22.. => (22, HEXAGONAL),
            _ => (6, VON_NEUMANN),
        };
        let alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        let digits = text[..length].chars().map(|digit| alphabet.find(digit).unwrap());
        let bits: String = digits.map(|digit| format!("{digit:06b}")).collect();
        // A MAP's index has the cell itself in the middle of its neighbours.
        let half = 1 << (neighbours.len() / 2);
        let index = |itself, cells| (cells / half * 2 + itself) * half + cells % half;
        let outcomes = |itself| {
            (0..half * half)
                .map(|cells: usize| bits.as_bytes()[index(itself, cells)] == b'1')
                .collect()
        };
        let states = text[length..].strip_prefix('/').map_or(2, |states| states.parse().unwrap());
        let (birth, survival) = (outcomes(0), outcomes(1));
        Self {
            neighbours: neighbours.into(),
            counts: false,
            birth,
            survival,
            states,
            history: false,
        }
    }

    fn parse_ranged(text: &str) -> Self {
        let (text, shape) = text.split_once(",N").unwrap_or((text, "M"));
        let (text, birth) = text.split_once(",B").unwrap();
        let (text, survival) = text.split_once(",S").unwrap();
        let (range, states) = text[1..].split_once(",C").unwrap();
        let (range, states): (i64, u32) = (range.parse().unwrap(), states.parse().unwrap());
        let mut neighbours = Vec::new();
        for y in -range..=range {
            for x in -range..=range {
                let inside = match shape {
                    "M" => true,
                    "N" => x.abs() + y.abs() <= range,
                    "C" => (x as f64).hypot(y as f64) < range as f64 + 0.5,
                    "B" => (x + y).rem_euclid(2) == 1,
                    "+" => x * y == 0,
                    "H" => (x - y).abs() <= range,
                    _ => panic!("not a neighbourhood: {shape}"),
                };
                if inside && (x, y) != (0, 0) {
                    neighbours.push((x, y));
                }
            }
        }
        let outcomes = |list: &str| {
            let mut outcomes = vec![false; neighbours.len() + 1];
            for run in list.split_terminator(',') {
                let (least, most) = run.split_once('-').unwrap_or((run, run));
                outcomes[least.parse::<usize>().unwrap()..=most.parse().unwrap()].fill(true);
            }
            outcomes
        };
        let (birth, survival) = (outcomes(birth), outcomes(survival));
        Self { neighbours, counts: true, birth, survival, states, history: false }
    }

    /// How many neighbours a cell has.
    pub fn neighbours(&self) -> usize {
        self.neighbours.len()
    }

    /// How far away a neighbour can be.
    pub fn range(&self) -> i64 {
        self.neighbours.iter().map(|&(x, _)| x).max().unwrap()
    }

    /// The next state of a cell, given the state at each offset from it.
    pub fn next(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let is_alive = |state| if self.history { state % 2 == 1 } else { state == 1 };
        let (mut number, mut beside_six) = (0, false);
        for &(x, y) in &self.neighbours {
            let state = state_at(x, y);
            number = if self.counts { number } else { 2 * number } + usize::from(is_alive(state));
            beside_six |= state == 6;
        }
        let (state, born, survives) = (state_at(0, 0), self.birth[number], self.survival[number]);
        if self.history {
            match state {
                0 | 2 if born => 1,
                4 if born => 3,
                1 if !survives || beside_six => 2,
                3 | 5 if !survives || beside_six => 4,
                _ => state,
            }
        } else {
            match state {
                0 => u8::from(born),
                1 if survives => 1,
                _ => ((u32::from(state) + 1) % self.states) as u8,
            }
        }
    }
}

/// Whether a list such as `2-a34q` covers the neighbours that are the binary digits of `cells`.
fn listed(list: &str, cells: u8) -> bool {
    let Some((_, after)) = list.split_once(&cells.count_ones().to_string()) else { return false };
    let letters = after.split(|sign: char| sign.is_ascii_digit()).next().unwrap();
    letters.is_empty() || letters.contains(hensel_letter(cells)) != letters.starts_with('-')
}

fn hensel_letter(cells: u8) -> char {
    let cells = if cells.count_ones() > 4 { !cells } else { cells };
    let clockwise = [6, 5, 3, 0, 1, 2, 4, 7].map(|digit| (cells >> digit & 1).to_string()).concat();
    let anticlockwise: String =
        (clockwise[1..].to_owned() + &clockwise[..1]).chars().rev().collect();
    let is_turn_of =
        |ring: &str, example: &str| (0..4).any(|turn| &ring.repeat(2)[2 * turn..][..8] == example);
    let matches = |entry: &&str| {
        is_turn_of(&clockwise, &entry[1..]) || is_turn_of(&anticlockwise, &entry[1..])
    };
    HENSEL.split(' ').find(matches).unwrap().chars().next().unwrap()
}
